//! Carries regions from one frame of a video to the next, at the level of cells.
//!
//! Each region is matched into the new frame. Where it still fits, its cells start out labelled,
//! and new seeds fill only the rest. Where nothing has changed but noise, the cells keep their
//! old colours too, so that a still scene gets the same borders.

mod claim;
mod inherit;
mod memory;
mod motion;
mod predict;
mod tracker;

pub(crate) use memory::Memory;
pub(crate) use tracker::Tracker;
