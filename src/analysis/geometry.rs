//! The area, box and moments of a region, summed over vertical runs.

use bytemuck::{Pod, Zeroable};

/// Where a region lies. Axes come as x, y, z, and the first pixel's centre is at 0. All fields of
/// an empty region are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Region {
    /// The number of pixels.
    pub area: u64,
    /// The lowest coordinates of its pixels.
    pub start: [u32; 3],
    /// One more than the highest coordinates of its pixels.
    pub end: [u32; 3],
    /// The mean of its pixels' coordinates.
    pub centroid: [f64; 3],
    /// The covariance of its pixels' coordinates: xx, yy, zz, xy, yz, zx.
    pub moments: [f64; 6],
}

/// The sums behind a [`Region`]. They are taken around its first run, so they are exact for all
/// but huge regions, wherever those lie. Fourth lanes only fill vectors.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct GeometrySums {
    start: [u32; 4],
    last: [u32; 4],
    anchor: [f64; 4],
    offsets: [f64; 4],
    squares: [f64; 4],
    products: [f64; 4],
    /// Twelve times the runs' moments about their own centres.
    spread: f64,
    pub area: f64,
}

impl GeometrySums {
    /// Adds the `length` pixels from a position on along y.
    #[inline(always)]
    pub fn add(&mut self, [x, y, z]: [u32; 3], length: u32) {
        let (start, last) = ([x, y, z, 0], [x, y + length - 1, z, 0]);
        let centre: [f64; 4] =
            core::array::from_fn(|i| 0.5 * f64::from((start[i] + last[i]) as i32));
        if self.area == 0.0 {
            (self.start, self.anchor) = (start, centre);
        }
        let weight = f64::from(length);
        let offset: [f64; 4] = core::array::from_fn(|i| centre[i] - self.anchor[i]);
        let turned = [offset[1], offset[2], offset[0], offset[3]];
        for i in 0..4 {
            self.start[i] = self.start[i].min(start[i]);
            self.last[i] = self.last[i].max(last[i]);
            self.offsets[i] += weight * offset[i];
            self.squares[i] += weight * offset[i] * offset[i];
            self.products[i] += weight * offset[i] * turned[i];
        }
        self.spread += weight * (weight * weight - 1.0);
        self.area += weight;
    }

    pub fn region(&self) -> Region {
        let mut region = Region { area: self.area as u64, ..Region::default() };
        for axis in 0..if region.area > 0 { 3 } else { 0 } {
            let (mean, next) = (self.offsets[axis] / self.area, (axis + 1) % 3);
            let within_runs = if axis == 1 { self.spread / 12.0 } else { 0.0 };
            let squares = self.squares[axis] - mean * self.offsets[axis] + within_runs;
            (region.start[axis], region.end[axis]) = (self.start[axis], self.last[axis] + 1);
            region.centroid[axis] = self.anchor[axis] + mean;
            region.moments[axis] = squares / self.area;
            region.moments[3 + axis] =
                (self.products[axis] - mean * self.offsets[next]) / self.area;
        }
        region
    }
}
