//! A bucket queue keyed on the logarithm of the time, first in, first out within a bucket.
//!
//! Each bucket is a chain of blocks from one pool. Push and pop take constant time.
//!
//! In that order a large picture is visited all over by every bucket, and nearly every access misses
//! the cache. So the queue can go by tiles: it takes one tile through a short span of buckets before
//! the next. A front that crosses into a tile whose turn is over is followed at once, so the march
//! stays whole.

use crate::workspace::Arena;

/// The words in a block: vertices, and last the start of the next block.
pub(super) const BLOCK: usize = 16;
const LINK: usize = BLOCK - 1;
/// The tail of an empty bucket. It looks like that of a full block, so a push has one test.
const EMPTY: u32 = LINK as u32;
/// The buckets of one turn of a tile. More would save cache misses, and make the order coarser.
const SPAN: usize = 16;

/// How finely times are ordered.
#[derive(Clone, Copy)]
pub(crate) struct Buckets {
    /// Buckets are evenly spaced below this time, and widen in proportion above it.
    pub unit: f32,
    /// The logarithm of the number of buckets in an octave.
    pub bits: u32,
    /// Times past `unit * 2^octaves` share the last bucket.
    pub octaves: usize,
    /// The tiles that there is room for.
    pub tiles: usize,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Chain {
    head: u32,
    tail: u32,
}

pub(super) struct Queue<'a> {
    buckets: Buckets,
    chains: &'a mut [Chain],
    /// Block 0 is never used, so that 0 can end the list of free blocks.
    pool: &'a mut [u32],
    free: u32,
    fresh: u32,
    /// The tiles in use. Chains are ordered by span, then by tile, and then by bucket.
    tiles: usize,
    current: usize,
    /// No bucket past this one holds anything.
    last: usize,
}

impl<'a> Queue<'a> {
    /// An empty queue for up to `entries` at once.
    pub fn new_in(arena: &mut Arena<'a>, entries: usize, buckets: Buckets) -> Self {
        let count = (buckets.octaves << buckets.bits) * buckets.tiles;
        let chains = arena.take(count);
        chains.fill(Chain { head: 0, tail: EMPTY });
        let blocks = entries / LINK + entries.min(count) + 2;
        let pool = arena.take_each(blocks, BLOCK);
        let (free, fresh) = (0, BLOCK as u32);
        Self { buckets, chains, pool, free, fresh, tiles: 1, current: 0, last: 0 }
    }

    /// Makes an empty queue go by tiles until it is empty again.
    pub fn go_by_tiles(&mut self) {
        self.tiles = self.buckets.tiles;
    }

    /// Adds a vertex. If the turn of its time and `tile` is over, it goes into the current bucket.
    #[inline(always)]
    pub fn push(&mut self, vertex: u32, time: f32, tile: impl FnOnce() -> usize) {
        let Buckets { unit, bits, octaves, .. } = self.buckets;
        let key = ((time + unit).to_bits().saturating_sub(unit.to_bits()) >> (23 - bits)) as usize;
        let mut bucket = key.min((octaves << bits) - 1);
        if self.tiles > 1 {
            bucket = (bucket / SPAN * self.tiles + tile()) * SPAN + bucket % SPAN;
        }
        let bucket = bucket.max(self.current);
        self.last = self.last.max(bucket);
        let mut tail = self.chains[bucket].tail;
        if tail as usize % BLOCK == LINK {
            tail = self.extend(bucket);
        }
        self.pool[tail as usize] = vertex;
        self.chains[bucket].tail = tail + 1;
    }

    #[inline(always)]
    fn extend(&mut self, bucket: usize) -> u32 {
        let block = if self.free == 0 { self.fresh } else { self.free };
        if self.free == 0 {
            self.fresh += BLOCK as u32;
        } else {
            self.free = self.pool[block as usize + LINK];
        }
        match &mut self.chains[bucket] {
            Chain { head, tail: EMPTY } => *head = block,
            Chain { tail, .. } => self.pool[*tail as usize] = block,
        }
        block
    }

    /// Moves the oldest vertices of the earliest bucket into `batch`, and says how many. After
    /// returning 0, the queue accepts any time again.
    #[inline(always)]
    pub fn pop(&mut self, batch: &mut [u32]) -> usize {
        while self.chains[self.current].tail == EMPTY {
            if self.current >= self.last {
                (self.current, self.last, self.tiles) = (0, 0, 1);
                return 0;
            }
            self.current += 1;
        }
        let (chain, mut taken) = (&mut self.chains[self.current], 0);
        while chain.tail != EMPTY && taken + BLOCK <= batch.len() {
            let start = chain.head;
            let block = &mut self.pool[start as usize..][..BLOCK];
            batch[taken..taken + BLOCK].copy_from_slice(block);
            if chain.tail.wrapping_sub(start) < BLOCK as u32 {
                taken += (chain.tail - start) as usize;
                chain.tail = EMPTY;
            } else {
                taken += LINK;
                chain.head = block[LINK];
            }
            (block[LINK], self.free) = (self.free, start);
        }
        taken
    }
}
