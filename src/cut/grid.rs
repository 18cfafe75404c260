//! The cells that a segment is first cut on, and their planar dual.
//!
//! A node of the dual is the corner of a cell, and has the index of the cell to its lower right.
//! A frame of unused nodes lies around them, so that each has eight neighbours.

use super::Energy;
use super::segment::{Segment, stacked_runs};
use super::steps::STEPS;
use crate::image::Planes;
use crate::workspace::Arena;

/// The areas from which cells are 2, 4 and 8 pixels wide. Finer cells make the search slower,
/// and coarser ones the maximum flow, whose band is two cells wide.
const COARSER_FROM: [usize; 3] = [256, 16_384, 131_072];

/// Flags of a cell. It is within the outer contour, perhaps in a hole.
pub(super) const ENCLOSED: u8 = 1;
/// It is on the inner side of the cut.
pub(super) const INNER: u8 = 2;
/// Its pixels are in the band.
pub(super) const BAND: u8 = 4;
/// It holds a terminal.
pub(super) const TERMINAL: u8 = 8;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Cell {
    /// The pixels of the segment in it.
    pub pixels: u32,
    /// Those in the cells to its left.
    pub pixels_before: u32,
    /// The place of its node on the contour.
    pub place: u32,
    /// For its left and its upper side, the highest probability of a boundary among the nearest pairs of
    /// pixels.
    pub probabilities: [u8; 2],
    padding: u8,
    pub flags: u8,
}

pub(super) struct Grid<'a> {
    pub cells: &'a mut [Cell],
    /// What it costs to cut along each step from each node; infinite outside the contour.
    pub costs: &'a mut [[f32; 16]],
    /// The nodes in use, and those in a row, with the frame.
    pub nodes: usize,
    pub stride: usize,
    /// The first pixel of the first cell.
    pub origin: [usize; 2],
    /// A cell has two to the power of these pixels along x and y.
    pub shifts: [u32; 2],
    /// The lengths of a cell's sides.
    pub sides: [f32; 2],
    pub step_lengths: [f32; 16],
    /// The side of a square as large as the segment.
    pub scale: f32,
}

impl<'a> Grid<'a> {
    pub fn most_nodes(area: usize) -> usize {
        area.saturating_mul(6).saturating_add(32).min(1024 + area / 8 * 5).min(9216 + area / 16)
    }

    pub fn new_in(arena: &mut Arena<'a>, nodes: usize) -> Self {
        let (cells, costs) = (arena.take(nodes), arena.take(nodes));
        let (origin, shifts, sides, step_lengths) = Default::default();
        Self { cells, costs, nodes: 0, stride: 0, origin, shifts, sides, step_lengths, scale: 0.0 }
    }

    /// Covers a segment with cells, and pools its probabilities of a boundary onto their sides.
    pub fn lay(&mut self, segment: &Segment<'_>, energy: &Energy<'_>) {
        self.fit(segment, energy.spacing);
        self.cells[..self.nodes].fill(Cell::default());
        // Knowing the width of the usual cells unrolls the loops over them.
        match self.shifts[0] {
            0 => self.pool(segment, &energy.edges, 0),
            1 => self.pool(segment, &energy.edges, 1),
            2 => self.pool(segment, &energy.edges, 2),
            shift => self.pool(segment, &energy.edges, shift),
        }
        for row in self.cells[..self.nodes].chunks_mut(self.stride) {
            row.iter_mut().fold(0, |before, cell| {
                cell.pixels_before = before;
                before + cell.pixels
            });
        }
    }

    /// Chooses cells that suit the segment's area, as nearly square as may be.
    fn fit(&mut self, segment: &Segment<'_>, spacing: [f32; 2]) {
        let (mut low, mut high) = ([usize::MAX; 2], [0; 2]);
        for run in segment.runs() {
            let [x, y] = segment.position(run.start);
            low = [low[0].min(x), low[1].min(y)];
            high = [high[0].max(x + run.pixels().len() - 1), y];
        }
        let halvings =
            2 * COARSER_FROM.iter().filter(|&&area| segment.area() >= area).count() as u32;
        (self.origin, self.shifts) = (low, [0; 2]);
        loop {
            let [columns, rows] =
                [0, 1].map(|axis| ((high[axis] - low[axis]) >> self.shifts[axis]) + 1);
            self.sides = [0, 1].map(|axis| spacing[axis] * (1 << self.shifts[axis]) as f32);
            (self.stride, self.nodes) = (columns + 3, (columns + 3).saturating_mul(rows + 3));
            let along_y = columns == 1 || (rows > 1 && self.sides[1] < self.sides[0]);
            let (next, other) = (usize::from(along_y), usize::from(!along_y));
            // Oblong cells have too few directions near their long side. Oblong pixels may stay.
            let oblong = self.shifts[other] > 0 && 1.5 * self.sides[next] < self.sides[other];
            let enough = self.shifts[0] + self.shifts[1] >= halvings && !oblong;
            if enough && self.nodes <= self.cells.len() {
                break;
            }
            self.shifts[next] += 1;
        }
        self.step_lengths = STEPS.map(|[dx, dy]| {
            let (dx, dy) = (dx as f32 * self.sides[0], dy as f32 * self.sides[1]);
            libm::sqrtf(dx * dx + dy * dy)
        });
        self.scale = libm::sqrtf(segment.area() as f32 * spacing[0] * spacing[1]);
    }

    /// Counts the pixels of each cell, and gives each pair's probability to the nearest side.
    #[inline(always)]
    fn pool(&mut self, segment: &Segment<'_>, edges: &Planes<'_>, shift: u32) {
        let highest =
            |probabilities: &[u8], known: u8| probabilities.iter().fold(known, |a, &b| a.max(b));
        for &run in segment.runs() {
            let [x, y] = segment.position(run.start);
            let probabilities = &edges.row(y, 0)[x..][..run.pixels().len()];
            self.for_cells([x, y], shift, probabilities, |cell, pixels| {
                cell.pixels += pixels.len() as u32
            });
            let nearest = [x + 1 + (1 << shift) / 2, y];
            self.for_cells(
                nearest,
                shift,
                &probabilities[..probabilities.len() - 1],
                #[inline(always)]
                |cell, probabilities| {
                    cell.probabilities[0] = highest(probabilities, cell.probabilities[0]);
                },
            );
        }
        stacked_runs(
            segment.runs(),
            segment.width,
            #[inline(always)]
            |_, upper| {
                let [x, y] = segment.position(upper.start);
                let probabilities = &edges.row(y, 1)[x..][..upper.pixels().len()];
                let nearest = [x, y + 1 + (1 << self.shifts[1]) / 2];
                self.for_cells(
                    nearest,
                    shift,
                    probabilities,
                    #[inline(always)]
                    |cell, probabilities| {
                        cell.probabilities[1] = highest(probabilities, cell.probabilities[1]);
                    },
                );
            },
        );
    }

    /// Deals the `values` of the pixels from `first` on to their cells.
    #[inline(always)]
    fn for_cells(
        &mut self,
        first: [usize; 2],
        shift: u32,
        values: &[u8],
        visit: impl Fn(&mut Cell, &[u8]),
    ) {
        let (head, rest) = values.split_at(self.rest_of_cell(first[0]).min(values.len()));
        let cell = self.cell_at(first);
        let whole = rest.chunks_exact(1 << shift);
        let (after, tail) = (cell + 1 + whole.len(), whole.remainder());
        self.cells[cell + 1..after]
            .iter_mut()
            .zip(whole)
            .for_each(|(cell, values)| visit(cell, values));
        for (cell, values) in [(cell, head), (after, tail)] {
            if !values.is_empty() {
                visit(&mut self.cells[cell], values);
            }
        }
    }

    #[inline(always)]
    pub fn neighbour(&self, node: usize, step: usize) -> usize {
        node.wrapping_add_signed(STEPS[step][1] * self.stride as isize + STEPS[step][0])
    }

    /// The four cells around a node.
    pub fn cells_around(&self, node: usize) -> [usize; 4] {
        [node, node - 1, node - self.stride, node - self.stride - 1]
    }

    /// Where a node lies, in the units of `sides`.
    pub fn point(&self, node: usize) -> [f32; 2] {
        let (node, stride) = (node as u32, self.stride as u32);
        [(node % stride) as f32 * self.sides[0], (node / stride) as f32 * self.sides[1]]
    }

    #[inline(always)]
    pub fn cell_at(&self, at: [usize; 2]) -> usize {
        let [column, row] = [0, 1].map(|axis| (at[axis] - self.origin[axis]) >> self.shifts[axis]);
        (row + 1) * self.stride + column + 1
    }

    /// The pixels from `x` to the right side of its cell.
    #[inline(always)]
    fn rest_of_cell(&self, x: usize) -> usize {
        let side = 1 << self.shifts[0];
        side - ((x - self.origin[0]) & (side - 1))
    }

    /// Whether a pixel's cell is on the inner side of the cut, and for how many pixels along the
    /// row, at least, the flags stay the same.
    #[inline(always)]
    pub fn side(&self, at: [usize; 2]) -> (bool, usize) {
        let cell = self.cell_at(at);
        let flags = self.cells[cell].flags;
        let alike = self.cells[cell + 1..self.nodes]
            .iter()
            .take_while(|next| next.flags == flags && next.pixels > 0);
        (flags & INNER != 0, self.rest_of_cell(at[0]) + (alike.take(16).count() << self.shifts[0]))
    }

    /// What a step along an axis adds to the pixels within a clockwise polygon, modulo 2^32.
    #[inline(always)]
    pub fn swept(&self, from: usize, to: usize) -> u32 {
        match to.wrapping_sub(from) {
            down if down == self.stride => self.cells[from].pixels_before,
            up if up == self.stride.wrapping_neg() => self.cells[to].pixels_before.wrapping_neg(),
            _ => 0,
        }
    }

    /// Notes that a polygon's outline steps between two nodes, along an axis.
    #[inline(always)]
    pub fn outline(cells: &mut [Cell], [from, to]: [usize; 2], flag: u8) {
        if from.abs_diff(to) > 1 {
            cells[from.min(to)].flags ^= flag;
        }
    }

    /// Turns an outline into a flag on each cell within it.
    pub fn fill(&mut self, flag: u8) {
        let mut inside = 0;
        for cell in &mut self.cells[..self.nodes] {
            inside ^= cell.flags & flag;
            cell.flags = cell.flags & !flag | inside;
        }
    }
}
