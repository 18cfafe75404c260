//! The features of a box of a raster, laid out as the vertices of a grid.

use super::{Domain, Front, Grid};
use crate::image::{Planes, Raster};
use crate::regions::quads;
use crate::workspace::Arena;

/// The features of each vertex, in groups of four channels.
pub(crate) struct Samples<'a> {
    pub values: &'a mut [[u8; 4]],
    pub quads: usize,
}

impl<'a> Samples<'a> {
    pub fn new_in(arena: &mut Arena<'a>, domain: &impl Domain, channels: usize) -> Self {
        Self { values: arena.take_each(domain.vertices(), quads(channels)), quads: quads(channels) }
    }

    /// Copies the box of `raster` at `corner` that the grid covers, and leaves the front open
    /// on just its valid pixels.
    #[inline(always)]
    pub fn load<const AXES: usize>(
        &mut self,
        grid: &Grid<AXES>,
        raster: &Raster<'_>,
        corner: [usize; 3],
        front: &mut Front<'_>,
    ) {
        front.close_all();
        self.copy(grid, &raster.features, corner);
        let width = grid.shape.width;
        for ([y, z], first) in grid.rows() {
            let open = &mut front.open[first..first + width];
            match raster.mask() {
                Some(mask) => {
                    let mask =
                        &mask[raster.shape().index([corner[0], corner[1] + y, corner[2] + z])..];
                    open.iter_mut().zip(mask).for_each(|(open, &share)| *open = share.min(1));
                }
                None => open.fill(1),
            }
        }
    }

    /// Copies the box of `planes` at `corner` that the grid covers.
    #[inline(always)]
    pub fn copy<const AXES: usize>(
        &mut self,
        grid: &Grid<AXES>,
        planes: &Planes<'_>,
        corner: [usize; 3],
    ) {
        self.values.fill([0; 4]);
        let width = grid.shape.width;
        for ([y, z], first) in grid.rows() {
            let row = (corner[2] + z) * planes.shape.height + corner[1] + y;
            let values: &mut [u32] = bytemuck::cast_slice_mut(
                &mut self.values[first * self.quads..][..width * self.quads],
            );
            for channel in 0..planes.channels {
                let pixels = &planes.row(row, channel)[corner[0]..][..width];
                let place = |(value, &pixel): (&mut u32, &u8)| {
                    *value |= u32::from(pixel) << (channel % 4 * 8)
                };
                match self.quads {
                    1 => values.iter_mut().zip(pixels).for_each(place),
                    quads => {
                        values[channel / 4..].iter_mut().step_by(quads).zip(pixels).for_each(place)
                    }
                }
            }
        }
    }
}
