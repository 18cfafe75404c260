//! The settings of the `cuts` method.

use crate::error::{Result, Status};

const MOST_PAIRS: u32 = 64;
const HEAVIEST_COLOUR: f32 = 100.0;

/// The settings that only the `Cuts` method takes. The paper's other two ideas are set by
/// `Options::boundaries` and `Options::compactness`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CutsOptions {
    /// The pairs of terminals that compete for each split, from 1 to 64. The first is the
    /// farthest pair. They are tried eight at a time, and eight is the default.
    pub terminal_pairs: u32,
    /// Seeds the generator that draws the other pairs.
    pub random_seed: u32,
    /// The weight of the colour term, from 0, which turns it off, to 100. The default is 1.
    pub colour_weight: f32,
    /// Whether capacities are divided by the width of the segment, as they are by default.
    pub normalise_width: bool,
}

impl Default for CutsOptions {
    fn default() -> Self {
        Self { terminal_pairs: 8, random_seed: 0, colour_weight: 1.0, normalise_width: true }
    }
}

impl CutsOptions {
    pub(super) fn check(&self) -> Result<()> {
        Status::Option.unless((1..=MOST_PAIRS).contains(&self.terminal_pairs))?;
        Status::Option.unless((0.0..=HEAVIEST_COLOUR).contains(&self.colour_weight))
    }
}
