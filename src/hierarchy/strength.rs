//! The boundaries of all levels in one map.

use super::{Hierarchy, Merge};
use crate::error::{Result, fit_output};

impl Hierarchy<'_> {
    /// Writes for each pixel the height at which it joins the last of its next neighbours along x,
    /// y and z: 0 inside a finest region and beside masked pixels. Those above a merge's height
    /// are the boundary pixels of the level after that merge.
    ///
    /// A boundary pixel takes time logarithmic in the number of merges.
    pub fn strength(&self, workspace: &mut [u8], strengths: &mut [f32]) -> Result<()> {
        let (tables, _) = self.check(workspace)?;
        let strengths = fit_output(strengths, self.labels.len())?;
        let (forest, shape) = (Forest::new(self.merges, tables), self.shape);
        for (row, strengths) in strengths.chunks_mut(shape.width).enumerate() {
            strengths.fill(0.0);
            let near = &self.labels[row * shape.width..];
            let follows = [true, (row + 1) % shape.height != 0, row + shape.height < shape.rows()];
            for axis in (0..3).filter(|&axis| follows[axis]) {
                let far = &near[shape.steps()[axis]..][..shape.width - usize::from(axis == 0)];
                for (strength, (&a, &b)) in strengths.iter_mut().zip(near.iter().zip(far)) {
                    if a != b && (a | b) >= 0 {
                        *strength = strength.max(self.merges[forest.meeting(a, b)].height);
                    }
                }
            }
        }
        Ok(())
    }
}

/// The regions joined by size, so that no path to the root is longer than log2 of their number.
struct Forest<'a> {
    parents: &'a [i32],
    /// The merge that gave each region its parent, and `i32::MAX` for the root.
    times: &'a [i32],
}

impl<'a> Forest<'a> {
    fn new(merges: &[Merge], [first, second]: [&'a mut [i32]; 2]) -> Self {
        let regions = merges.len() + 1;
        // For each merge, the root and the number of regions of the node that it makes.
        let ((parents, roots), (times, sizes)) =
            (first.split_at_mut(regions), second.split_at_mut(regions));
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
    fn meeting(&self, mut a: i32, mut b: i32) -> usize {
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
