//! Region growing by fast marching, with a potential that evolves as the regions grow.
//!
//! Buyssens, Gardin, Ruan and Elmoataz, "Eikonal-based region growing for efficient clustering",
//! Image and Vision Computing 32(12), 2014.

mod colour;
mod front;
mod grid;
mod queue;
mod samples;
pub(crate) mod seeds;

pub(crate) use colour::ColourPotential;
pub(crate) use front::{Domain, Front, Potential};
pub(crate) use grid::Grid;
pub(crate) use queue::Buckets;
pub(crate) use samples::Samples;
