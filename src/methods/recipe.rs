//! What every method provides.

use super::pipeline::Preset;
use super::{Job, Outputs, Problem};
use crate::error::Result;

/// A method with its options, checked for one description of an image.
pub(super) trait Recipe {
    fn problem(&self) -> &Problem;

    /// The scratch that [`Self::run`] needs, for any pixel values.
    fn scratch_size(&self) -> u64;

    /// Labels the pixels, and returns the number of regions.
    fn run(&self, job: &Job<'_>, scratch: &mut [u8], outputs: &mut Outputs<'_>) -> Result<usize>;

    fn gives_distances(&self) -> bool {
        false
    }

    /// Whether [`Self::run`] fills the merges.
    fn gives_merges(&self) -> bool {
        false
    }

    /// Whether regions far above the mean area are to be split afterward.
    fn caps_areas(&self, _job: &Job<'_>) -> bool {
        true
    }

    /// Whether the caller's seeds decide the regions, so that the count only bounds their labels.
    fn follows_seeds(&self) -> bool {
        false
    }

    /// Its settings of the coarse-to-fine stages, if it runs those. Video needs them.
    fn preset(&self) -> Option<Preset> {
        None
    }
}
