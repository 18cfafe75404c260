//! How coarse the cells are: the levels of the pyramid.
//!
//! Each level halves the one before, or the last one takes a third, for as long as every region
//! keeps enough cells. The plan depends only on the shape, the count and the size of the mask.

use crate::floats::smaller;
use crate::image::Shape;

pub(super) const MAX_LEVELS: usize = 12;
/// The fewest cells for each region, in an image and in a volume. With fewer, seeds have too
/// little room to find the boundaries.
const FEWEST_CELLS: usize = 14;
const FEWEST_CELLS_3D: usize = 48;
/// With cells of at least this many pixels, growing and merging take less time than the passes over the
/// pixels. So cells are made that fine even where fewer would do.
const CHEAP_CELL_AREA: usize = 17;
/// More cells than this for each region gain no accuracy. A volume takes four times as many.
const MOST_CELLS: usize = 90;
/// Fewer regions get as many cells and seeds as this number would, since the picture is no
/// simpler for them.
pub(super) const FEW_REGIONS: usize = 48;
/// An axis is coarsened if its cells are within this factor, the root of two, of the shortest.
const NEARLY_SHORTEST: f32 = 1.42;

pub(super) fn fewest_cells(shape: Shape) -> usize {
    if shape.is_volume() { FEWEST_CELLS_3D } else { FEWEST_CELLS }
}

/// A grid of pixels or cells.
#[derive(Clone, Copy)]
pub(in crate::methods) struct Level {
    pub shape: Shape,
    /// The size of a cell in those of the next finer level.
    pub factors: [usize; 3],
    /// The physical size of a cell.
    pub spacing: [f32; 3],
}

impl Level {
    /// The shortest side of a cell.
    pub fn finest(&self) -> f32 {
        self.spacing[..self.shape.axes()].iter().copied().fold(f32::MAX, smaller)
    }

    /// Coarsens the axes whose cells are shortest, so that cells tend toward cubes.
    fn coarsened(&self, factor: usize) -> Self {
        let sides = self.shape.sides();
        // A volume keeps two slices, and so stays one.
        let shrinks = |axis: usize| sides[axis] > if axis == 2 { 3 } else { 1 };
        let lengths = (0..3).filter(|&axis| shrinks(axis)).map(|axis| self.spacing[axis]);
        let shortest = lengths.fold(f32::MAX, smaller);
        let grows = |axis: usize| shrinks(axis) && self.spacing[axis] <= NEARLY_SHORTEST * shortest;
        let factors = [0, 1, 2].map(|axis| if grows(axis) { factor } else { 1 });
        Self {
            shape: Shape::from_sides([0, 1, 2].map(|axis| sides[axis].div_ceil(factors[axis]))),
            factors,
            spacing: [0, 1, 2].map(|axis| self.spacing[axis] * factors[axis] as f32),
        }
    }
}

pub(in crate::methods) struct Plan {
    /// From the pixels to the cells that regions grow on.
    levels: [Level; MAX_LEVELS],
    count: usize,
}

impl Plan {
    /// The cells wanted over the whole of `shape`, for `regions` over `valid` of its pixels.
    pub fn cells_wanted(shape: Shape, valid: usize, regions: usize, fineness: usize) -> u64 {
        let over = |pixels: usize| {
            let fewest = fewest_cells(shape);
            let growth = if shape.is_volume() { 4 } else { 1 };
            let cheap = (pixels / CHEAP_CELL_AREA)
                .min(regions.max(FEW_REGIONS).saturating_mul(MOST_CELLS * growth));
            let wanted = (regions as u64 * fewest as u64).max(cheap as u64) * fineness as u64;
            // Small regions make do with cells of 2x2, since pixels would take four times as long.
            let quarter = pixels as u64 / 4;
            let least = if fineness == 1 { 3 } else { 24 };
            let enough = !shape.is_volume() && quarter >= least * regions as u64;
            if enough { wanted.min(quarter) } else { wanted }
        };
        let pixels = shape.pixels();
        let in_mask = over(valid).min(valid as u64) * pixels as u64;
        in_mask.div_ceil(valid as u64).max(over(pixels)).min(pixels as u64)
    }

    /// The coarsest plan that has the cells `wanted`.
    pub fn new(shape: Shape, spacing: [f32; 3], wanted: u64) -> Self {
        let mut levels = [Level { shape, factors: [1; 3], spacing }; MAX_LEVELS];
        let suffices = |level: &Level| level.shape.pixels() as u64 >= wanted;
        let mut count = 1;
        while count < MAX_LEVELS {
            let halved = levels[count - 1].coarsened(2);
            let thirded = levels[count - 1].coarsened(3);
            if !suffices(&halved) || halved.factors == [1; 3] {
                break;
            }
            let last = suffices(&thirded) && !suffices(&halved.coarsened(2));
            levels[count] = if last { thirded } else { halved };
            count += 1;
            if last {
                break;
            }
        }
        Self { levels, count }
    }

    pub fn levels(&self) -> &[Level] {
        &self.levels[..self.count]
    }

    pub fn coarsest(&self) -> &Level {
        &self.levels[self.count - 1]
    }

    /// The pixel in the middle of a cell of the coarsest level.
    pub fn middle_pixel(&self, cell: usize) -> usize {
        let shape = self.levels[0].shape;
        let position = self.coarsest().shape.position(cell);
        shape.index([0, 1, 2].map(|axis| {
            let side: usize = self.levels().iter().map(|level| level.factors[axis]).product();
            (position[axis] * side + side / 2).min(shape.sides()[axis] - 1)
        }))
    }
}
