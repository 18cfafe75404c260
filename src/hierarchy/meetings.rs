//! Finds the merge at which two regions meet.

use super::Merge;

/// The regions joined by size, so that no path to the root is longer than log2 of their number.
pub(super) struct Meetings<'a> {
    parents: &'a [i32],
    /// The merge that gave each region its parent, and `i32::MAX` for the root.
    times: &'a [i32],
}

impl<'a> Meetings<'a> {
    pub fn new(merges: &[Merge], [first, second]: [&'a mut [i32]; 2]) -> Self {
        let regions = merges.len() + 1;
        // For each merge, the root and the number of regions of the node that it makes.
        let (parents, roots) = first.split_at_mut(regions);
        let (times, sizes) = second.split_at_mut(regions);
        times.fill(i32::MAX);
        for (index, merge) in merges.iter().enumerate() {
            let [a, b] = merge.nodes.map(|node| match (node as usize).checked_sub(regions) {
                Some(made) => (sizes[made], roots[made]),
                None => (1, node),
            });
            let (small, large) = (a.min(b).1, a.max(b).1);
            (parents[small as usize], times[small as usize]) = (large, index as i32);
            (roots[index], sizes[index]) = (large, a.0 + b.0);
        }
        Self { parents, times }
    }

    /// The merge that joins two different regions.
    pub fn of(&self, mut a: i32, mut b: i32) -> usize {
        let mut time = 0;
        while a != b {
            if self.times[b as usize] < self.times[a as usize] {
                (a, b) = (b, a);
            }
            (time, a) = (self.times[a as usize], self.parents[a as usize]);
        }
        time as usize
    }
}
