//! The learned boundary model: a small U-shaped network in integer arithmetic.
//!
//! Each worker takes a band of the image and walks it in strips. Within a strip, rows stream
//! through the network, and each stage keeps only the rows that are still to be read. A strip
//! recomputes all the surroundings that it depends on, so the layout never shows in the output.
//!
//! `tools/train/integer.py` is the reference, and describes the weights file.

mod cells;
mod dot;
mod kernels;
mod network;
mod stream;
#[cfg(test)]
mod tests;
mod trained;

pub(super) use cells::planes_seen;
pub(super) use stream::Stream;
pub(super) use trained::PICTURES;

use crate::error::Result;
use crate::image::{Planes, PlanesMut, Shape};
use crate::parallel::Runner;
use crate::workspace::{Arena, PerWorker};
use network::Network;

/// Thinner bands would spend most of their time on their surroundings.
const MIN_BAND_ROWS: usize = 64;
/// Larger bands would be slow to notice a cancellation.
const MAX_BAND_PIXELS: usize = 1 << 21;

pub(crate) struct Scratch<'a>(PerWorker<'a>);

impl<'a> Scratch<'a> {
    pub fn new_in(arena: &mut Arena<'a>, network: &Network, shape: Shape, workers: usize) -> Self {
        let workers = workers.min(shape.height.div_ceil(MIN_BAND_ROWS));
        let size = Arena::measure(|arena| Stream::new_in(arena, network, shape));
        Self(arena.take_per_worker(workers, size))
    }
}

/// Fills the two channels of `edges` from 2-D `features`.
///
/// Each byte is 255 times the square root of the probability that a boundary separates the pixel from
/// its right neighbour, or in the second channel from its lower one. It is 0 without a neighbour.
pub(crate) fn predict(
    network: &Network,
    features: &Planes<'_>,
    edges: &mut PlanesMut<'_>,
    Scratch(mut scratch): Scratch<'_>,
    runner: &Runner<'_>,
) -> Result<()> {
    let (shape, level) = (features.shape, runner.level);
    let rows = band_rows(shape, scratch.workers);
    let bands = edges.bytes.chunks_mut(rows * 2 * shape.width).enumerate();
    runner.for_each(bands, &mut scratch, |(index, band), scratch| {
        Stream::new_in(&mut Arena::new(scratch), network, shape).predict_band(
            level,
            features,
            index * rows,
            band,
        );
        Ok(())
    })
}

/// An even height that gives each worker the same number of bands.
fn band_rows(shape: Shape, workers: usize) -> usize {
    let bands = shape.pixels().div_ceil(MAX_BAND_PIXELS).next_multiple_of(workers);
    shape.height.div_ceil(bands).max(MIN_BAND_ROWS).next_multiple_of(2)
}
