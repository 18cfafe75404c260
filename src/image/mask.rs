//! Reads a caller's mask.

use super::{PlanesMut, View};
use crate::error::Result;
use crate::parallel::Runner;
use crate::workspace::PerWorker;

/// Writes a mask as 0 and 255.
pub(crate) fn read_mask(
    view: &View<'_>,
    mask: &mut PlanesMut<'_>,
    runner: &Runner<'_>,
) -> Result<()> {
    let height = mask.shape.height;
    runner.for_each(mask.bands(), &mut PerWorker::none(), |band, _| {
        for (row, mask) in band {
            let offset = |x| view.offset([x, row % height, row / height], 0);
            if view.strides.x == 1 {
                let samples = &view.bytes[offset(0)..][..mask.len()];
                mask.iter_mut()
                    .zip(samples)
                    .for_each(|(valid, &sample)| *valid = 255 * sample.min(1));
            } else {
                (0..).zip(mask).for_each(|(x, valid)| *valid = 255 * view.bytes[offset(x)].min(1));
            }
        }
        Ok(())
    })
}
