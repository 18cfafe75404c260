//! The shapes and sizes of regions: compactness, contour density and areas.
//!
//! This compactness is not equation 11 of the ERGC paper, which gives a disc 1 and takes a plain
//! mean. Here a disc scores pi^2 / 16, and large regions count for more.

use super::{mark_boundary, share};
use crate::analysis::LabelMap;
use crate::error::Result;
use crate::regions::scan::{differences, runs};
use crate::simd::Vectors;
use crate::workspace::Arena;
use core::f64::consts::PI;
use fearless_simd::{Simd, dispatch};

/// The shapes and sizes of regions. All are 0 if every pixel is masked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Regularity {
    /// The mean, weighted by area, of 4 pi area / perimeter^2. Perimeters count the sides of
    /// pixels, so a square scores pi / 4. In 3-D it is 36 pi volume^2 / surface^3: pi / 6 for a cube.
    pub compactness: f64,
    /// The share of pixels whose next pixel along some axis lies in another region.
    pub contour_density: f64,
    /// The area of the largest region, over the mean area.
    pub largest: f64,
    /// The area of the smallest region, over the mean area.
    pub smallest: f64,
    /// The number of labels in use.
    pub regions: u64,
}

struct Scratch<'a> {
    /// Of one row.
    marks: &'a mut [u8],
    /// Both have a first entry for the masked pixels, which spares a branch.
    areas: &'a mut [u32],
    /// The lines of pixels that end in each region along some axis: half its perimeter.
    ends: &'a mut [u32],
}

impl<'a> Scratch<'a> {
    fn new_in(arena: &mut Arena<'a>, map: &LabelMap<'_>) -> Self {
        Self {
            marks: arena.take(map.shape.width),
            areas: arena.take(map.count + 1),
            ends: arena.take(map.count + 1),
        }
    }

    /// Returns the number of boundary pixels.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, map: &LabelMap<'_>) -> u32 {
        self.areas.fill(0);
        self.ends.fill(0);
        let mut boundary = 0;
        for row in 0..map.shape.rows() {
            let (labels, mut rims) = (map.row(row), 0);
            for axis in 1..map.shape.axes() {
                let after = map.after(row, axis);
                rims += u32::from(after.is_empty());
                for x in differences(simd, labels, after) {
                    self.ends[(labels[x] + 1) as usize] += 1;
                }
            }
            for (run, label) in runs(simd, labels) {
                self.areas[(label + 1) as usize] += run.len() as u32;
                self.ends[(label + 1) as usize] += 1 + rims * run.len() as u32;
            }
            mark_boundary(map, row, self.marks);
            boundary += self.marks.iter().map(|&mark| u32::from(mark)).sum::<u32>();
        }
        boundary
    }
}

/// The bytes of workspace that [`regularity`] needs. No label is read.
pub fn regularity_workspace_size(map: &LabelMap<'_>) -> Result<usize> {
    map.workspace_size(|arena| Scratch::new_in(arena, map))
}

/// Measures the shapes and sizes of regions.
pub fn regularity(map: &LabelMap<'_>, workspace: &mut [u8]) -> Result<Regularity> {
    let arena = &mut Arena::checked(workspace, regularity_workspace_size(map)?)?;
    map.check()?;
    let (shape, mut scratch) = (map.shape, Scratch::new_in(arena, map));
    let boundary = dispatch!(Vectors::Best.level(), simd => scratch.measure(simd, map));
    let (areas, ends) = (&scratch.areas[1..], &scratch.ends[1..]);

    let used = || areas.iter().copied().zip(ends).filter(|&(area, _)| area > 0);
    let weighted_compactness = |(area, &ends): (u32, &u32)| {
        let area = f64::from(area);
        let sides = 2.0 * f64::from(ends);
        let ratio = area / sides;
        area * if shape.is_volume() { 36.0 * PI * ratio * ratio } else { 4.0 * PI * ratio } / sides
    };
    let whole = f64::from(areas.iter().sum::<u32>());
    let count = used().count();
    let relative =
        |area: Option<u32>| share(f64::from(area.unwrap_or(0)) * count as f64, whole, 0.0);
    Ok(Regularity {
        compactness: share(used().map(weighted_compactness).sum(), whole, 0.0),
        contour_density: share(boundary.into(), whole, 0.0),
        largest: relative(used().map(|(area, _)| area).max()),
        smallest: relative(used().map(|(area, _)| area).min()),
        regions: count as u64,
    })
}
