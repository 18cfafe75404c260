//! The one marching loop: Algorithm 1 of the paper, over any domain and potential.
//!
//! Fast marching settles vertices in the order of their time of arrival. A settled vertex joins the
//! region that reached it first, which updates that region's mean. Each open neighbour then gets a
//! new time, from the potential and the local solution of the eikonal equation, and is queued if
//! that is earlier than the one it had.
//!
//! The textbook loop pops one vertex from a heap, and then waits on a chain of cache misses and
//! unpredictable branches. This one pops up to 64 vertices of nearly equal time from a bucket queue,
//! and takes each step for all of them before the next. Every step is then a short loop without
//! branches or dependencies, and the eikonal equation is solved in vectors. Each link is crossed at
//! most once and the queue takes constant time, so the march is linear.

use super::queue::{BLOCK, Buckets, Queue};
use crate::floats::smaller;
use crate::simd::WIDEST;
use crate::workspace::Arena;
use fearless_simd::prelude::*;

/// The most vertices settled at once.
const BATCH: usize = 4 * BLOCK;
const LANES: usize = WIDEST / size_of::<f32>();
/// A march over so many vertices stays in the cache without tiles.
const MOST_UNTILED: usize = 1 << 20;

/// The vertices that a front moves over, and the local solution of the eikonal equation.
pub(crate) trait Domain {
    /// The length of an array with an element for each vertex.
    fn vertices(&self) -> usize;

    /// A bound on the number of neighbouring pairs, each counted once.
    fn links(&self) -> usize;

    /// A bound on the neighbours of `vertices` vertices together.
    fn most_neighbours(&self, vertices: usize) -> usize;

    fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32>;

    /// The number of the vertex's tile: a part of the domain that fits in the cache.
    #[inline(always)]
    fn tile(&self, _vertex: u32) -> usize {
        0
    }

    /// Replaces each target's potential in `values` with its time of arrival, given the `times`
    /// of its neighbours. Each step comes once, grouped by source, and may be credited to
    /// another settled neighbour, whose label the target then takes. `values` has spare room up to a whole vector.
    fn arrive<S: Simd>(
        &self,
        simd: S,
        times: &[f32],
        sources: &mut [u32],
        targets: &[u32],
        values: &mut [f32],
    );
}

/// The F of the paper: what it costs a region to grow onto a vertex.
pub(crate) trait Potential {
    /// The vertex has joined the region for good.
    fn absorb<S: Simd>(&mut self, simd: S, region: usize, vertex: usize);

    /// The potential at `target` for the region that has reached its neighbour `source`.
    fn cost<S: Simd>(&self, simd: S, region: usize, source: usize, target: usize) -> f32;

    /// The shortest path to `target` now comes through `source`.
    #[inline(always)]
    fn extend_path(&mut self, _source: usize, _target: usize) {}
}

/// The state of a march. Its arrays are unspecified until [`Front::close_all`].
pub(crate) struct Front<'a> {
    /// The geodesic distance U; infinite where no front has come.
    pub times: &'a mut [f32],
    /// The region of the neighbour that last lowered the time; -1 where no front has come.
    pub labels: &'a mut [i32],
    /// 1 where the march may still settle, and 0 at walls and settled vertices.
    pub open: &'a mut [u8],
    queue: Queue<'a>,
    sources: &'a mut [u32],
    targets: &'a mut [u32],
    values: &'a mut [f32],
}

impl<'a> Front<'a> {
    /// Room to march over `domain` from up to `seeds` vertices.
    pub fn new_in(
        arena: &mut Arena<'a>,
        domain: &impl Domain,
        seeds: usize,
        buckets: Buckets,
    ) -> Self {
        let vertices = domain.vertices();
        let steps = domain.most_neighbours(BATCH) + LANES;
        let front = Self {
            times: arena.take(vertices),
            labels: arena.take(vertices),
            open: arena.take(vertices),
            // A link is crossed at most once, from whichever end settles first.
            queue: Queue::new_in(arena, domain.links() + seeds, buckets),
            sources: arena.take(steps),
            targets: arena.take(steps),
            values: arena.take(steps),
        };
        front.values.fill(0.0);
        front
    }

    /// Makes every vertex an unreached wall. The caller then opens those it wants labelled.
    pub fn close_all(&mut self) {
        self.times.fill(f32::INFINITY);
        self.labels.fill(-1);
        self.open.fill(0);
    }

    /// Starts a region at an open vertex, at a time that is not negative.
    pub fn seed(&mut self, vertex: u32, region: usize, time: f32) {
        self.times[vertex as usize] = time;
        self.labels[vertex as usize] = region as i32;
        self.queue.push(vertex, time, || 0);
    }

    /// Before the seeds: lets the next march go by tiles, if it covers so many `vertices` that this
    /// pays.
    pub fn expect(&mut self, vertices: usize) {
        if vertices > MOST_UNTILED {
            self.queue.go_by_tiles();
        }
    }

    /// Settles up to about `budget` vertices, and says whether the march is over.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        domain: &impl Domain,
        potential: &mut impl Potential,
        mut budget: usize,
    ) -> bool {
        let Self { queue, .. } = self;
        let times = &mut *self.times;
        let labels = &mut *self.labels;
        let open = &mut *self.open;
        let sources = &mut *self.sources;
        let targets = &mut *self.targets;
        let values = &mut *self.values;
        let mut batch = [0; BATCH];
        while budget > 0 {
            let popped = queue.pop(&mut batch);
            if popped == 0 {
                return true;
            }

            // A vertex is queued again whenever its time falls; only its first turn counts.
            let mut settled = 0;
            for index in 0..popped.min(BATCH) {
                let vertex = batch[index];
                batch[settled % BATCH] = vertex;
                settled += usize::from(core::mem::take(&mut open[vertex as usize]));
            }
            budget = budget.saturating_sub(settled);

            let mut steps = 0;
            for &vertex in &batch[..settled] {
                potential.absorb(simd, labels[vertex as usize] as usize, vertex as usize);
                for neighbour in domain.neighbours(vertex) {
                    (sources[steps], targets[steps]) = (vertex, neighbour);
                    steps += usize::from(open[neighbour as usize]);
                }
            }

            for ((value, &source), &target) in
                values.iter_mut().zip(&*sources).zip(&targets[..steps])
            {
                let (source, target) = (source as usize, target as usize);
                *value = potential.cost(simd, labels[source] as usize, source, target);
            }
            domain.arrive(simd, times, &mut sources[..steps], &targets[..steps], values);

            let mut gains = 0;
            for step in 0..steps {
                let source = sources[step];
                let target = targets[step];
                let time = values[step];
                (sources[gains], targets[gains], values[gains]) = (source, target, time);
                let known = times[target as usize];
                times[target as usize] = smaller(known, time);
                gains += usize::from(time < known);
            }
            for ((&source, &target), &time) in sources[..gains].iter().zip(&*targets).zip(&*values)
            {
                labels[target as usize] = labels[source as usize];
                potential.extend_path(source as usize, target as usize);
                queue.push(target, time, || domain.tile(target));
            }
        }
        false
    }
}
