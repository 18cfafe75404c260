//! A graph, and what a caller asks of its clustering.

use crate::error::{Result, Status};
use crate::limits::{MAX_CHANNELS, MAX_REGIONS, MOST_PIXELS_HERE};
use crate::parallel::Progress;

/// A graph in compressed sparse rows. An edge counts in both directions, with the greatest weight
/// that it is listed with. Loops and edges of weight 0 do not count.
#[derive(Clone, Copy, Debug)]
pub struct Graph<'a> {
    /// Where each vertex's neighbours start, and last their number; rising from 0.
    pub offsets: &'a [u32],
    /// The neighbours of each vertex in turn, in any order.
    pub neighbours: &'a [u32],
    /// An affinity for each of the `neighbours`, finite and not negative. Without them, all are 1.
    pub weights: Option<&'a [f32]>,
    /// The `channels` finite values of each vertex in turn.
    pub features: &'a [f32],
    /// The features of one vertex; 0 if there are none.
    pub channels: usize,
}

/// All of a graph that the size of a workspace depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GraphSize {
    /// At most as many as an image may have pixels.
    pub vertices: usize,
    /// The length of the `neighbours`, with the same limit.
    pub edges: usize,
    /// The features of one vertex.
    pub channels: usize,
}

impl<'a> Graph<'a> {
    /// A graph without weights or features.
    pub const fn new(offsets: &'a [u32], neighbours: &'a [u32]) -> Self {
        Self { offsets, neighbours, weights: None, features: &[], channels: 0 }
    }

    /// Its numbers of vertices, edges and channels.
    pub const fn size(&self) -> GraphSize {
        let vertices = self.offsets.len().saturating_sub(1);
        GraphSize { vertices, edges: self.neighbours.len(), channels: self.channels }
    }

    pub(super) fn check(&self) -> Result<()> {
        let GraphSize { vertices, edges, channels } = self.size();
        Status::Length.unless(self.weights.is_none_or(|weights| weights.len() == edges))?;
        Status::Length.unless(vertices.checked_mul(channels) == Some(self.features.len()))?;
        let ends = (self.offsets.first(), self.offsets.last());
        Status::Graph
            .unless(ends == (Some(&0), Some(&(edges as u32))) && self.offsets.is_sorted())?;
        Status::Graph.unless(self.neighbours.iter().all(|&other| (other as usize) < vertices))?;
        let is_affinity = |weight: &f32| (0.0..=f32::MAX).contains(weight);
        Status::Graph.unless(self.weights.unwrap_or_default().iter().all(is_affinity))?;
        Status::NotFinite.unless(self.features.iter().all(|value| value.is_finite()))
    }

    /// The ends and the weight of each listed edge that counts.
    pub(super) fn edges(&self) -> impl Iterator<Item = ([usize; 2], f32)> {
        let rows = self.offsets.windows(2).enumerate();
        let listed =
            rows.flat_map(|(vertex, row)| (row[0]..row[1]).map(move |at| (vertex, at as usize)));
        let weight = |at: usize| self.weights.map_or(1.0, |weights| weights[at]);
        listed
            .map(move |(vertex, at)| ([vertex, self.neighbours[at] as usize], weight(at)))
            .filter(|&([a, b], weight)| a != b && weight > 0.0)
    }
}

impl GraphSize {
    pub(crate) fn check(self) -> Result<()> {
        Status::TooLarge.unless(
            self.vertices.max(self.edges) <= MOST_PIXELS_HERE && self.channels <= MAX_CHANNELS,
        )
    }
}

/// The p of equation 1: how the slopes from a vertex down to its neighbours add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
pub enum Norm {
    /// Only the steepest counts, so distances are the lengths of shortest paths.
    Infinity = 0,
    /// Their sum, which favours vertices with many links to what has been reached.
    One = 1,
    /// Their Euclidean length, as on an image.
    #[default]
    Two = 2,
}

/// A vertex that a cluster grows from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct VertexSeed {
    /// Its index.
    pub vertex: u32,
    /// The cluster, from 0 and below the count. Seeds that share a label share their mean features.
    pub label: i32,
    /// Its distance: the initial value of equation 1, usually 0. A greater one starts it later.
    pub distance: f32,
}

/// The settings of a clustering. Only the count has no default.
#[derive(Clone, Copy)]
pub struct ClusterOptions<'a> {
    /// The number of clusters. With fewer vertices, each becomes one.
    pub count: usize,
    /// How the slopes at a vertex add up.
    pub norm: Norm,
    /// What every step costs on top of the features, as a multiple of their mean squared difference
    /// across an edge: from 0, which follows the features alone, to 1e6, which ignores them.
    pub step_cost: f32,
    /// Whether a tenth of the seeds are held back, for the greatest distances.
    pub add_seeds: bool,
    /// Whether weak clusters move while the sum of the distances falls.
    pub move_seeds: bool,
    /// Distinct vertices to grow from, with at least one in each component. The count then only
    /// bounds their labels, and no seed is added or moved.
    pub seeds: Option<&'a [VertexSeed]>,
    /// Polled as the clusters grow.
    pub progress: Option<Progress<'a>>,
}

impl ClusterOptions<'_> {
    /// `count` clusters, by the whole method.
    pub fn new(count: usize) -> Self {
        Self {
            count,
            norm: Norm::default(),
            step_cost: 0.1,
            add_seeds: true,
            move_seeds: true,
            seeds: None,
            progress: None,
        }
    }

    /// The labels to make room for.
    pub(super) fn regions(&self, size: GraphSize) -> usize {
        if self.seeds.is_some() { self.count } else { self.count.min(size.vertices) }
    }

    pub(super) fn check(&self, size: GraphSize) -> Result<()> {
        Status::Count.unless(self.count > 0)?;
        Status::TooLarge.unless(self.regions(size) <= MAX_REGIONS)?;
        Status::Option.unless((0.0..=1e6).contains(&self.step_cost))
    }
}
