//! Whole regions from seeds, on a picture or a graph: a full march, and adding and moving seeds.
//!
//! The sections are those of the paper that [`crate::march`] names.

mod growth;
mod members;
mod refine;

pub(crate) use growth::{CostField, Growth, POLL, flood};
pub(crate) use refine::{Refinement, first_seeds};
