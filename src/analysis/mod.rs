//! Calls on any label map, from this library or another, in 2-D and 3-D.
//!
//! ```
//! use superpix::Shape;
//! use superpix::analysis::{self, LabelMap, Region, Statistics};
//!
//! let map = LabelMap::new(&[0, 0, 1, 0, -1, 1], Shape::image(3, 2))?;
//! let mut workspace = vec![0; analysis::statistics_workspace_size(&map, 0)?];
//! let mut regions = vec![Region::default(); map.count];
//! let outputs = Statistics { regions: Some(&mut regions), ..Statistics::default() };
//! analysis::statistics(&map, None, &mut workspace, outputs)?;
//! assert_eq!((regions[1].area, regions[1].centroid), (2, [2.0, 0.5, 0.0]));
//! # Ok::<(), superpix::Error>(())
//! ```
//!
//! Regions may be empty or in pieces. Nothing is allocated, and no output is written on failure.
//! [`mask_nodata`] and [`mask_missing_depth`] make a map on which calls leave out missing values.

mod adjacency;
mod columns;
mod eigen;
mod geometry;
pub(crate) mod inputs;
mod majority;
mod members;
mod missing;
mod outline;
mod paint;
mod planes;
mod polygons;
mod pool;
mod repair;
mod rings;
mod statistics;
mod votes;

pub use adjacency::{Adjacency, Contrast, adjacency, adjacency_workspace_size};
pub use geometry::Region;
pub use inputs::{LabelMap, Values, count_regions};
pub use majority::{majority, majority_workspace_size, snap};
pub use members::members;
pub use missing::{mask_missing_depth, mask_nodata};
pub use outline::{Canvas, Outline, boundary_mask, overlay, overlay_workspace_size};
pub use paint::{paint, paint_with};
pub use planes::{Intrinsics, Plane, planes, planes_workspace_size};
pub use polygons::{
    Point, PolygonSizes, Ring, polygon_max_sizes, polygon_sizes, polygons, polygons_workspace_size,
};
pub use pool::{Pooling, pool, pool_workspace_size};
pub use repair::{repair, repair_workspace_size};
pub(crate) use statistics::Totals;
pub use statistics::{Statistics, statistics, statistics_workspace_size};
pub(crate) use votes::Votes;
