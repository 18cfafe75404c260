//! Which side of a first cut each pixel is on.

use super::contour::Contour;
use super::grid::{BAND, Grid, INNER, TERMINAL};
use super::paths::Cut;
use super::steps::STEPS;

impl Grid<'_> {
    /// Flags the cells on the inner side of a cut, and those at its terminals.
    pub fn mark_sides(&mut self, cut: &Cut<'_>, contour: &Contour<'_>) {
        for cell in &mut self.cells[..self.nodes] {
            (cell.flags, cell.slant) = (cell.flags & !(INNER | BAND | TERMINAL), [0; 3]);
        }
        for (node, step) in cut.steps() {
            self.sides_along(node, step).for_each(|side| Grid::outline(self.cells, side, INNER));
        }
        let [start, end] = cut.ends;
        let mut last = contour.node(start);
        for node in contour.between(start, end).chain([contour.node(end)]) {
            Grid::outline(self.cells, [last, node], INNER);
            last = node;
        }
        self.fill(INNER);
        for place in cut.terminals {
            for cell in self.cells_around(contour.node(place)) {
                self.cells[cell].flags |= TERMINAL;
            }
        }
    }

    /// Lets a slanted step of the cut run straight through its cells, rather than around them.
    pub fn straighten(&mut self, node: usize, step: usize) {
        let [dx, dy] = STEPS[step];
        for y in dy.min(0)..dy.max(0) {
            for x in dx.min(0)..dx.max(0) {
                let cell = node.wrapping_add_signed(y * self.stride as isize + x);
                self.cells[cell].slant = [dx, dy, dx * y - dy * x].map(|term| term as i8);
            }
        }
    }

    /// Fills in `alike`, once the flags and slants are final.
    pub fn count_alike(&mut self) {
        let (mut alike, mut next) = (0_u8, None);
        for cell in self.cells[..self.nodes].iter_mut().rev() {
            let whole = (cell.flags & BAND == 0) & (cell.slant[0] == 0);
            let kind = cell.flags & INNER;
            alike = u8::from(whole) * (u8::from(next == Some(kind)) * alike).saturating_add(1);
            (cell.alike, next) = (alike, Some(kind));
        }
    }

    /// Whether a pixel is on the inner side, which lies to the right of each step.
    #[inline(always)]
    pub fn is_inner(&self, at: [usize; 2]) -> bool {
        let cell = &self.cells[self.cell_at(at)];
        let [dx, dy, offset] = cell.slant.map(i64::from);
        if dx == 0 {
            return cell.flags & INNER != 0;
        }
        // Twice the pixel's centre within its cell.
        let [x, y] = [0, 1].map(|axis| {
            2 * ((at[axis] - self.origin[axis]) & ((1 << self.shifts[axis]) - 1)) as i64 + 1
        });
        let [across, down] = self.shifts;
        ((dx * y) << across) - ((dy * x) << down) + (offset << (1 + across + down)) > 0
    }

    /// For how many pixels along the row a pixel's side holds, or `None` if its cell is divided.
    #[inline(always)]
    pub fn extent(&self, at: [usize; 2]) -> Option<usize> {
        let others = self.cells[self.cell_at(at)].alike.checked_sub(1)?;
        Some(self.rest_of_cell(at[0]) + (usize::from(others) << self.shifts[0]))
    }
}
