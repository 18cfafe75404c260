//! The boundaries of all levels in one map.

use super::Hierarchy;
use super::meetings::Meetings;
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
