//! The paper's potential (equations 3 and 5) on the features of vertices. Unlike a picture's, they
//! stay floats, since a cloud's coordinates do not fit 8 bits.

use super::adjacency::Adjacency;
use super::eikonal::Eikonal;
use super::{ClusterOptions, Graph, GraphSize};
use crate::grow::CostField;
use crate::march::{ColourPotential, Domain, Front};
use crate::regions::{Means, quads};
use crate::simd::Vectors;
use crate::workspace::Arena;
use fearless_simd::dispatch;

/// Scaled features are held within this, so that the sums of their squares are finite.
const FARTHEST: f64 = 1e15;

/// A graph with its features, scaled so that they typically differ by 1 across an edge.
pub(super) struct Network<'a> {
    pub eikonal: Eikonal<'a>,
    features: &'a mut [[f32; 4]],
    floor: f32,
}

impl<'a> Network<'a> {
    pub fn new_in(arena: &mut Arena<'a>, size: GraphSize, options: &ClusterOptions<'_>) -> Self {
        Self {
            eikonal: Eikonal::new_in(arena, size, options.norm),
            features: arena.take_each(size.vertices, quads(size.channels)),
            floor: options.step_cost,
        }
    }

    /// Reads a checked graph, with a `scratch` element for each vertex. Returns the distance in the
    /// caller's units that a time of 1 stands for.
    pub fn load(&mut self, graph: &Graph<'_>, scratch: &mut [u32]) -> f64 {
        self.eikonal.adjacency.load(graph, scratch);
        self.eikonal.reset();
        self.features.fill([0.0; 4]);
        let mut variance = mean_squared_step(graph, &self.eikonal.adjacency);
        if variance == 0.0 {
            (variance, self.floor) = (1.0, 1.0);
        } else {
            let (gain, origin) = (1.0 / libm::sqrt(variance), graph.features);
            let rows = self.features.chunks_mut(quads(graph.channels));
            for (scaled, given) in rows.zip(graph.features.chunks(graph.channels)) {
                for (scaled, offset) in
                    scaled.as_flattened_mut().iter_mut().zip(offsets(given, origin))
                {
                    *scaled = (offset * gain).clamp(-FARTHEST, FARTHEST) as f32;
                }
            }
        }
        variance * libm::sqrt(self.eikonal.gain)
    }
}

fn offsets(values: &[f32], from: &[f32]) -> impl Iterator<Item = f64> {
    values.iter().zip(from).map(|(&value, &from)| f64::from(value) - f64::from(from))
}

/// The mean squared difference of the features across an edge, or 0 if there is none.
fn mean_squared_step(graph: &Graph<'_>, adjacency: &Adjacency<'_>) -> f64 {
    let of = |vertex: usize| &graph.features[vertex * graph.channels..][..graph.channels];
    let (mut sum, mut count) = (0.0, 0_u32);
    for (vertex, link) in adjacency.links() {
        offsets(of(vertex), of(link.neighbour as usize)).for_each(|step| sum += step * step);
        count += 1;
    }
    sum / f64::from(count.max(1))
}

impl CostField for Network<'_> {
    fn domain(&self) -> &impl Domain {
        &self.eikonal
    }

    fn clear(&mut self, vertex: u32) {
        self.eikonal.clear(vertex);
    }

    fn start(&mut self, vertex: u32) {
        self.eikonal.pin(vertex);
    }

    fn advance(&mut self, front: &mut Front<'_>, means: Means<'_>, budget: usize) -> bool {
        let mut potential =
            ColourPotential::<false, _> { samples: self.features, means, floor: self.floor };
        let level = Vectors::Baseline.level();
        dispatch!(level, simd => front.advance(simd, &self.eikonal, &mut potential, budget))
    }
}
