//! Places an exact number of seeds evenly over the open positions of a grid.

use crate::floats::clamp;
use crate::image::Shape;
use core::ops::Range;

/// The positions that may get a seed.
pub(crate) struct Sites<'a> {
    pub shape: Shape,
    /// The physical size of a position.
    pub spacing: [f32; 3],
    /// The difference between the numbers of neighbours along each axis. The first position is 0.
    pub steps: [usize; 3],
    /// Not 0 at each of the `count` open positions.
    pub open: &'a [u8],
    pub count: usize,
}

impl Sites<'_> {
    /// Fills `seeds` with distinct open positions, of which there must be enough.
    ///
    /// The grid is cut into strips along x, about one seed spacing thick. Each gets seeds in
    /// proportion to its open positions, so rows may differ in length. Takes linear time.
    pub fn spread(&self, seeds: &mut [u32]) {
        if seeds.is_empty() {
            return;
        }
        let [_, across, deep] = self.strips(seeds.len());
        let [width, height, depth] = self.shape.sides();
        let (total, mut passed, mut placed) = (seeds.len(), 0, 0);
        for index in 0..across * deep {
            let (ys, zs) =
                (part(height, across, index % across), part(depth, deep, index / across));
            let strip = Strip { sites: self, ys, zs };
            let whole = strip.count(0..width);
            passed += whole;
            let due = share(passed, total, self.count) - placed;
            // Bresenham's walk: a seed falls due whenever `owed` passes a whole strip.
            // Where seeds are dense, strips are staggered, or the gaps would line up into corridors.
            let is_dense = self.count >> self.shape.axes() < total;
            let phase = if is_dense { (index as u32).wrapping_mul(0x9e37_79b9) } else { 1 << 31 };
            let mut owed = (whole as u64 * u64::from(phase)) >> 32;
            for x in 0..if due > 0 { width } else { 0 } {
                let in_column = strip.count(x..x + 1);
                owed += in_column as u64 * due as u64;
                let mut here = 0;
                while owed >= whole as u64 {
                    (owed, here) = (owed - whole as u64, here + 1);
                }
                if here > 0 {
                    strip.choose(x, in_column, &mut seeds[placed..placed + here]);
                    placed += here;
                }
            }
        }
    }

    /// Gives each of the `seeds` its label in a dense map, from `first` on. With `to_rim`, one
    /// within half a spacing of the grid's rim moves onto it, if that position is open and free.
    pub fn plant(&self, seeds: &[u32], first: usize, to_rim: bool, labels: &mut [i32]) {
        (first..).zip(seeds).for_each(|(label, &seed)| labels[seed as usize] = label as i32);
        if !to_rim || seeds.is_empty() {
            return;
        }
        let (sides, strips) = (self.shape.sides(), self.strips(seeds.len()));
        let reach = [0, 1, 2].map(|axis| {
            if strips[axis] > 2 { sides[axis].div_ceil(strips[axis]) / 2 + 1 } else { 0 }
        });
        for &seed in seeds {
            let mut position = self.shape.position(seed as usize);
            for axis in 0..self.shape.axes() {
                if position[axis] < reach[axis] {
                    position[axis] = 0;
                } else if position[axis] + reach[axis] >= sides[axis] {
                    position[axis] = sides[axis] - 1;
                }
            }
            let moved = self.shape.index(position);
            if labels[moved] < 0 && self.open[moved] != 0 {
                labels.swap(moved, seed as usize);
            }
        }
    }

    fn is_full(&self) -> bool {
        !cfg!(any(feature = "masks", feature = "video")) || self.count == self.shape.pixels()
    }

    fn number(&self, [x, y, z]: [usize; 3]) -> usize {
        x + y * self.steps[1] + z * self.steps[2]
    }

    /// The number of seed spacings along each axis.
    pub fn strips(&self, seeds: usize) -> [usize; 3] {
        let (sides, axes) = (self.shape.sides(), 0..self.shape.axes());
        let extents = [0, 1, 2].map(|axis| sides[axis] as f32 * self.spacing[axis]);
        let volume: f32 = self.spacing[axes.clone()].iter().product();
        let room = self.count as f32 / seeds as f32 * volume;
        // The spacing is at least a position and at most the grid along each axis; bisect for it.
        let side = |axis: usize, spacing: f32| clamp(spacing, self.spacing[axis], extents[axis]);
        let (mut low, mut high) = (0.0, extents[axes.clone()].iter().sum::<f32>());
        for _ in 0..40 {
            let middle = 0.5 * (low + high);
            let too_small = axes.clone().map(|axis| side(axis, middle)).product::<f32>() < room;
            (low, high) = if too_small { (middle, high) } else { (low, middle) };
        }
        [0, 1, 2]
            .map(|axis| ((extents[axis] / side(axis, high) + 0.5) as usize).clamp(1, sides[axis]))
    }
}

/// `amount * parts / whole`, to the nearest.
fn share(amount: usize, parts: usize, whole: usize) -> usize {
    ((amount as u64 * parts as u64 + whole as u64 / 2) / whole as u64) as usize
}

/// One of `parts` nearly equal pieces of `0..length`.
fn part(length: usize, parts: usize, index: usize) -> Range<usize> {
    share(length, index, parts)..share(length, index + 1, parts)
}

/// Some whole rows.
struct Strip<'a> {
    sites: &'a Sites<'a>,
    ys: Range<usize>,
    zs: Range<usize>,
}

impl Strip<'_> {
    /// The `[y, z]` of each row.
    fn rows(&self) -> impl Iterator<Item = [usize; 2]> {
        self.zs.clone().flat_map(|z| self.ys.clone().map(move |y| [y, z]))
    }

    /// The `[y, z]` of the open positions at `x`.
    fn column(&self, x: usize) -> impl Iterator<Item = [usize; 2]> {
        self.rows().filter(move |&[y, z]| self.sites.open[self.sites.number([x, y, z])] != 0)
    }

    /// The open positions in some columns.
    #[inline(always)]
    fn count(&self, xs: Range<usize>) -> usize {
        if self.sites.is_full() {
            return xs.len() * self.ys.len() * self.zs.len();
        }
        let in_row = |[y, z]: [usize; 2]| {
            let row = &self.sites.open[self.sites.number([xs.start, y, z])..][..xs.len()];
            row.iter().map(|&open| u32::from(open != 0)).sum::<u32>() as usize
        };
        self.rows().map(in_row).sum()
    }

    /// Picks among the `count` open positions at `x`: the most central, or several evenly.
    #[inline(always)]
    fn choose(&self, x: usize, count: usize, seeds: &mut [u32]) {
        let number = |[y, z]: [usize; 2]| self.sites.number([x, y, z]) as u32;
        let middle = [&self.ys, &self.zs].map(|range| range.start + range.len() / 2);
        if let [seed] = seeds {
            let distance = |at: &[usize; 2]| at[0].abs_diff(middle[0]) + at[1].abs_diff(middle[1]);
            let nearest =
                if self.sites.is_full() { None } else { self.column(x).min_by_key(distance) };
            *seed = number(nearest.unwrap_or(middle));
            return;
        }
        let mut owed = count / 2;
        let wanted = seeds.len();
        let mut seeds = seeds.iter_mut();
        for at in self.column(x) {
            owed += wanted;
            if owed >= count {
                owed -= count;
                seeds.next().into_iter().for_each(|seed| *seed = number(at));
            }
        }
    }
}
