//! The C ABI: pointers and integers in, the Rust API out, and no logic of its own.
//!
//! The comments here become `include/superpix.h`, the reference manual, whose preamble states
//! the contract that makes these functions safe to call.

#![allow(non_camel_case_types, clippy::missing_safety_doc, clippy::undocumented_unsafe_blocks)]

mod analysis;
mod buffers;
mod callbacks;
mod chunks;
mod cuts;
mod edge_map;
mod ergc;
mod graph;
mod hierarchy;
mod image;
mod label_map;
mod metrics;
mod objects;
mod options;
mod packed;
#[cfg(all(feature = "panic-handler", not(any(feature = "std", test))))]
mod panic;
mod segment;
mod status;
mod versioned;
mod video;

pub use self::{analysis::*, callbacks::*, cuts::*, ergc::*, graph::*, hierarchy::*, metrics::*};
pub use self::{chunks::*, objects::*, packed::*};
pub use self::{edge_map::*, image::*, label_map::*, options::*, segment::*, status::*, video::*};
