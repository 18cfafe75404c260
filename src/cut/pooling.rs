//! Counts the pixels of each cell, and gives each side of a cell the highest probability of a
//! boundary among the pairs of pixels nearest to it.
//!
//! The rows of pixels that share a row of sides are first pooled into one, in vectors.

use super::grid::{Cell, Grid};
use super::segment::{Segment, stacked_runs};
use crate::image::Planes;
use core::ops::Range;

/// The probabilities that are pooled at once.
const BLOCK: usize = 32;
/// Any block of this keeps so many of its first bytes, and clears the rest.
const KEEP: [[u8; BLOCK]; 2] = [[255; BLOCK], [0; BLOCK]];

/// The room that pooling needs for a segment of this area, which is no wider than that.
pub(super) fn line_length(area: usize) -> usize {
    area.saturating_add(BLOCK)
}

impl Grid<'_> {
    /// Fills in the `pixels` and `pixels_before` of cleared cells.
    pub(super) fn count_pixels(&mut self, segment: &Segment<'_>) {
        let side = 1 << self.shifts[0];
        for run in segment.runs() {
            // A run adds to every cell from its start on, and takes away from its end on.
            let [x, y] = segment.position(run.start);
            for (x, sign) in [(x, 1_u32), (x + run.pixels().len(), u32::MAX)] {
                let (cell, rest) = (self.cell_at([x, y]), self.rest_of_cell(x) as u32);
                for (cell, change) in self.cells[cell..cell + 2].iter_mut().zip([rest, side - rest])
                {
                    cell.pixels = cell.pixels.wrapping_add(change.wrapping_mul(sign));
                }
            }
        }
        for row in self.cells[..self.nodes].chunks_mut(self.stride) {
            let (mut pixels, mut before) = (0_u32, 0);
            for cell in row {
                pixels = pixels.wrapping_add(cell.pixels);
                (cell.pixels, cell.pixels_before) = (pixels, before);
                before += pixels;
            }
        }
    }

    /// Fills in the `probabilities` of cleared cells. `line` is scratch of [`line_length`].
    pub(super) fn pool(&mut self, segment: &Segment<'_>, edges: &Planes<'_>, line: &mut [u8]) {
        line[..self.width + BLOCK].fill(0);
        let mut pooled = Pooled { line, touched: 0..0, row: 0 };
        let from =
            |[x, y]: [usize; 2], axis: usize| &edges.bytes[(2 * y + axis) * segment.width + x..];
        for run in segment.runs() {
            let at = segment.position(run.start);
            pooled.add::<0>(self, at, from(at, 0), run.pixels().len() - 1);
        }
        pooled.flush::<0>(self);
        stacked_runs(segment.runs(), segment.width, |_, upper| {
            let at = segment.position(upper.start);
            pooled.add::<1>(self, at, from(at, 1), upper.pixels().len());
        });
        pooled.flush::<1>(self);
    }

    /// How far a pair along `axis` is moved, so that it falls in the cell of its nearest side.
    fn to_nearest_side(&self, axis: usize) -> usize {
        1 + (1 << self.shifts[axis]) / 2
    }
}

/// The highest probability in each column of pixels, for one row of cells.
struct Pooled<'a> {
    /// 0 outside `touched`.
    line: &'a mut [u8],
    touched: Range<usize>,
    row: usize,
}

impl Pooled<'_> {
    /// Takes in the first `length` of the `probabilities` along an axis, from a pixel on.
    #[inline(always)]
    fn add<const AXIS: usize>(
        &mut self,
        grid: &mut Grid<'_>,
        [x, y]: [usize; 2],
        probabilities: &[u8],
        length: usize,
    ) {
        let row = (y - grid.origin[1] + AXIS * grid.to_nearest_side(1)) >> grid.shifts[1];
        let first = x - grid.origin[0];
        if row != self.row || self.touched.is_empty() {
            self.flush::<AXIS>(grid);
            (self.row, self.touched) = (row, first..first);
        }
        self.touched = self.touched.start.min(first)..self.touched.end.max(first + length);
        for done in (0..length).step_by(BLOCK) {
            let line = &mut self.line[first + done..][..BLOCK];
            let keep = &KEEP.as_flattened()[BLOCK - (length - done).min(BLOCK)..][..BLOCK];
            match probabilities[done..].first_chunk::<BLOCK>() {
                Some(block) => {
                    let raised: [u8; BLOCK] =
                        core::array::from_fn(|at| line[at].max(block[at] & keep[at]));
                    line.copy_from_slice(&raised);
                }
                None => line
                    .iter_mut()
                    .zip(&probabilities[done..length])
                    .for_each(|(known, &new)| *known = new.max(*known)),
            }
        }
    }

    /// Deals the line to its cells, and clears it.
    fn flush<const AXIS: usize>(&mut self, grid: &mut Grid<'_>) {
        let touched = core::mem::take(&mut self.touched);
        if touched.is_empty() {
            return;
        }
        let first = touched.start + (1 - AXIS) * grid.to_nearest_side(0);
        let cells = &mut grid.cells[(self.row + 1) * grid.stride + 1 + (first >> grid.shifts[0])..];
        let line = &mut self.line[touched];
        // Knowing the width of the usual cells unrolls the loops over them.
        match grid.shifts[0] {
            0 => deal::<AXIS>(cells, line, first, 1),
            1 => deal::<AXIS>(cells, line, first, 2),
            2 => deal::<AXIS>(cells, line, first, 4),
            shift => deal::<AXIS>(cells, line, first, 1 << shift),
        }
        line.fill(0);
    }
}

/// The line starts `first` pixels into the grid, within the first of the cells.
#[inline(always)]
fn deal<const AXIS: usize>(cells: &mut [Cell], line: &[u8], first: usize, side: usize) {
    let highest = |probabilities: &[u8]| probabilities.iter().fold(0, |a, &b| b.max(a));
    let (head, rest) = line.split_at((side - first % side).min(line.len()));
    let whole = rest.chunks_exact(side);
    cells[0].probabilities[AXIS] = highest(head);
    cells[1 + whole.len()].probabilities[AXIS] = highest(whole.remainder());
    cells[1..]
        .iter_mut()
        .zip(whole)
        .for_each(|(cell, part)| cell.probabilities[AXIS] = highest(part));
}
