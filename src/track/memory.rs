//! What is remembered between frames. It lives in the caller's bytes, so any value may be in it.

use super::motion::Motion;
use crate::error::{Result, Status};
use crate::image::{Scale, Shape};
use crate::workspace::Arena;
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Cell {
    pub label: i32,
    /// The features, folded into four bytes.
    pub signature: [u8; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// What the sequence is of; zero before its first frame.
    key: [u32; 6],
    /// The sides of the grid of cells; zero if there is none to go on.
    sides: [u32; 3],
}

/// A working copy of the state, so that a failed call changes nothing.
pub(crate) struct Memory<'a> {
    header: &'a mut [Header],
    /// The scale of each feature channel.
    pub scales: &'a mut [Scale],
    pub(super) motions: &'a mut [Motion],
    pub(super) cells: &'a mut [Cell],
}

impl<'a> Memory<'a> {
    pub fn new_in(arena: &mut Arena<'a>, channels: usize, regions: usize, cells: usize) -> Self {
        Self {
            header: arena.take(1),
            scales: arena.take(channels),
            motions: arena.take(regions),
            cells: arena.take(cells),
        }
    }

    /// Reads a state that is zero, or was saved with the same key.
    pub fn load(&mut self, mut state: &[u8], key: [u32; 6]) -> Result<()> {
        for index in 0..4 {
            let part = self.part(index);
            part.copy_from_slice(state.split_off(..part.len()).unwrap_or_default());
        }
        let found = core::mem::replace(&mut self.header[0].key, key);
        if found == [0; 6] {
            self.forget_cells();
            self.scales.fill(Scale::zeroed());
        }
        Status::Sequence.unless(found == key || found == [0; 6])
    }

    pub fn save(&mut self, mut state: &mut [u8]) {
        for index in 0..4 {
            let part = self.part(index);
            state.split_off_mut(..part.len()).unwrap_or_default().copy_from_slice(part);
        }
    }

    /// The bytes in use of each array in turn.
    fn part(&mut self, index: usize) -> &mut [u8] {
        match index {
            0 => bytemuck::cast_slice_mut(self.header),
            1 => bytemuck::cast_slice_mut(self.scales),
            2 => bytemuck::cast_slice_mut(self.motions),
            _ => {
                let used = self.grid().pixels().min(self.cells.len());
                bytemuck::cast_slice_mut(&mut self.cells[..used])
            }
        }
    }

    pub(super) fn grid(&self) -> Shape {
        Shape::from_sides(self.header[0].sides.map(|side| side as usize))
    }

    pub(super) fn set_grid(&mut self, grid: Shape) {
        self.header[0].sides = grid.sides().map(|side| side as u32);
    }

    /// The next frame will start afresh.
    pub fn forget_cells(&mut self) {
        self.header[0].sides = [0; 3];
    }
}
