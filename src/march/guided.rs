//! A potential that also charges for crossing a likely boundary.

use super::{Grid, Potential};
use fearless_simd::prelude::*;

pub(crate) struct GuidedPotential<'a, P, const AXES: usize> {
    pub inner: P,
    pub grid: Grid<AXES>,
    /// The edges after each vertex, along each axis.
    pub edges: &'a [[u8; 4]],
}

/// A certain boundary multiplies the potential by about this, and adds `TOLL`.
const FACTOR: f32 = 200.0;
const TOLL: f32 = 20_000.0;

impl<P: Potential, const AXES: usize> Potential for GuidedPotential<'_, P, AXES> {
    #[inline(always)]
    fn absorb<S: Simd>(&mut self, simd: S, region: usize, vertex: usize) {
        self.inner.absorb(simd, region, vertex);
    }

    #[inline(always)]
    fn cost<S: Simd>(&self, simd: S, region: usize, source: usize, target: usize) -> f32 {
        let edge =
            f32::from(self.edges[source.min(target)][self.grid.axis_between(source, target)]);
        let probability = edge * edge * (1.0 / 65_025.0);
        let cost = self.inner.cost(simd, region, source, target);
        cost + probability * (FACTOR * cost + TOLL)
    }
}
