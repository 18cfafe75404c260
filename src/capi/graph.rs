//! The clustering of graphs in C.

use super::buffers::{Buffers, enumerator};
use super::callbacks::{Callback, spx_progress};
use super::status::{report, report_required, status_of};
use super::versioned::Versioned;
use crate::graph::{self, ClusterOptions, Graph, GraphSize, VertexSeed};
use crate::{Result, Status};
use core::ffi::c_void;
use core::ptr;

/// A graph in compressed sparse rows. An edge counts in both directions, with the greatest weight
/// that it is listed with. Loops and edges of weight 0 do not count.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_graph {
    /// The number of vertices.
    pub vertices: usize,
    /// The number of `neighbours`.
    pub edges: usize,
    /// The features of one vertex; 0 if there are none.
    pub channels: usize,
    /// `vertices + 1` elements, rising from 0 to `edges`: where each vertex's neighbours start.
    pub offsets: *const u32,
    /// The neighbours of each vertex in turn, in any order.
    pub neighbours: *const u32,
    /// An affinity for each of the `neighbours`, finite and not negative. If null, all are 1.
    pub weights: *const f32,
    /// The `channels` finite values of each vertex in turn.
    pub features: *const f32,
}

/// The settings of a clustering. Set it up with `spx_cluster_options_init`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_cluster_options {
    /// The size of this struct, as the caller compiled it.
    pub size: usize,
    /// The number of clusters. With fewer vertices, each becomes one.
    pub count: usize,
    /// An `spx_norm`. The default is `SPX_NORM_TWO`.
    pub norm: i32,
    /// What every step costs on top of the features, as a multiple of their mean squared difference
    /// across an edge: from 0, which follows the features alone, to 1e6. The default is 0.1.
    pub step_cost: f32,
    /// Unless 0, a tenth of the seeds are held back, for the greatest distances.
    pub add_seeds: i32,
    /// Unless 0, weak clusters move while the sum of the distances falls.
    pub move_seeds: i32,
    /// Null, or distinct vertices to grow from, with at least one in each component. `count` then
    /// only bounds their labels, and no seed is added or moved.
    pub seeds: *const VertexSeed,
    /// The number of `seeds`.
    pub seed_count: usize,
    /// Null, or polled on the calling thread as the clusters grow.
    pub progress: spx_progress,
    /// Passed to `progress`.
    pub progress_user: *mut c_void,
}

/// Sets the defaults for `count` clusters. `size` is `sizeof(spx_cluster_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_cluster_options_init(
    options: *mut spx_cluster_options,
    size: usize,
    count: usize,
) -> Status {
    let defaults = spx_cluster_options { count, ..spx_cluster_options::defaults() };
    status_of(|| unsafe { defaults.store(options, size) })
}

unsafe impl Versioned for spx_cluster_options {
    const LEAST_SIZE: usize = core::mem::offset_of!(Self, progress_user) + size_of::<usize>();

    fn defaults() -> Self {
        let defaults = ClusterOptions::new(0);
        Self {
            size: size_of::<Self>(),
            count: defaults.count,
            norm: defaults.norm as i32,
            step_cost: defaults.step_cost,
            add_seeds: defaults.add_seeds.into(),
            move_seeds: defaults.move_seeds.into(),
            seeds: ptr::null(),
            seed_count: 0,
            progress: None,
            progress_user: ptr::null_mut(),
        }
    }
}

impl spx_cluster_options {
    /// All but the progress callback.
    unsafe fn read<'a>(&self, buffers: &mut Buffers) -> Result<ClusterOptions<'a>> {
        let seeds = (!self.seeds.is_null() || self.seed_count > 0)
            .then(|| unsafe { buffers.data(self.seeds, self.seed_count) });
        Ok(ClusterOptions {
            count: self.count,
            norm: enumerator(self.norm, Status::Option)?,
            step_cost: self.step_cost,
            add_seeds: self.add_seeds != 0,
            move_seeds: self.move_seeds != 0,
            seeds: seeds.transpose()?,
            progress: None,
        })
    }
}

impl spx_graph {
    unsafe fn read<'a>(
        graph: *const Self,
        buffers: &mut Buffers,
    ) -> Result<(Graph<'a>, GraphSize)> {
        let given = unsafe { Buffers::new().input(graph, 1) }?[0];
        let Self { vertices, edges, channels, .. } = given;
        let size = GraphSize { vertices, edges, channels };
        size.check()?;
        let weights =
            (!given.weights.is_null()).then(|| unsafe { buffers.data(given.weights, edges) });
        let graph = Graph {
            offsets: unsafe { buffers.data(given.offsets, vertices + 1) }?,
            neighbours: unsafe { buffers.data(given.neighbours, edges) }?,
            weights: weights.transpose()?,
            features: unsafe { buffers.data(given.features, vertices.saturating_mul(channels)) }?,
            channels,
        };
        Ok((graph, size))
    }
}

/// Sets `*bytes` to the workspace that `spx_cluster` needs. No array of the graph is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_cluster_workspace_size(
    graph: *const spx_graph,
    options: *const spx_cluster_options,
    bytes: *mut usize,
) -> Status {
    let buffers = &mut Buffers::sizing();
    unsafe {
        report_required(bytes, || {
            let (_, size) = spx_graph::read(graph, buffers)?;
            graph::cluster_workspace_size(size, &spx_cluster_options::load(options)?.read(buffers)?)
        })
    }
}

/// Clusters the vertices of a graph by eikonal-based region growing.
///
/// `labels` has room for `label_capacity` elements, at least one for each vertex, and gets its
/// cluster, from 0. `distances` is null, or likewise gets its geodesic distance. From a count, each
/// cluster is connected, so a graph in more components is refused.
///
/// `count` may be null. It gets the number of clusters (with seeds, one more than their highest
/// label), or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_cluster(
    graph: *const spx_graph,
    options: *const spx_cluster_options,
    workspace: *mut c_void,
    workspace_size: usize,
    labels: *mut i32,
    label_capacity: usize,
    distances: *mut f32,
    distance_capacity: usize,
    count: *mut usize,
) -> Status {
    let buffers = &mut Buffers::new();
    unsafe {
        report(count, || {
            let given = spx_cluster_options::load(options)?;
            let listener = Callback(given.progress, given.progress_user);
            let progress = |done| listener.goes_on(done);
            graph::cluster(
                &spx_graph::read(graph, buffers)?.0,
                &ClusterOptions { progress: Some(&progress), ..given.read(buffers)? },
                buffers.output(workspace.cast(), workspace_size)?,
                buffers.output(labels, label_capacity)?,
                buffers.optional(distances, distance_capacity)?,
            )
        })
    }
}
