//! Regions that a tile's march starts with, before any seed is placed.

use super::{Front, Samples};
use crate::image::Block;
use crate::regions::Means;

/// A tile that is loaded, but not yet seeded. Its arrays are laid out as a [`super::Grid`].
pub(crate) struct LoadedTile<'t, 'a> {
    pub block: Block,
    /// The cells in the mask.
    pub valid: usize,
    pub samples: &'t Samples<'a>,
    pub front: &'t mut Front<'a>,
    /// One for each region that the tile may have. All are empty.
    pub means: Means<'t>,
}

/// What a head start has taken, and what it leaves to the seeds.
pub(crate) struct Claim<'a> {
    pub regions: usize,
    /// The cells that are still open, and the seeds to spread over them.
    pub open: usize,
    pub seeds: usize,
    /// Cells that are labelled and closed, and that the march is to go on from.
    pub rim: &'a [u32],
}

impl Claim<'_> {
    pub fn nothing(tile: &LoadedTile<'_, '_>) -> Self {
        Self { regions: 0, open: tile.valid, seeds: tile.means.areas.len(), rim: &[] }
    }
}

pub(crate) trait HeadStart: Send {
    /// Gives away what the next tile needs, with so many cells and room for so many regions.
    fn split_off(&mut self, cells: usize, regions: usize) -> Self
    where
        Self: Sized;

    /// Labels and closes some of the tile's cells, and sets their regions' means.
    fn claim(&mut self, tile: LoadedTile<'_, '_>) -> Claim<'_>;
}

/// Leaves all to the seeds.
pub(crate) struct NoHeadStart;

impl HeadStart for NoHeadStart {
    fn split_off(&mut self, _cells: usize, _regions: usize) -> Self {
        Self
    }

    fn claim(&mut self, tile: LoadedTile<'_, '_>) -> Claim<'_> {
        Claim::nothing(&tile)
    }
}
