//! The boundary probabilities that guide the methods, as a call of its own.

use super::{Options, Preparation, Problem};
use crate::boundary::write_chances;
use crate::error::{Result, fit_output};
use crate::image::Image;
use crate::workspace::Arena;

/// What an edge map has a probability for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
pub enum EdgeLayout {
    /// Each pixel: the greatest chance of a boundary between it and a neighbour.
    #[default]
    Pixels = 0,
    /// Each pixel and then each of its 2 or 3 axes: the chance of a boundary before the next pixel.
    Pairs = 1,
}

/// The bytes of workspace that [`edge_map`] needs.
pub fn edge_map_workspace_size(image: &Image<'_>, options: &Options<'_>) -> Result<usize> {
    Preparation::size(image, &Problem::edges_only(image, options)?, 0)
}

/// Writes the dense map of boundary probabilities, from 0 to 1, that guides the methods. Of the
/// options, only `boundaries`, `min_island_area` and `execution` count. The pairs can be given back
/// as a pair map.
pub fn edge_map(
    image: &Image<'_>,
    options: &Options<'_>,
    workspace: &mut [u8],
    layout: EdgeLayout,
    chances: &mut [f32],
) -> Result<()> {
    let problem = Problem::edges_only(image, options)?;
    let mut arena = Arena::checked(workspace, Preparation::size(image, &problem, 0)?)?;
    let channels = if layout == EdgeLayout::Pairs { image.shape.axes() } else { 1 };
    let chances = fit_output(chances, image.shape.pixels() * channels)?;
    let (job, _) =
        Preparation::carve(&mut arena, image, &problem, 0).run(image, options, &mut [])?;
    job.raster.edges.iter().for_each(|edges| write_chances(edges, channels, chances));
    Ok(())
}
