//! The paper's potential: the squared distance to the region's mean so far (equations 3 to 5).

use super::Potential;
use crate::regions::{Means, squared_length};
use fearless_simd::{f32x4, prelude::*};

#[inline(always)]
fn widen<S: Simd>(simd: S, [a, b, c, d]: [impl Into<f32>; 4]) -> f32x4<S> {
    f32x4::simd_from(simd, [a.into(), b.into(), c.into(), d.into()])
}

/// With `NARROW`, there are at most four channels, which spares a loop.
pub(crate) struct ColourPotential<'a, const NARROW: bool, T = u8> {
    /// Bytes on a picture, and floats on a graph.
    pub samples: &'a [[T; 4]],
    /// A region's area must be 0 before its march.
    pub means: Means<'a>,
    /// Added to every potential. It charges for a path's length, and so makes regions compact.
    pub floor: f32,
}

impl<const NARROW: bool, T> ColourPotential<'_, NARROW, T> {
    #[inline(always)]
    fn quads(&self) -> usize {
        if NARROW { 1 } else { self.means.quads }
    }
}

impl<const NARROW: bool, T: Copy + Into<f32>> Potential for ColourPotential<'_, NARROW, T> {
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
