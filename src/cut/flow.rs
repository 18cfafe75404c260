//! The maximum flow through a graph whose nodes have up to four neighbours.
//!
//! This is push-relabel in waves: each finds every node's distance to the sink, and then pushes
//! the excess downhill, farthest node first. A thin band takes few waves, and they hardly branch.

use crate::workspace::Arena;

const UNREACHED: u32 = u32::MAX;
/// About the most that colour alone ties a pixel to the sink with.
const WEAK: i32 = 100;

/// The neighbours are east, south, west and north.
const fn opposite(step: usize) -> usize {
    step ^ 2
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Arcs {
    /// Where there is none, the node itself.
    neighbours: [u32; 4],
    /// The capacity left from each neighbour to the node.
    room: [u16; 4],
}

pub(super) struct Network<'a> {
    arcs: &'a mut [Arcs],
    /// The flow that waits at each node or, if negative, the capacity left to the sink.
    excess: &'a mut [i32],
    /// The fewest arcs with room from each node to one with capacity to the sink.
    distances: &'a mut [u32],
    /// The nodes by distance, and a spare element.
    order: &'a mut [u32],
    count: usize,
}

impl<'a> Network<'a> {
    pub fn new_in(arena: &mut Arena<'a>, most: usize) -> Self {
        let arcs = arena.take(most);
        let excess = arena.take(most);
        let distances = arena.take(most);
        Self { arcs, excess, distances, order: arena.take(most + 1), count: 0 }
    }

    /// Starts again with `count` nodes and no arcs.
    pub fn clear(&mut self, count: usize) {
        self.count = count;
        for (node, arcs) in (0..).zip(&mut self.arcs[..count]) {
            *arcs = Arcs { neighbours: [node; 4], room: [0; 4] };
        }
    }

    /// Joins `a` to its neighbour `b` in both directions, with a capacity under 2^15.
    #[inline(always)]
    pub fn link(&mut self, [a, b]: [usize; 2], step: usize, capacity: u16) {
        for (from, to, step) in [(a, b, step), (b, a, opposite(step))] {
            (self.arcs[from].neighbours[step], self.arcs[from].room[step]) = (to as u32, capacity);
        }
    }

    /// Sets a node's capacity from the source less its capacity to the sink.
    #[inline(always)]
    pub fn set_pull(&mut self, node: usize, pull: i32) {
        self.excess[node] = pull;
    }

    /// After `solve`, these nodes are one side of a minimum cut.
    #[inline(always)]
    pub fn is_with_source(&self, node: usize) -> bool {
        self.distances[node] == UNREACHED
    }

    pub fn solve(&mut self) {
        // At first the flow heads only for the strong sinks, and fills the weak ones on its way.
        for weak in [WEAK, WEAK] {
            let reached = self.measure(weak);
            self.push(reached);
        }
        loop {
            let reached = self.measure(0);
            if !self.push(reached) {
                break;
            }
        }
    }

    /// Fills `distances` and `order`, and returns the range of `order` that has no way straight
    /// to the sink. A way with no more than a `weak` capacity does not count.
    fn measure(&mut self, weak: i32) -> core::ops::Range<usize> {
        let arcs = &self.arcs[..self.count];
        let distances = &mut self.distances[..self.count];
        let mut found = 0;
        for (node, (distance, &excess)) in (0..).zip(distances.iter_mut().zip(&*self.excess)) {
            *distance = if excess < -weak { 0 } else { UNREACHED };
            self.order[found] = node;
            found += usize::from(excess < -weak);
        }
        let (sinks, mut next) = (found, 0);
        while next < found {
            let node = self.order[next] as usize;
            let further = distances[node] + 1;
            for (&other, &room) in arcs[node].neighbours.iter().zip(&arcs[node].room) {
                let known = distances[other as usize];
                let offered = further | u32::from(room == 0).wrapping_neg();
                distances[other as usize] = known.min(offered);
                self.order[found] = other;
                found += usize::from(offered < known);
            }
            next += 1;
        }
        sinks..found
    }

    /// Pushes the excess of those nodes downhill, and says whether there was any.
    fn push(&mut self, reached: core::ops::Range<usize>) -> bool {
        let arcs = &mut self.arcs[..self.count];
        let distances = &self.distances[..self.count];
        let (excess, mut pushed) = (&mut self.excess[..self.count], false);
        for &node in self.order[reached].iter().rev() {
            let (node, mut left) = (node as usize, excess[node as usize]);
            if left <= 0 {
                continue;
            }
            let mut downhill = 0_u32;
            for (step, &other) in arcs[node].neighbours.iter().enumerate() {
                downhill |= u32::from(distances[other as usize] < distances[node]) << step;
            }
            while (downhill != 0) & (left > 0) {
                let step = downhill.trailing_zeros() as usize % 4;
                downhill &= downhill - 1;
                let other = arcs[node].neighbours[step] as usize;
                let room = &mut arcs[other].room[opposite(step)];
                let flow = left.min(i32::from(*room));
                *room -= flow as u16;
                arcs[node].room[step] += flow as u16;
                excess[other] += flow;
                left -= flow;
            }
            (excess[node], pushed) = (left, true);
        }
        pushed
    }
}
