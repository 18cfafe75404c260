//! The stages that work on label maps: growth from seeds, the region graph and its merge,
//! relaxation and connectivity.

mod balance;
mod borders;
mod connectivity;
mod flood;
mod forest;
mod graph;
mod head_start;
mod links;
mod means;
mod objects;
pub(crate) mod pair_table;
mod pieces;
mod policy;
mod relax;
pub(crate) mod scan;
mod seeds;
mod voronoi;

pub(crate) use balance::{AreaBounds, Balance};
pub(crate) use borders::{Border, BorderScan};
pub(crate) use connectivity::Connectivity;
pub(crate) use forest::Forest;
pub(crate) use graph::RegionGraph;
pub(crate) use head_start::HeadStart;
pub(crate) use means::{Means, quads, round_means, squared_length};
pub(crate) use objects::{ObjectOdds, Texture};
pub(crate) use pieces::{Pieces, clean_mask};
pub(crate) use policy::{EvenAreas, MergePolicy, Neighbours};
pub(crate) use relax::{Relaxation, Smoothness};
pub(crate) use seeds::Sites;
pub(crate) use voronoi::{StepCosts, Voronoi};

/// Adds to any label but -1.
#[inline(always)]
pub(crate) fn shifted(label: i32, by: i32) -> i32 {
    (label + by) | (label >> 31)
}
