//! The cells that a segment is first cut on, and their planar dual.
//!
//! A node of the dual is the corner of a cell, and has the index of the cell to its lower right.
//! A frame of unused nodes lies around them, so that each has eight neighbours.

use super::Energy;
use super::segment::Segment;
use super::steps::STEPS;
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
    /// For its left and its upper side, the highest probability of a boundary among the nearest
    /// pairs of pixels.
    pub probabilities: [u8; 2],
    pub flags: u8,
    /// The cells from it on that lie wholly on the same side of the cut.
    pub alike: u8,
    /// The step that runs straight through it, if any, and the cross product of that step with the
    /// way from its start to the cell.
    pub slant: [i8; 3],
    padding: u8,
}

#[derive(Default)]
pub(super) struct Grid<'a> {
    pub cells: &'a mut [Cell],
    /// What it costs to cut along each step from each node, and where each step's costs start.
    pub costs: &'a mut [f32],
    pub first_costs: [usize; 16],
    /// The nodes in use, and those in a row, with the frame.
    pub nodes: usize,
    pub stride: usize,
    /// The first pixel of the first cell.
    pub origin: [usize; 2],
    /// The segment's, in pixels.
    pub width: usize,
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

    pub fn new_in(arena: &mut Arena<'a>, nodes: usize, costs: usize) -> Self {
        Self { cells: arena.take(nodes), costs: arena.take(costs), ..Self::default() }
    }

    /// Covers a segment with cells, and pools its probabilities of a boundary onto their sides.
    /// `line` is scratch for that.
    pub fn lay(&mut self, segment: &Segment<'_>, energy: &Energy<'_>, line: &mut [u8]) {
        self.fit(segment, energy.spacing);
        self.cells[..self.nodes].fill(Cell::default());
        self.count_pixels(segment);
        self.pool(segment, &energy.edges, line);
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
        (self.origin, self.width, self.shifts) = (low, high[0] + 1 - low[0], [0; 2]);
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
            // The longest steps reach a row past the frame on either side.
            if enough && self.nodes.saturating_add(2 * self.stride) <= self.cells.len() {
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
    pub fn rest_of_cell(&self, x: usize) -> usize {
        let side = 1 << self.shifts[0];
        side - ((x - self.origin[0]) & (side - 1))
    }

    /// The probability of a boundary on the side of a cell between two nodes.
    #[inline(always)]
    pub fn probability(&self, [from, to]: [usize; 2]) -> u8 {
        self.cells[from.min(to)].probabilities[usize::from(from.abs_diff(to) == 1)]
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
