//! The settings of `ergc`.

use crate::error::{Result, Status};

/// The most iterations that `ergc` can be asked for.
pub const MAX_ERGC_ITERATIONS: usize = 1000;

/// What it costs a region to grow onto a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
#[non_exhaustive]
pub enum ErgcPotential {
    /// The squared distance from the pixel's colour to the region's mean so far (equation 3).
    Colour = 0,
    /// The length of the gradient: the paper's baseline GrB, which leaks across contours.
    Gradient = 1,
    /// The probability of a boundary, so that regions meet on contours whatever colours they hold.
    Edges = 2,
    /// `Edges` from markers, and otherwise `Colour`.
    #[default]
    Default = 3,
}

/// A pixel that a region grows from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Seed {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
    /// The slice; 0 in a 2-D image.
    pub z: i32,
    /// The region, from 0 and below the count. Seeds that share a label share a mean colour.
    pub label: i32,
}

/// Where regions start. With the caller's seeds, the count only bounds their labels, no seed is
/// added or moved, and a call returns one more than the highest label.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Seeds<'a> {
    /// Evenly spread (section 2.3).
    #[default]
    Grid,
    /// Distinct valid pixels, with at least one in each piece of the mask.
    Points(&'a [Seed]),
    /// Likewise, as a dense map: a label on each seed, and a negative number elsewhere. An error
    /// gives a seed's index in this map.
    Markers(&'a [i32]),
}

/// The settings that only the `Ergc` method takes. The default is the whole method of section 2.7.
#[derive(Clone, Copy, Debug)]
pub struct ErgcOptions<'a> {
    /// What it costs a region to grow.
    pub potential: ErgcPotential,
    /// Where regions start.
    pub seeds: Seeds<'a>,
    /// Whether each seed of the grid steps to the least variance next to it (section 2.3).
    pub perturb_seeds: bool,
    /// Whether a tenth of the seeds are held back, for the greatest distances (section 2.5).
    pub add_seeds: bool,
    /// Whether weak regions move while the sum of the distances falls (section 2.6).
    pub move_seeds: bool,
    /// How often to grow again from each region's most typical pixel (section 4.4). The paper's
    /// ERGC(i) takes 10. It must be 0 with the caller's seeds.
    pub iterations: usize,
}

impl Default for ErgcOptions<'_> {
    fn default() -> Self {
        Self { add_seeds: true, move_seeds: true, ..Self::single_pass() }
    }
}

impl<'a> ErgcOptions<'a> {
    /// One march from a grid of seeds, without refinement.
    pub const fn single_pass() -> Self {
        Self::seeded(Seeds::Grid)
    }

    /// One march from these seeds.
    pub const fn seeded(seeds: Seeds<'a>) -> Self {
        Self {
            potential: ErgcPotential::Default,
            seeds,
            perturb_seeds: true,
            add_seeds: false,
            move_seeds: false,
            iterations: 0,
        }
    }

    /// With the potential that the default comes to.
    pub(super) fn resolved(self) -> Self {
        let potential = match (self.potential, self.seeds) {
            (ErgcPotential::Default, Seeds::Markers(_)) => ErgcPotential::Edges,
            (ErgcPotential::Default, _) => ErgcPotential::Colour,
            (named, _) => named,
        };
        Self { potential, ..self }
    }

    pub(super) fn is_seeded(&self) -> bool {
        !matches!(self.seeds, Seeds::Grid)
    }

    pub(super) fn refines(&self) -> bool {
        !self.is_seeded() && (self.add_seeds || self.move_seeds)
    }

    pub(super) fn check(&self) -> Result<()> {
        let most = if self.is_seeded() { 0 } else { MAX_ERGC_ITERATIONS };
        Status::Option.unless(self.iterations <= most)
    }
}
