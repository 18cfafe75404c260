//! The local solution of equation 1: the p-norm of `sqrt(w) * (U(u) - U(v))`, over the neighbours
//! v of u that are reached earlier, equals the potential.
//!
//! Neighbours settle in rising order, so a few running sums give it in constant time for each.

use super::adjacency::Adjacency;
use super::{GraphSize, Norm};
use crate::march::Domain;
use crate::workspace::Arena;
use core::cell::Cell;
use fearless_simd::prelude::*;

/// Times stop rising here, short of the infinity that means unreached.
pub(super) const LATEST: f64 = 1e37;

/// What a vertex knows of its settled neighbours.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Upwind {
    /// The weighted count, mean and scatter of their times.
    total: f64,
    mean: f64,
    scatter: f64,
    /// The earliest arrival along one edge, and the neighbour and potential that gave it. The
    /// vertex takes that neighbour's label: the last to lower its time may be the least akin.
    direct: f64,
    parent: u32,
    potential: f32,
}

const UNREACHED: Upwind = Upwind {
    total: 0.0,
    mean: 0.0,
    scatter: 0.0,
    direct: f64::INFINITY,
    parent: 0,
    potential: 0.0,
};
/// A seed keeps its initial value.
const PINNED: Upwind = Upwind { direct: -1.0, ..UNREACHED };

pub(super) struct Eikonal<'a> {
    pub adjacency: Adjacency<'a>,
    norm: Norm,
    /// One over a typical weight, which keeps times within the range of floats.
    pub gain: f64,
    upwinds: &'a [Cell<Upwind>],
}

impl<'a> Eikonal<'a> {
    pub fn new_in(arena: &mut Arena<'a>, size: GraphSize, norm: Norm) -> Self {
        let upwinds = Cell::from_mut(arena.take(size.vertices)).as_slice_of_cells();
        Self { adjacency: Adjacency::new_in(arena, size), norm, gain: 1.0, upwinds }
    }

    /// Starts afresh on the adjacency as loaded.
    pub fn reset(&mut self) {
        self.upwinds.iter().for_each(|upwind| upwind.set(UNREACHED));
        // The mean of the bits is near the geometric mean, which a few extremes do not sway.
        let bits = self.adjacency.links().map(|(_, link)| u64::from(link.weight.to_bits()));
        let (sum, count) = bits.fold((0, 0), |(sum, count), bits| (sum + bits, count + 1));
        let typical = sum.checked_div(count).map_or(1.0, |bits| f32::from_bits(bits as u32));
        self.gain = 1.0 / f64::from(typical);
    }

    pub fn clear(&mut self, vertex: u32) {
        self.upwinds[vertex as usize].set(UNREACHED);
    }

    pub fn pin(&mut self, vertex: u32) {
        self.upwinds[vertex as usize].set(PINNED);
    }

    /// Adds a neighbour that settled at `time`, and returns the new time of arrival.
    #[inline(always)]
    fn solve(&self, upwind: &mut Upwind, source: u32, [time, weight, potential]: [f32; 3]) -> f32 {
        let (time, weight) = (f64::from(time), f64::from(weight) * self.gain);
        let root = libm::sqrt(weight);
        let direct = time + f64::from(potential) / root;
        if direct < upwind.direct {
            (upwind.direct, upwind.parent, upwind.potential) = (direct, source, potential);
        }
        let share = if self.norm == Norm::One { root } else { weight };
        let lag = time - upwind.mean;
        let (before, potential) = (upwind.total, f64::from(upwind.potential));
        upwind.total += share;
        upwind.mean += lag * (share / upwind.total);
        upwind.scatter += lag * lag * before * (share / upwind.total);
        let arrival = match self.norm {
            Norm::Infinity => upwind.direct,
            Norm::One => upwind.mean + potential / upwind.total,
            Norm::Two => {
                let room = (potential * potential - upwind.scatter).max(0.0);
                upwind.mean + libm::sqrt(room / upwind.total)
            }
        };
        arrival.max(time).min(LATEST) as f32
    }
}

impl Domain for Eikonal<'_> {
    fn vertices(&self) -> usize {
        self.adjacency.size.vertices
    }

    fn links(&self) -> usize {
        self.adjacency.size.edges
    }

    fn most_neighbours(&self, vertices: usize) -> usize {
        (2 * self.links()).min(vertices.saturating_mul(self.vertices()))
    }

    #[inline(always)]
    fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.adjacency.of(vertex).iter().map(|link| link.neighbour)
    }

    #[inline(always)]
    fn arrive<S: Simd>(
        &self,
        _simd: S,
        times: &[f32],
        sources: &mut [u32],
        targets: &[u32],
        values: &mut [f32],
    ) {
        // The steps from one source come together, in the order of its links.
        let (mut walked, mut links) = (None, [].iter());
        for ((source, &target), value) in sources.iter_mut().zip(targets).zip(values) {
            if walked.replace(*source) != Some(*source) {
                links = self.adjacency.of(*source).iter();
            }
            let time = times[*source as usize];
            let stored = &self.upwinds[target as usize];
            let mut upwind = stored.get();
            let potential = core::mem::replace(value, f32::INFINITY);
            if let Some(link) = links.find(|link| link.neighbour == target)
                && time < times[target as usize]
                && upwind.direct != PINNED.direct
            {
                *value = self.solve(&mut upwind, *source, [time, link.weight, potential]);
                *source = upwind.parent;
                stored.set(upwind);
            }
        }
    }
}
