//! The stages that work on label maps: means, borders, merging, pieces and relaxation.

mod borders;
mod graph;
mod means;
mod mend;
mod merge;
pub(crate) mod pieces;
mod relax;

pub(crate) use borders::{Border, BorderTable};
pub(crate) use graph::RegionGraph;
pub(crate) use means::{Means, quads, squared_length, widen};
pub(crate) use mend::Mender;
pub(crate) use merge::MergeCost;
pub(crate) use relax::{Relaxation, Smoothness};
