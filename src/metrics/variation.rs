//! How much of a picture its regions' means keep.

use super::share;
use crate::analysis::{LabelMap, Totals, Values, statistics_workspace_size};
use crate::error::{Result, Status};
use crate::image::Sample;
use crate::workspace::Arena;

/// Brings the squares of any doubles that are too small, or as a divisor too large, into range.
const RESCUE: f64 = f64::from_bits((1023 + 600) << 52);
/// A smaller scatter may have lost its precision.
const FAINTEST: f64 = 1e-200;

/// The bytes of workspace that [`explained_variation`] needs. No label is read.
pub fn explained_variation_workspace_size(map: &LabelMap<'_>, channels: usize) -> Result<usize> {
    statistics_workspace_size(map, channels)
}

/// The variance of the picture with each region at its mean, over that of the picture; 1 if it is
/// flat. The samples count as they are stored, and the variances are summed over the channels.
pub fn explained_variation(
    map: &LabelMap<'_>,
    values: Values<'_>,
    workspace: &mut [u8],
) -> Result<f64> {
    values.check(map.shape)?;
    let needed = explained_variation_workspace_size(map, values.channels)?;
    let mut totals = Totals::new_in(&mut Arena::checked(workspace, needed)?, map, values.channels);
    map.check()?;
    let mut measure = |gain: f64| {
        let sums =
            totals.measure(map, values, gain).then(|| scatter(&totals, map.count, values.channels));
        sums.filter(|(_, total)| total.is_finite())
    };
    let is_double = values.view.sample == Sample::F64;
    let (explained, total) = match measure(1.0) {
        None if is_double => measure(1.0 / RESCUE),
        Some(faint) if is_double && faint.1 < FAINTEST => measure(RESCUE).or(Some(faint)),
        sums => sums,
    }
    .ok_or(Status::NotFinite)?;
    Ok(share(explained, total, 1.0))
}

/// The sums of the squared distances to the picture's mean: of the regions' means, and of the pixels.
fn scatter(totals: &Totals<'_>, regions: usize, channels: usize) -> (f64, f64) {
    let (mut between, mut within) = (0.0, 0.0);
    for channel in 0..channels {
        let (mut whole, mut whole_mean) = (0.0, 0.0);
        for region in (0..regions).filter(|&region| totals.area(region) > 0.0) {
            let area = totals.area(region);
            let (mean, variance) = totals.moments(region, channel);
            let (departure, weight) = (mean - whole_mean, area / (whole + area));
            between += departure * (whole * weight) * departure;
            within += area * variance;
            (whole, whole_mean) = (whole + area, whole_mean + departure * weight);
        }
    }
    (between, between + within)
}
