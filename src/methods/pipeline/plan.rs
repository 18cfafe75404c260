//! How coarsely to march: the levels of the pyramid, and the tiles of its coarsest.
//!
//! Each level halves the one before, or the last one takes a third, for as long as every region
//! keeps enough cells. The plan depends only on the shape, the count and the size of the mask.

use crate::floats::smaller;
use crate::image::{Block, Shape};
use crate::march::seeds::part;
use core::ops::Range;

pub(super) const MAX_LEVELS: usize = 12;
/// The fewest cells for each region, in an image and in a volume. With fewer, seeds have too
/// little room to find the boundaries.
const FEWEST_CELLS: usize = 14;
const FEWEST_CELLS_3D: usize = 48;
/// With cells of at least this many pixels, the march takes less time than the passes over the
/// pixels. So cells are made that fine even where fewer would do.
const CHEAP_CELL_AREA: usize = 17;
/// More cells than this for each region gain no accuracy. A volume takes four times as many.
const MOST_CELLS: usize = 90;
/// Fewer regions get as many cells and seeds as this number would, since the picture is no
/// simpler for them.
pub(super) const FEW_REGIONS: usize = 48;
/// An axis is coarsened if its cells are within this factor, the root of two, of the shortest.
const NEARLY_SHORTEST: f32 = 1.42;
/// The bounds on the cells in a tile. The upper keeps a march near the second-level cache. In a
/// volume it is higher, since seams take a larger share there.
const TILE_CELLS: [usize; 2] = [30 * 30, 176 * 176];
const TILE_CELLS_3D: [usize; 2] = [32 * 32 * 32, 48 * 48 * 48];
/// Between those, a tile has a cell for so many pixels, so that its march fits in the label buffer.
const PIXELS_FOR_A_CELL: usize = 12;

fn tile_cells(shape: Shape) -> [usize; 2] {
    if shape.is_volume() { TILE_CELLS_3D } else { TILE_CELLS }
}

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
    /// From the pixels to the cells of the march.
    levels: [Level; MAX_LEVELS],
    count: usize,
    /// The number of tiles along each axis.
    tiles: [usize; 3],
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
            let enough = fineness == 1 && !shape.is_volume() && quarter >= 3 * regions as u64;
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
        let mut plan = Self { levels, count, tiles: [1; 3] };
        while plan.largest_tile().pixels() > plan.room_for_cells().min(tile_cells(shape)[1]) {
            let sides = plan.largest_tile().sides();
            plan.tiles[(0..3).max_by_key(|&axis| sides[axis]).unwrap_or(0)] += 1;
        }
        plan
    }

    /// The most cells that one march should take, for its memory.
    pub fn room_for_cells(&self) -> usize {
        let shape = self.levels[0].shape;
        (shape.pixels() / PIXELS_FOR_A_CELL).max(tile_cells(shape)[0])
    }

    pub fn levels(&self) -> &[Level] {
        &self.levels[..self.count]
    }

    pub fn coarsest(&self) -> &Level {
        &self.levels[self.count - 1]
    }

    /// The pixel in the middle of a cell of the march.
    pub fn middle_pixel(&self, cell: usize) -> usize {
        let shape = self.levels[0].shape;
        let position = self.coarsest().shape.position(cell);
        shape.index([0, 1, 2].map(|axis| {
            let side: usize = self.levels().iter().map(|level| level.factors[axis]).product();
            (position[axis] * side + side / 2).min(shape.sides()[axis] - 1)
        }))
    }

    pub fn tiles(&self) -> usize {
        self.tiles.iter().product()
    }

    pub fn tile(&self, index: usize) -> Block {
        let (at, cells) = (Shape::from_sides(self.tiles).position(index), self.coarsest().shape);
        (0..3).fold(Block::whole(cells), |block, axis| {
            block.with_range(axis, part(cells.sides()[axis], self.tiles[axis], at[axis]))
        })
    }

    pub fn largest_tile(&self) -> Shape {
        let sides = self.coarsest().shape.sides();
        Shape::from_sides([0, 1, 2].map(|axis| sides[axis].div_ceil(self.tiles[axis])))
    }

    /// The seams across an axis: one between each tile and the one before it.
    pub fn seams(&self, axis: usize) -> usize {
        self.tiles() / self.tiles[axis] * (self.tiles[axis] - 1)
    }

    /// The cells within `reach` of a seam, which is its core, and its window, which goes as far
    /// beyond the seam's ends too. No two cores overlap.
    pub fn seam(&self, axis: usize, index: usize, reach: usize) -> [Block; 2] {
        let mut seams = self.tiles;
        seams[axis] -= 1;
        let mut at = Shape::from_sides(seams).position(index);
        at[axis] += 1;
        let tile = self.tile(Shape::from_sides(self.tiles).index(at));
        let (seam, depth) = (tile.corner[axis], self.seam_depth(axis, reach));
        let core = tile.with_range(axis, seam - depth..seam + depth);
        let sides = self.coarsest().shape.sides();
        let window = (0..3).filter(|&other| other != axis).fold(core, |block, other| {
            let Range { start, end } = block.range(other);
            block.with_range(other, start.saturating_sub(reach)..(end + reach).min(sides[other]))
        });
        [core, window]
    }

    /// Bounds the windows of the seams across an axis.
    pub fn largest_window(&self, axis: usize, reach: usize) -> Shape {
        let (tile, cells) = (self.largest_tile().sides(), self.coarsest().shape.sides());
        let mut sides = [0, 1, 2].map(|other| (tile[other] + 2 * reach).min(cells[other]));
        sides[axis] = 2 * self.seam_depth(axis, reach);
        Shape::from_sides(sides)
    }

    fn seam_depth(&self, axis: usize, reach: usize) -> usize {
        reach.min(self.coarsest().shape.sides()[axis] / self.tiles[axis] / 2)
    }
}
