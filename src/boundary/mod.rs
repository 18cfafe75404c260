//! Boundary probabilities for each pair of neighbouring pixels.

#[cfg(feature = "model")]
pub(crate) mod model;
