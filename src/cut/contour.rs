//! The outer contour of a segment's cells.

use super::grid::{ENCLOSED, Grid};
use super::steps::EAST;
use crate::workspace::Arena;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Place {
    pub node: u32,
    /// The sum of [`Grid::swept`] up to here.
    pub swept: u32,
}

/// A place where the contour turns toward the cells.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Corner {
    pub place: u32,
    pub point: [f32; 2],
}

/// The nodes around the cells, clockwise.
pub(super) struct Contour<'a> {
    places: &'a mut [Place],
    pub length: usize,
    corners: &'a mut [Corner],
    corner_count: usize,
    /// The pixels within it.
    area: u32,
}

impl<'a> Contour<'a> {
    pub fn new_in(arena: &mut Arena<'a>, nodes: usize) -> Self {
        // It passes a node at most twice, and turns four more times inward than outward.
        let (places, corners) = (arena.take_each(nodes, 2), arena.take(nodes + 4));
        Self { places, length: 0, corners, corner_count: 0, area: 0 }
    }

    /// Follows the contour, and flags the cells that it encloses.
    pub fn trace(&mut self, grid: &mut Grid<'_>) {
        let first = grid.cells.iter().position(|cell| cell.pixels > 0).unwrap_or_default();
        let (mut node, mut step) = (first, EAST);
        (self.length, self.corner_count, self.area) = (0, 1, 0);
        self.corners[0].place = 0;
        while node != first || self.length == 0 {
            self.places[self.length] = Place { node: node as u32, swept: self.area };
            grid.cells[node].place = self.length as u32;
            let next = grid.neighbour(node, step);
            Grid::outline(grid.cells, [node, next], ENCLOSED);
            self.area = self.area.wrapping_add(grid.swept(node, next));
            (node, self.length) = (next, self.length + 1);

            // The cell ahead and to the right, for a step east, south, west and north.
            let ahead = [node, node - 1, node - grid.stride - 1, node - grid.stride];
            let filled = |step: usize| grid.cells[ahead[step / 2 % 4]].pixels > 0;
            let (on, left) = (filled(step), filled(step + 6));
            self.corners[self.corner_count].place = self.length as u32;
            self.corner_count += usize::from(!on & (node != first));
            step = (step + 2 * usize::from(!on) + 6 * usize::from(on & left)) % 8;
        }
        for corner in &mut self.corners[..self.corner_count] {
            corner.point = grid.point(self.places[corner.place as usize].node as usize);
        }
        grid.fill(ENCLOSED);
    }

    pub fn node(&self, place: usize) -> usize {
        self.places[place].node as usize
    }

    pub fn corners(&self) -> &[Corner] {
        &self.corners[..self.corner_count]
    }

    /// The node at each place.
    #[inline(always)]
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.places[..self.length].iter().map(|place| place.node as usize)
    }

    /// The nodes strictly between two places, clockwise.
    #[inline(always)]
    pub fn between(&self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        let (first, second) =
            if from < to { (from + 1..to, 0..0) } else { (from + 1..self.length, 0..to) };
        first.chain(second).map(|place| self.node(place))
    }

    /// The sum of [`Grid::swept`] from one place to another, clockwise.
    pub fn swept(&self, from: usize, to: usize) -> u32 {
        let wrapped = if to < from { self.area } else { 0 };
        self.places[to].swept.wrapping_sub(self.places[from].swept).wrapping_add(wrapped)
    }
}
