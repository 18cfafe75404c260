//! What one level of relaxation works on.

use crate::image::Raster;

/// The charge for each differing neighbour, in feature levels.
#[derive(Clone, Copy)]
pub(crate) struct Smoothness {
    /// Differences in colour are halved so many times, where the charges cannot grow any more.
    pub colour_shift: u32,
    /// Whether a pixel stays if colour has no preference, so that a flat area keeps small regions.
    pub holds_ties: bool,
    /// A pixel moves only if that gains more than this.
    pub margin: u8,
    /// For a neighbour along each axis.
    pub faces: [u8; 3],
    /// For a diagonal neighbour in the plane across each axis.
    pub diagonals: [u8; 3],
    /// With edges, the charge along each axis for each sixteenth of their range.
    pub by_edge: [[u8; 16]; 3],
}

/// One level of relaxation.
pub(crate) struct Relaxation<'a> {
    pub raster: Raster<'a>,
    /// Dense labels, each covering `factors` pixels of the raster. Pixels at -1 stay so.
    pub coarse: &'a [i32],
    pub factors: [usize; 3],
    pub regions: usize,
    /// The mean of label -1 and then of each region, in groups of four channels.
    pub palette: &'a [[u8; 4]],
    pub smoothness: Smoothness,
    pub sweeps: usize,
}
