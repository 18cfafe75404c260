//! How alike pixels are.

use crate::image::Raster;

/// The least affinity of two pixels with no boundary between them.
pub(super) const ALIKE: u32 = 72;
/// The difference in features, summed over the channels, that halves an affinity.
const HALVING_DIFFERENCE: u32 = 16;

/// From 1 to 257, for a step from a pixel to its neighbour. It falls with the neighbour's
/// difference from the `model` pixel, and with the edge that the step crosses.
pub(super) fn affinity(raster: &Raster<'_>, model: usize, [from, to]: [usize; 2]) -> u32 {
    let shape = raster.shape();
    let edge = raster.edges.map_or(0, |edges| {
        let (first, step) = (from.min(to), from.abs_diff(to));
        let axis = shape.steps()[..edges.channels].iter().rposition(|&own| own == step);
        edges.at(first % shape.width, first / shape.width, axis.unwrap_or(0))
    });
    1 + (256 - u32::from(edge)) * HALVING_DIFFERENCE
        / (HALVING_DIFFERENCE + difference(raster, model, to))
}

/// One of the `pixels` that is like most of the others, by Boyer and Moore's majority vote.
pub(super) fn typical(raster: &Raster<'_>, pixels: impl Iterator<Item = usize>) -> usize {
    let vote = |(leader, lead): (usize, u32), pixel| match lead {
        0 => (pixel, 1),
        _ if difference(raster, leader, pixel) <= HALVING_DIFFERENCE => (leader, lead + 1),
        _ => (leader, lead - 1),
    };
    pixels.fold((0, 0), vote).0
}

fn difference(raster: &Raster<'_>, a: usize, b: usize) -> u32 {
    let (features, width) = (&raster.features, raster.shape().width);
    let [a, b] = [a, b].map(|pixel| {
        pixel + (pixel as u32 / width as u32) as usize * width * (features.channels - 1)
    });
    let at = |channel: usize| {
        features.bytes[a + channel * width].abs_diff(features.bytes[b + channel * width])
    };
    (0..features.channels).map(|channel| u32::from(at(channel))).sum()
}
