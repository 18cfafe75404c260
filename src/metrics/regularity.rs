//! The shapes and sizes of regions: compactness (section 3.4), contour density and areas.

use super::{mark_boundary, measure, pixels, share, slabs};
use crate::analysis::LabelMap;
use crate::error::Result;
use crate::image::Shape;
use crate::workspace::Arena;
use core::f64::consts::PI;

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
    marks: &'a mut [u8],
    areas: &'a mut [u32],
    /// The pairs of neighbouring pixels within each region.
    pairs: &'a mut [u32],
}

impl<'a> Scratch<'a> {
    fn carve(arena: &mut Arena<'a>, shape: Shape, count: usize) -> Self {
        Self {
            marks: arena.take(shape.pixels()),
            areas: arena.take(count),
            pairs: arena.take(count),
        }
    }
}

/// The bytes of workspace that [`regularity`] needs. No label is read.
pub fn regularity_workspace_size(regions: &LabelMap<'_>) -> Result<usize> {
    measure(regions, |arena| Scratch::carve(arena, regions.shape, regions.count))
}

/// Measures the shapes and sizes of regions.
pub fn regularity(regions: &LabelMap<'_>, workspace: &mut [u8]) -> Result<Regularity> {
    let arena = &mut Arena::checked(workspace, regularity_workspace_size(regions)?)?;
    regions.check()?;
    let shape = regions.shape;
    let Scratch { marks, areas, pairs } = Scratch::carve(arena, shape, regions.count);
    areas.fill(0);
    pairs.fill(0);
    pixels(regions).for_each(|(_, region)| areas[region] += 1);
    for (step, length) in slabs(shape) {
        for labels in regions.labels.chunks(length) {
            for (&a, &b) in labels.iter().zip(&labels[step..]).filter(|(a, _)| **a >= 0) {
                pairs[a as usize] += u32::from(a == b);
            }
        }
    }
    mark_boundary(regions, marks);

    let used = || areas.iter().copied().zip(&*pairs).filter(|&(area, _)| area > 0);
    let weighted_compactness = |(area, &pairs): (u32, &u32)| {
        let area = f64::from(area);
        let sides = 2.0 * (shape.axes() as f64 * area - f64::from(pairs));
        let ratio = area / sides;
        area * if shape.is_volume() { 36.0 * PI * ratio * ratio } else { 4.0 * PI * ratio } / sides
    };
    let (whole, count) = (f64::from(areas.iter().sum::<u32>()), used().count());
    let relative =
        |area: Option<u32>| share(f64::from(area.unwrap_or(0)) * count as f64, whole, 0.0);
    Ok(Regularity {
        compactness: share(used().map(weighted_compactness).sum(), whole, 0.0),
        contour_density: share(marks.iter().filter(|&&mark| mark != 0).count() as f64, whole, 0.0),
        largest: relative(used().map(|(area, _)| area).max()),
        smallest: relative(used().map(|(area, _)| area).min()),
        regions: count as u64,
    })
}
