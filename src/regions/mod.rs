//! The stages that work on label maps: means, borders, merging, pieces and relaxation.

mod borders;
mod forest;
mod graph;
mod lineage;
mod means;
mod mend;
mod merge;
pub(crate) mod pair_table;
mod pieces;
mod relax;
pub(crate) mod scan;

pub(crate) use borders::{Border, BorderScan};
pub(crate) use forest::Forest;
pub(crate) use graph::RegionGraph;
pub(crate) use means::{Means, quads, squared_length};
pub(crate) use mend::Mender;
pub(crate) use merge::MergeCost;
pub(crate) use pieces::{Pieces, clean_mask};
pub(crate) use relax::{Relaxation, Smoothness};

/// Adds to any label but -1.
#[inline(always)]
pub(crate) fn shifted(label: i32, by: i32) -> i32 {
    (label + by) | (label >> 31)
}
