//! Fits a plane to each region's depth readings.
//!
//! A pinhole camera turns each reading into a point. One pass sums the points and their products,
//! around the region's first point so that distance costs no precision. The plane of least squared
//! distances passes through their centroid, and its normal is the axis along which they vary least.

use super::LabelMap;
use super::eigen::least_axis;
use super::inputs::with_sample_type;
use crate::error::{Result, Status, fit_output};
use crate::image::{Element, View, is_reading};
use crate::workspace::Arena;
use bytemuck::{Pod, Zeroable};
use core::array::from_fn;

/// A pinhole camera, in pixels, with the first pixel's centre at 0. A reading `z` at `(x, y)` is
/// the point `((x - cx) * z / fx, (y - cy) * z / fy, z)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Intrinsics {
    /// The focal length along x. It is finite and not 0.
    pub fx: f64,
    /// Likewise along y.
    pub fy: f64,
    /// The principal point's x. It is finite.
    pub cx: f64,
    /// Likewise its y.
    pub cy: f64,
}

/// The plane that best fits a region's readings, in the camera's frame and the depth map's unit.
/// All fields of a region with no reading are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    /// The mean of its points: x to the right, y down and z ahead.
    pub centroid: [f64; 3],
    /// Of length 1, and facing the camera. It is 0 where the readings fix no plane, because their
    /// pixels lie on one line.
    pub normal: [f64; 3],
    /// The root mean square distance of its points from the plane; 0 where there is no normal.
    pub error: f64,
    /// The number of its pixels that have a reading.
    pub readings: u64,
}

/// The sums behind a [`Plane`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PointSums {
    /// The first point.
    anchor: [f64; 3],
    offsets: [f64; 3],
    /// Of the offsets: xx, yy, zz, xy, yz, zx.
    products: [f64; 6],
    readings: u64,
    /// The first pixel, the step from it to the second, and 1 once a pixel is off that line.
    first: [i64; 2],
    step: [i64; 2],
    off_line: u64,
}

/// The workspace for [`planes`].
pub fn planes_workspace_size(map: &LabelMap<'_>) -> Result<usize> {
    map.check_description()?;
    Status::Volume.unless(map.shape.depth == 1)?;
    map.workspace_size(|arena| arena.take::<PointSums>(map.count))
}

/// Sets an element of `fitted` for each region of a 2-D map.
///
/// `depth_map` has each pixel's distance along the optical axis, in any unit. Zero, negative, NaN
/// and infinite readings are missing. Intrinsics that are out of range give [`Status::Option`].
pub fn planes(
    map: &LabelMap<'_>,
    depth_map: View<'_>,
    camera: Intrinsics,
    workspace: &mut [u8],
    fitted: &mut [Plane],
) -> Result<()> {
    map.check()?;
    depth_map.check(map.shape, 1)?;
    let Intrinsics { fx, fy, cx, cy } = camera;
    Status::Option.unless(fx.is_normal() && fy.is_normal() && cx.is_finite() && cy.is_finite())?;
    let mut arena = Arena::checked(workspace, planes_workspace_size(map)?)?;
    let fitted = fit_output(fitted, map.count)?;

    let sums = arena.take::<PointSums>(map.count);
    sums.fill(Zeroable::zeroed());
    with_sample_type!(depth_map.sample, T => add_map::<T>(map, &depth_map, camera, sums));
    Status::NotFinite.unless(sums.iter().flat_map(|sums| sums.products).all(f64::is_finite))?;
    fitted.iter_mut().zip(sums).for_each(|(plane, sums)| *plane = sums.plane());
    Ok(())
}

fn add_map<T: Element + Into<f64>>(
    map: &LabelMap<'_>,
    depth_map: &View<'_>,
    Intrinsics { fx, fy, cx, cy }: Intrinsics,
    regions: &mut [PointSums],
) {
    let per_column = 1.0 / fx;
    for y in 0..map.shape.height {
        let (down, mut end) = ((y as f64 - cy) / fy, 0);
        for run in map.row(y).chunk_by(|a, b| a == b) {
            let columns = end..end + run.len();
            end = columns.end;
            let Some(region) = regions.get_mut(run[0] as usize) else { continue };
            // A copy stays in registers along the run.
            let mut sums = *region;
            for x in columns {
                let z: f64 = depth_map.read::<T>(depth_map.offset([x, y, 0], 0)).into();
                if is_reading(z) {
                    let across = (x as i64 as f64 - cx) * per_column;
                    sums.add([x as i64, y as i64], [across * z, down * z, z]);
                }
            }
            *region = sums;
        }
    }
}

impl PointSums {
    #[inline(always)]
    fn add(&mut self, pixel: [i64; 2], point: [f64; 3]) {
        if self.off_line == 0 {
            let step = [pixel[0] - self.first[0], pixel[1] - self.first[1]];
            match self.readings {
                0 => (self.first, self.anchor) = (pixel, point),
                1 => self.step = step,
                _ => self.off_line = u64::from(step[0] * self.step[1] != step[1] * self.step[0]),
            }
        }
        let offset: [f64; 3] = from_fn(|axis| point[axis] - self.anchor[axis]);
        for axis in 0..3 {
            self.offsets[axis] += offset[axis];
            self.products[axis] += offset[axis] * offset[axis];
            self.products[3 + axis] += offset[axis] * offset[(axis + 1) % 3];
        }
        self.readings += 1;
    }

    fn plane(&self) -> Plane {
        let count = self.readings.max(1) as f64;
        let mean = self.offsets.map(|sum| sum / count);
        let centroid: [f64; 3] = from_fn(|axis| self.anchor[axis] + mean[axis]);
        if self.off_line == 0 {
            return Plane { centroid, readings: self.readings, ..Plane::default() };
        }
        let [xx, yy, zz, xy, yz, zx] = self.products;
        let products = [[xx, xy, zx], [xy, yy, yz], [zx, yz, zz]];
        let (variance, axis) =
            least_axis(from_fn(|a| from_fn(|b| products[a][b] / count - mean[a] * mean[b])));
        let faces_away = (0..3).map(|a| axis[a] * centroid[a]).sum::<f64>() > 0.0;
        let normal = if faces_away { axis.map(|part| -part) } else { axis };
        Plane { centroid, normal, error: libm::sqrt(variance.max(0.0)), readings: self.readings }
    }
}
