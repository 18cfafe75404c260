//! The boundary probabilities that guide the methods, as a call of its own.

use super::problem::EDGES_ARE_BUILT;
use super::{Options, Preparation, Problem};
use crate::boundary::write_probabilities;
use crate::error::{Result, Status, fit_output};
use crate::image::Image;
use crate::workspace::Arena;

/// What an edge map has a probability for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
#[non_exhaustive]
pub enum EdgeLayout {
    /// Each pixel: the greatest probability of a boundary between it and a neighbour.
    #[default]
    Pixels = 0,
    /// Each pixel and then each of its 2 or 3 axes: the probability of a boundary before the next pixel.
    Pairs = 1,
}

fn problem(image: &Image<'_>, options: &Options<'_>) -> Result<Problem> {
    let problem = Problem::without_regions(image, options)?;
    Status::NotBuilt.unless(EDGES_ARE_BUILT)?;
    Ok(problem.with_edges(options.boundaries.source(image)?))
}

/// The bytes of workspace that [`edge_map`] needs.
pub fn edge_map_workspace_size(image: &Image<'_>, options: &Options<'_>) -> Result<usize> {
    Preparation::size(image, &problem(image, options)?, 0)
}

/// Writes the dense map of boundary probabilities, from 0 to 1, that guides the methods. Of the
/// options, only `boundaries`, `min_island_area` and `execution` count. The pairs can be given back
/// as a pair map.
pub fn edge_map(
    image: &Image<'_>,
    options: &Options<'_>,
    workspace: &mut [u8],
    layout: EdgeLayout,
    probabilities: &mut [f32],
) -> Result<()> {
    let problem = problem(image, options)?;
    let mut arena = Arena::checked(workspace, Preparation::size(image, &problem, 0)?)?;
    let channels = if layout == EdgeLayout::Pairs { image.shape.axes() } else { 1 };
    let probabilities = fit_output(probabilities, image.shape.pixels() * channels)?;
    let (job, _) =
        Preparation::new_in(&mut arena, image, &problem, 0).run(image, options, &mut [])?;
    job.raster.edges.iter().for_each(|edges| write_probabilities(edges, channels, probabilities));
    Ok(())
}
