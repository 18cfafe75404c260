//! The paper's potential: the squared distance to the region's mean so far (equations 3 to 5).

use super::{Domain, Front, Grid, Potential};
use crate::image::{Planes, Raster};
use crate::regions::{Means, quads, squared_length, widen};
use crate::workspace::Arena;
use fearless_simd::{f32x4, prelude::*};

/// The features of each vertex, in groups of four channels.
pub(crate) struct Samples<'a> {
    pub values: &'a mut [[u8; 4]],
    pub quads: usize,
}

impl<'a> Samples<'a> {
    pub fn carve(arena: &mut Arena<'a>, domain: &impl Domain, channels: usize) -> Self {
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

/// With `NARROW`, there are at most four channels, which spares a loop.
pub(crate) struct ColourPotential<'a, const NARROW: bool> {
    pub samples: &'a [[u8; 4]],
    /// A region's area must be 0 before its march.
    pub means: Means<'a>,
    /// Added to every potential. It charges for a path's length, and so makes regions compact.
    pub floor: f32,
}

impl<const NARROW: bool> ColourPotential<'_, NARROW> {
    #[inline(always)]
    fn quads(&self) -> usize {
        if NARROW { 1 } else { self.means.quads }
    }
}

impl<const NARROW: bool> Potential for ColourPotential<'_, NARROW> {
    #[inline(always)]
    fn absorb<S: Simd>(&mut self, simd: S, region: usize, vertex: usize) {
        let (quads, area) = (self.quads(), &mut self.means.areas[region]);
        *area += 1;
        let share = 1.0 / *area as i32 as f32;
        for quad in 0..quads {
            let stored = &mut self.means.colours[region * quads + quad];
            let mean = f32x4::simd_from(simd, *stored);
            *stored = *(mean + (widen(simd, self.samples[vertex * quads + quad]) - mean) * share);
        }
    }

    #[inline(always)]
    fn cost<S: Simd>(&self, simd: S, region: usize, _source: usize, target: usize) -> f32 {
        let (quads, mut cost) = (self.quads(), self.floor);
        for quad in 0..quads {
            let mean = f32x4::simd_from(simd, self.means.colours[region * quads + quad]);
            cost += squared_length(widen(simd, self.samples[target * quads + quad]) - mean);
        }
        cost
    }
}
