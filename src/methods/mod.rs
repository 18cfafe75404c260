//! The four methods, objects, video and the edge map. Each is a recipe over the shared stages.

mod accurate;
mod chosen;
mod coverage;
mod cuts;
mod dispatch;
mod edge_map;
mod ergc;
mod fast;
mod object_levels;
mod objects;
mod options;
mod pipeline;
mod prepare;
mod problem;
mod recipe;
mod resegment;
mod segment;
mod sizes;
mod upper_levels;
pub mod video;

pub use cuts::CutsOptions;
pub use edge_map::{EdgeLayout, edge_map, edge_map_workspace_size};
pub use ergc::{ErgcOptions, ErgcPotential, MAX_ERGC_ITERATIONS, Seed, Seeds};
#[cfg(feature = "alloc")]
pub use objects::objects;
pub use objects::{DEFAULT_MOST_OBJECTS, objects_into, objects_workspace_size};
pub use options::{Merging, Method, Options, Outputs};
pub use resegment::{resegment, resegment_workspace_size};
#[cfg(feature = "alloc")]
pub use segment::segment;
pub use segment::{most_regions, segment_into, workspace_size};

use prepare::{Job, Preparation};
use problem::Problem;
use recipe::Recipe;
