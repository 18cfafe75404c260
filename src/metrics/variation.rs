//! How much of a picture its regions' means keep.

use super::{measure, pixels, share};
use crate::analysis::{LabelMap, Values};
use crate::error::{Result, Status};
use crate::workspace::Arena;

/// The area of each region, and its sum in one channel.
fn carve<'a>(arena: &mut Arena<'a>, count: usize) -> (&'a mut [u32], &'a mut [f64]) {
    (arena.take(count), arena.take(count))
}

/// The bytes of workspace that [`explained_variation`] needs. No label is read.
pub fn explained_variation_workspace_size(regions: &LabelMap<'_>) -> Result<usize> {
    measure(regions, |arena| carve(arena, regions.count))
}

/// The variance of the picture with each region at its mean, over that of the picture; 1 if it is
/// flat. The samples count as they are stored, and the variances are summed over the channels.
pub fn explained_variation(
    regions: &LabelMap<'_>,
    samples: &Values<'_>,
    workspace: &mut [u8],
) -> Result<f64> {
    let needed = explained_variation_workspace_size(regions)?;
    let (areas, sums) = carve(&mut Arena::checked(workspace, needed)?, regions.count);
    let (shape, channels) = (regions.shape, samples.channels);
    samples.check(shape)?;
    regions.check()?;
    let values = |channel: usize| {
        let value = move |pixel: usize| samples.view.value(shape.position(pixel), channel);
        pixels(regions).map(move |(pixel, region)| (value(pixel), region))
    };

    // Dividing by the greatest magnitude keeps every square in range.
    let mut scale = f64::MIN_POSITIVE;
    for (value, _) in (0..channels).flat_map(values) {
        Status::NotFinite.unless(value.is_finite())?;
        scale = scale.max(value.abs());
    }
    areas.fill(0);
    pixels(regions).for_each(|(_, region)| areas[region] += 1);
    let whole = f64::from(areas.iter().sum::<u32>());
    let (mut explained, mut total) = (0.0, 0.0);
    for channel in 0..channels {
        let Some((origin, _)) = values(channel).next() else { break };
        let offsets =
            || values(channel).map(|(value, region)| (value / scale - origin / scale, region));
        sums.fill(0.0);
        offsets().for_each(|(offset, region)| sums[region] += offset);
        let mean = sums.iter().sum::<f64>() / whole;
        total += offsets().map(|(offset, _)| (offset - mean) * (offset - mean)).sum::<f64>();
        for (&sum, &area) in sums.iter().zip(&*areas).filter(|(_, area)| **area > 0) {
            let departure = sum / f64::from(area) - mean;
            explained += f64::from(area) * departure * departure;
        }
    }
    Ok(share(explained, total, 1.0).min(1.0))
}
