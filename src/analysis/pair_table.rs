//! Exact sums for each pair of regions. The table that merging uses holds single floats, which
//! stop counting at 2^24.

use crate::workspace::Arena;

/// Few enough slots are taken that the first one tried is nearly always right.
const SLOTS_EACH: usize = 8;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct PairSums {
    /// The lower label first.
    pub regions: [u32; 2],
    pub length: u64,
    pub contrast: f64,
}

pub(super) struct PairTable<'a> {
    pairs: &'a mut [PairSums],
    /// One more than a pair's index, or 0.
    slots: &'a mut [u32],
    used: usize,
    /// The additions that found no room.
    pub dropped: u64,
}

impl<'a> PairTable<'a> {
    pub fn carve(arena: &mut Arena<'a>, room: usize) -> Self {
        let (pairs, slots) = (arena.take(room), arena.take_each(room.max(1), SLOTS_EACH));
        slots.fill(0);
        Self { pairs, slots, used: 0, dropped: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, a: u32, b: u32, contrast: f64) {
        let regions = [a.min(b), a.max(b)];
        let key = u64::from(regions[0]) * 0x85eb_ca6b + u64::from(regions[1]);
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut slot = ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize;
        while let Some(index) = self.slots[slot].checked_sub(1) {
            let pair = &mut self.pairs[index as usize];
            if pair.regions == regions {
                pair.length += 1;
                pair.contrast += contrast;
                return;
            }
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        let Some(spare) = self.pairs.get_mut(self.used) else { return self.dropped += 1 };
        *spare = PairSums { regions, length: 1, contrast };
        self.used += 1;
        self.slots[slot] = self.used as u32;
    }

    /// The pairs, and scratch with two elements for each.
    pub fn finish(self) -> (&'a [PairSums], &'a mut [u32]) {
        (&self.pairs[..self.used], &mut self.slots[..2 * self.used])
    }
}
