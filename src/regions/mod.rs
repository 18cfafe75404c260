//! The stages that work on label maps: the region graph and its merge, relaxation and connectivity.

mod balance;
mod borders;
mod connectivity;
mod forest;
mod graph;
mod means;
mod objects;
pub(crate) mod pair_table;
mod pieces;
mod policy;
mod relax;
pub(crate) mod scan;

pub(crate) use balance::{AreaBounds, Balance};
pub(crate) use borders::{Border, BorderScan};
pub(crate) use connectivity::Connectivity;
pub(crate) use forest::Forest;
pub(crate) use graph::RegionGraph;
pub(crate) use means::{Means, SharedMeans, quads, round_means, squared_length};
pub(crate) use objects::{ObjectOdds, Texture};
pub(crate) use pieces::{Pieces, clean_mask};
pub(crate) use policy::{EvenAreas, MergePolicy, Neighbours};
pub(crate) use relax::{Relaxation, Smoothness};

/// Adds to any label but -1.
#[inline(always)]
pub(crate) fn shifted(label: i32, by: i32) -> i32 {
    (label + by) | (label >> 31)
}
