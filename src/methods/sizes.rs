//! How many regions a call makes, and the bounds on their areas.

use super::Options;
use crate::error::{Result, Status};
use crate::image::Shape;
use crate::limits::MAX_REGIONS;
use crate::regions::AreaBounds;

/// By default, no region is under the mean area over this.
const FLOOR_DIVISOR: usize = 10;
/// Nor is any under the first number of pixels, if the mean is at least the second.
const FEWEST_PIXELS: [usize; 2] = [3, 8];
/// The multiple of the mean area that regions stay under, where a method caps them.
const CEILING: usize = 4;

/// What the caller asks of the regions' sizes.
#[derive(Clone, Copy, Default)]
pub(super) struct Sizes {
    /// With every pixel valid.
    pub most_regions: usize,
    /// The mean area, if that was asked for in place of a count.
    mean_area: Option<f32>,
    min_area: Option<usize>,
}

impl Sizes {
    pub fn new(shape: Shape, options: &Options<'_>) -> Result<Self> {
        let Options { count, region_size, min_area, .. } = *options;
        Status::Count.unless((count > 0) != region_size.is_some())?;
        Status::RegionSize
            .unless(region_size.is_none_or(|side| side >= 1.0 && side.is_finite()))?;
        let mean_area =
            region_size.map(|side| side * side * if shape.is_volume() { side } else { 1.0 });
        let count = mean_area.map_or(count, |area| regions_of(area, shape.pixels()));
        let sizes = Self { most_regions: count.min(shape.pixels()), mean_area, min_area };
        Status::TooLarge.unless(sizes.most_regions <= MAX_REGIONS)?;
        Ok(sizes)
    }

    /// The regions to make of so many `valid` pixels in so many `pieces`.
    pub fn count(&self, valid: usize, pieces: usize) -> usize {
        let wanted = self.mean_area.map_or(valid, |area| regions_of(area, valid).max(pieces));
        wanted.min(valid).min(self.most_regions)
    }

    /// A floor above half the mean area is refused.
    pub fn bounds(&self, valid: usize, count: usize) -> Result<AreaBounds> {
        if count == 0 {
            return Ok(AreaBounds { floor: 0, ceiling: 0 });
        }
        let [fewest, from_mean] = FEWEST_PIXELS;
        let highest = (valid / (2 * count)).max(1);
        let least = if valid / count >= from_mean { fewest } else { 1 };
        let floor = self.min_area.unwrap_or(valid.div_ceil(FLOOR_DIVISOR * count).max(least));
        // Rounding the count must not refuse half of a mean area that the caller has stated.
        if floor > highest && self.mean_area.is_none_or(|area| 2.0 * floor as f32 > area) {
            return Err(Status::MinArea.with_amount(highest as u64));
        }
        let ceiling = (CEILING as u64 * valid as u64 / count as u64).min(valid as u64) as usize;
        Ok(AreaBounds { floor: floor.min(highest), ceiling })
    }
}

fn regions_of(mean_area: f32, pixels: usize) -> usize {
    ((pixels as f32 / mean_area + 0.5) as usize).max(1)
}
