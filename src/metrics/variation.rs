//! How much of a picture its regions' means keep.

use super::{LabelMap, measure, share};
use crate::error::{Result, Status};
use crate::image::{Shape, View};
use crate::limits::MAX_CHANNELS;
use crate::workspace::Arena;

/// The area of each region, and its sum in one channel.
fn carve<'a>(arena: &mut Arena<'a>, count: usize) -> (&'a mut [u32], &'a mut [f64]) {
    (arena.take(count), arena.take(count))
}

/// The bytes of workspace that [`explained_variation`] needs for a label map with this count.
pub fn explained_variation_workspace_size(shape: Shape, count: usize) -> Result<usize> {
    measure(shape, &[count], |arena| carve(arena, count))
}

/// The variance of the picture with each region at its mean, over that of the picture; 1 if it is
/// flat. The samples count as they are stored, and the variances are summed over the channels.
pub fn explained_variation(
    shape: Shape,
    regions: LabelMap<'_>,
    samples: &View<'_>,
    channels: usize,
    workspace: &mut [u8],
) -> Result<f64> {
    let needed = explained_variation_workspace_size(shape, regions.count)?;
    let (areas, sums) = carve(&mut Arena::checked(workspace, needed)?, regions.count);
    Status::Channels.unless(channels > 0)?;
    Status::TooLarge.unless(channels <= MAX_CHANNELS)?;
    samples.check(shape, channels)?;
    regions.check(shape)?;
    let values = |channel: usize| {
        let value = move |pixel: usize| samples.value(shape.position(pixel), channel);
        regions.pixels().map(move |(pixel, region)| (value(pixel), region))
    };

    // Dividing by the greatest magnitude keeps every square in range.
    let mut scale = f64::MIN_POSITIVE;
    for (value, _) in (0..channels).flat_map(values) {
        Status::NotFinite.unless(value.is_finite())?;
        scale = scale.max(value.abs());
    }
    areas.fill(0);
    regions.pixels().for_each(|(_, region)| areas[region] += 1);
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
