//! `superpix._native`: the safe Rust API on NumPy arrays.
//!
//! The Python modules beside this crate turn whatever people hold into arrays that the library
//! reads as they lie, and name the results. Here each call sizes its buffers, releases the GIL and
//! runs. `_native.pyi` has the signatures.

mod analysis;
mod arrays;
mod batch;
mod chunks;
mod errors;
mod graph;
mod hierarchy;
mod label_map;
mod metrics;
mod missing;
mod planes;
mod problem;
mod runs;
mod scalars;
mod segment;
mod threads;
mod watch;
mod workspace;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        analysis::{
            adjacency, boundary_mask, count_regions, majority, members, overlay, paint, polygons,
            pool, repair, snap, statistics,
        },
        batch::segment_batch,
        chunks::{merge_scales, resegment, survey},
        graph::cluster,
        hierarchy::{cut, cut_at, nested, spread, strength},
        metrics::{agreement, explained_variation, regularity},
        missing::{mask_missing_depth, mask_nodata},
        planes::planes,
        runs::{pack_runs, unpack_runs},
        segment::{edge_map, most_regions, objects, segment, segment_frame, workspace_size},
        watch::Stop,
    };

    #[pymodule_export]
    const DEFAULT_MOST_OBJECTS: usize = superpix::DEFAULT_MOST_OBJECTS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
