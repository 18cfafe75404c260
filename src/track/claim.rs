//! Turns the kept cells into regions, which then grow on beside new seeds.

use super::predict::STILL;
use crate::image::Raster;
use crate::regions::{HeadStart, Pieces};
use fearless_simd::Level;

/// A smaller piece of a region that has moved is given up.
const SMALLEST_PIECE: usize = 3;

/// Labels each connected piece of `kept` cells, and notes its old label, as far as `old_labels` has
/// room. The other cells get -1.
pub(super) fn claim(
    kept: &[i32],
    cells: &Raster<'_>,
    labels: &mut [i32],
    spare: &mut [i32],
    old_labels: &mut [i32],
    level: Level,
) -> HeadStart {
    labels.iter_mut().zip(kept).for_each(|(label, &kept)| *label = kept.max(-1));
    for (label, &valid) in labels.iter_mut().zip(cells.mask().unwrap_or_default()) {
        *label = if valid == 0 { -1 } else { *label };
    }
    let mut start = HeadStart::default();
    Pieces::find(labels, cells.shape(), spare, level).repaint(|kept, area| {
        if start.regions == old_labels.len() || (kept < STILL && area < SMALLEST_PIECE) {
            return -1;
        }
        old_labels[start.regions] = kept & !STILL;
        start = HeadStart { regions: start.regions + 1, cells: start.cells + area };
        start.regions as i32 - 1
    });
    start
}
