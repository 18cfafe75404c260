//! The `accurate` method: the recipe of `fast`, with finer cells, more seeds and an edge map.
//!
//! The edge map steers the growth, prices the merges, and draws relaxing borders to itself.

use super::fast::Fast;
use super::pipeline::Preset;
use super::{Options, Problem};
use crate::boundary::Source;
use crate::error::Result;
use crate::image::Image;

pub(super) fn new(problem: Problem, image: &Image<'_>, options: &Options<'_>) -> Result<Fast> {
    Ok(match options.boundaries.source(image)? {
        // The stages weigh local contrast by themselves, and better than through an edge map.
        Source::Contrast => Fast { problem, preset: Preset::FINE },
        source => Fast { problem: problem.with_edges(source), preset: Preset::GUIDED },
    })
}
