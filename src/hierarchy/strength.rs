//! The boundaries of all levels in one map.

use super::{Hierarchy, Merge};
use crate::error::{Result, fit_output};
use crate::regions::scan::differences;
use crate::simd::Vectors;
use fearless_simd::{Simd, dispatch};

/// The logarithm of the number of pairs whose height is remembered.
const RECENT_BITS: u32 = 10;

impl Hierarchy<'_> {
    /// Writes for each pixel the height at which it joins the last of its next neighbours along x,
    /// y and z: 0 inside a finest region and beside masked pixels. Those above a merge's height
    /// are the boundary pixels of the level after that merge.
    ///
    /// A boundary pixel takes time logarithmic in the number of merges.
    pub fn strength(&self, workspace: &mut [u8], strengths: &mut [f32]) -> Result<()> {
        let (tables, _) = self.check(workspace)?;
        let strengths = fit_output(strengths, self.labels.len())?;
        let meetings = Meetings::new(self.merges, tables);
        dispatch!(Vectors::Best.level(), simd => self.fill_strengths(simd, &meetings, strengths));
        Ok(())
    }

    #[inline(always)]
    fn fill_strengths<S: Simd>(&self, simd: S, meetings: &Meetings<'_>, strengths: &mut [f32]) {
        let map = self.finest();
        // The same few pairs of regions come up row after row.
        let mut recent = [([0; 2], 0.0); 1 << RECENT_BITS];
        for (row, strengths) in strengths.chunks_mut(map.shape.width).enumerate() {
            strengths.fill(0.0);
            for axis in 0..3 {
                let (near, far) = (map.row(row), map.after(row, axis));
                for x in differences(simd, near, far) {
                    let pair @ [low, high] = [near[x].min(far[x]), near[x].max(far[x])];
                    let hash = ((low << 12 ^ high) as u32).wrapping_mul(0x9e37_79b1);
                    let (known, height) = &mut recent[(hash >> (32 - RECENT_BITS)) as usize];
                    if *known != pair {
                        let merge = (low >= 0).then(|| &self.merges[meetings.of(low, high)]);
                        (*known, *height) = (pair, merge.map_or(0.0, |merge| merge.height));
                    }
                    strengths[x] = strengths[x].max(*height);
                }
            }
        }
    }
}

/// The regions joined by size, so that no path to the root is longer than log2 of their number.
struct Meetings<'a> {
    parents: &'a [i32],
    /// The merge that gave each region its parent, and `i32::MAX` for the root.
    times: &'a [i32],
}

impl<'a> Meetings<'a> {
    fn new(merges: &[Merge], [first, second]: [&'a mut [i32]; 2]) -> Self {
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
    fn of(&self, mut a: i32, mut b: i32) -> usize {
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
