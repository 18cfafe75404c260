//! Places an exact number of seeds evenly over the open vertices of a grid (section 2.3).

use super::Grid;
use crate::floats::clamp;
use core::ops::Range;

/// Fills `seeds` with distinct open vertices, of which there are `valid`, and no fewer than seeds.
///
/// The grid is cut into strips along x, about one seed spacing thick. Each gets seeds in
/// proportion to its open vertices, so rows may differ in length. Takes linear time.
pub(crate) fn spread<const AXES: usize>(
    grid: &Grid<AXES>,
    open: &[u8],
    valid: usize,
    seeds: &mut [u32],
) {
    if seeds.is_empty() {
        return;
    }
    let [_, across, deep] = strips(grid, valid, seeds.len());
    let [width, height, depth] = grid.shape.sides();
    let full = !cfg!(any(feature = "masks", feature = "video")) || valid == grid.shape.pixels();
    let total = seeds.len();
    let (mut passed, mut placed) = (0, 0);
    for strip in 0..across * deep {
        let section = Section {
            grid,
            open,
            full,
            ys: part(height, across, strip % across),
            zs: part(depth, deep, strip / across),
        };
        let in_strip: usize = (0..width).map(|x| section.count(x)).sum();
        passed += in_strip;
        let due = share(passed, total, valid) - placed;
        // Bresenham's walk: a seed falls due whenever `owed` passes a whole strip.
        // Where seeds are dense, strips are staggered, or the gaps would line up into corridors.
        let phase =
            if valid >> AXES < total { (strip as u32).wrapping_mul(0x9e37_79b9) } else { 1 << 31 };
        let mut owed = (in_strip as u64 * u64::from(phase)) >> 32;
        let whole = in_strip as u64;
        for x in 0..if due > 0 { width } else { 0 } {
            let in_column = section.count(x);
            owed += in_column as u64 * due as u64;
            let mut here = 0;
            while owed >= whole {
                (owed, here) = (owed - whole, here + 1);
            }
            if here > 0 {
                section.choose(x, in_column, &mut seeds[placed..placed + here]);
                placed += here;
            }
        }
    }
}

/// Moves each seed to the vertex of least `roughness` among the open ones in the 3x3 (or 3x3x3)
/// around it that hold no other seed. `open` is left as it was.
#[inline(always)]
pub(crate) fn settle<const AXES: usize>(
    grid: &Grid<AXES>,
    open: &mut [u8],
    seeds: &mut [u32],
    roughness: impl Fn(usize) -> u32,
) {
    seeds.iter().for_each(|&seed| open[seed as usize] = 0);
    let corner: usize = grid.steps.iter().sum();
    for seed in seeds.iter_mut() {
        let key = |roughness: u32, vertex: usize| u64::from(roughness) << 32 | vertex as u64;
        // A tie keeps the seed where it is.
        let mut best = key(roughness(*seed as usize), 0);
        for index in 0..3_usize.pow(AXES as u32) {
            let offset: usize =
                (0..AXES).map(|axis| index / 3_usize.pow(axis as u32) % 3 * grid.steps[axis]).sum();
            let vertex = (*seed as usize + offset).wrapping_sub(corner);
            if open.get(vertex) == Some(&1) {
                best = best.min(key(roughness(vertex), vertex));
            }
        }
        if best as u32 != 0 {
            (open[*seed as usize], open[best as u32 as usize]) = (1, 0);
            *seed = best as u32;
        }
    }
    seeds.iter().for_each(|&seed| open[seed as usize] = 1);
}

/// Moves each seed within half a spacing of the grid's rim onto it, if that vertex is open and
/// holds no other seed. `is_rim` says which ends of each axis count. `open` is left as it was.
pub(crate) fn draw_to_rim<const AXES: usize>(
    grid: &Grid<AXES>,
    open: &mut [u8],
    valid: usize,
    is_rim: [[bool; 2]; 3],
    seeds: &mut [u32],
) {
    let sides = grid.shape.sides();
    let strips = strips(grid, valid, seeds.len().max(1));
    let reach = [0, 1, 2]
        .map(|axis| if strips[axis] > 2 { sides[axis].div_ceil(strips[axis]) / 2 + 1 } else { 0 });
    seeds.iter().for_each(|&seed| open[seed as usize] = 0);
    for seed in seeds.iter_mut() {
        let mut position = grid.position(*seed);
        for axis in 0..AXES {
            if is_rim[axis][0] && position[axis] < reach[axis] {
                position[axis] = 0;
            } else if is_rim[axis][1] && position[axis] + reach[axis] >= sides[axis] {
                position[axis] = sides[axis] - 1;
            }
        }
        let vertex = grid.vertex(position);
        if open[vertex] == 1 {
            (open[*seed as usize], open[vertex], *seed) = (1, 0, vertex as u32);
        }
    }
    seeds.iter().for_each(|&seed| open[seed as usize] = 1);
}

/// The number of seed spacings along each axis.
fn strips<const AXES: usize>(grid: &Grid<AXES>, valid: usize, seeds: usize) -> [usize; 3] {
    let extents: [f32; AXES] =
        core::array::from_fn(|axis| grid.shape.sides()[axis] as f32 * grid.spacing[axis]);
    let room = valid as f32 / seeds as f32 * grid.spacing.iter().product::<f32>();
    // The spacing is at least a vertex and at most the grid along each axis; bisect for it.
    let side = |axis: usize, spacing: f32| clamp(spacing, grid.spacing[axis], extents[axis]);
    let (mut low, mut high) = (0.0, extents.iter().sum::<f32>());
    for _ in 0..40 {
        let middle = 0.5 * (low + high);
        let too_small = (0..AXES).map(|axis| side(axis, middle)).product::<f32>() < room;
        (low, high) = if too_small { (middle, high) } else { (low, middle) };
    }
    let count = |axis: usize| {
        ((extents[axis] / side(axis, high) + 0.5) as usize).clamp(1, grid.shape.sides()[axis])
    };
    core::array::from_fn(|axis| if axis < AXES { count(axis) } else { 1 })
}

/// `amount * parts / whole`, to the nearest.
fn share(amount: usize, parts: usize, whole: usize) -> usize {
    ((amount as u64 * parts as u64 + whole as u64 / 2) / whole as u64) as usize
}

/// One of `parts` nearly equal pieces of `0..length`.
pub(crate) fn part(length: usize, parts: usize, index: usize) -> Range<usize> {
    share(length, index, parts)..share(length, index + 1, parts)
}

/// The cross-section of a strip.
struct Section<'a, const AXES: usize> {
    grid: &'a Grid<AXES>,
    open: &'a [u8],
    /// Whether the whole grid is open.
    full: bool,
    ys: Range<usize>,
    zs: Range<usize>,
}

impl<const AXES: usize> Section<'_, AXES> {
    /// The `[y, z]` of the open vertices at `x`.
    fn column(&self, x: usize) -> impl Iterator<Item = [usize; 2]> {
        let all = self.zs.clone().flat_map(|z| self.ys.clone().map(move |y| [y, z]));
        all.filter(move |&[y, z]| self.open[self.grid.vertex([x, y, z])] != 0)
    }

    fn count(&self, x: usize) -> usize {
        if self.full { self.ys.len() * self.zs.len() } else { self.column(x).count() }
    }

    /// Picks among the `count` open vertices at `x`: the most central, or several evenly.
    fn choose(&self, x: usize, count: usize, seeds: &mut [u32]) {
        let vertex = |[y, z]: [usize; 2]| self.grid.vertex([x, y, z]) as u32;
        let middle = [&self.ys, &self.zs].map(|range| range.start + range.len() / 2);
        if let [seed] = seeds {
            let distance = |at: &[usize; 2]| at[0].abs_diff(middle[0]) + at[1].abs_diff(middle[1]);
            let nearest = if self.full { None } else { self.column(x).min_by_key(distance) };
            *seed = vertex(nearest.unwrap_or(middle));
            return;
        }
        let mut owed = count / 2;
        let wanted = seeds.len();
        let mut seeds = seeds.iter_mut();
        for at in self.column(x) {
            owed += wanted;
            if owed >= count {
                owed -= count;
                seeds.next().into_iter().for_each(|seed| *seed = vertex(at));
            }
        }
    }
}
