//! What it costs a path to step from a cell to its neighbour.
//!
//! The cost is the square of their contrast, above a floor, so a path would rather take many small
//! steps than cross one edge. It levels off toward the top of a byte, which keeps strong edges in
//! order.

use crate::error::Result;
use crate::floats::round_to_byte;
use crate::image::Raster;
use crate::parallel::Runner;
use crate::simd::{Lanes, WIDEST, load_clipped, store_clipped};
use crate::workspace::PerWorker;
use fearless_simd::{dispatch, prelude::*};

/// Costs are stored one higher than they are. This stands for no step at all.
pub(super) const WALL: u8 = 0;
/// The squared contrast at which the cost has risen halfway. Fitted.
const HALFWAY: f32 = 3000.0;
/// Each level of an edge raises the contrast by this share of itself, and by so many levels. Fitted.
const EDGE_FACTOR: f32 = 0.005;
const EDGE_TOLL: f32 = 0.5;
/// Rows are handed to workers in bands of about this many cells.
const BAND_CELLS: usize = 1 << 17;

#[derive(Clone, Copy)]
pub(crate) struct StepCosts {
    /// Added to every squared contrast. It charges for a path's length, and so makes regions compact.
    pub floor: f32,
    /// The factor on the squared contrast.
    pub gain: f32,
    /// The length of a step along each axis.
    pub lengths: [f32; 3],
}

impl StepCosts {
    /// Prices the step from each cell to the next along an axis.
    pub(super) fn fill(
        &self,
        cells: &Raster<'_>,
        axis: usize,
        costs: &mut [u8],
        runner: &Runner<'_>,
    ) -> Result<()> {
        let width = cells.shape().width;
        let rows = BAND_CELLS.div_ceil(width);
        let bands = costs.chunks_mut(rows * width).enumerate();
        runner.for_each(bands, &mut PerWorker::none(), |(band, costs), _| {
            dispatch!(runner.level, simd => for row in 0..costs.len() / width {
                self.fill_row(simd, cells, [band * rows + row, axis], &mut costs[row * width..]);
            });
            Ok(())
        })
    }

    /// May spoil the `costs` of the rows after this one.
    #[inline(always)]
    fn fill_row<S: Simd>(
        &self,
        simd: S,
        cells: &Raster<'_>,
        [row, axis]: [usize; 2],
        costs: &mut [u8],
    ) {
        let (shape, lanes) = (cells.shape(), Lanes::<S>::LEN);
        if [0, row % shape.height, row / shape.height][axis] + 1 == shape.sides()[axis] {
            return costs[..shape.width].fill(WALL);
        }
        let (mut contrasts, mut bytes) = ([0; WIDEST], [0; WIDEST]);
        for x in (0..shape.width).step_by(lanes) {
            cells.features.contrasts(simd, [x, row], axis).store(&mut contrasts);
            let mut edges = Lanes::<S>::splat(simd, 0);
            if let Some(planes) = cells.edges.filter(|_| cfg!(feature = "accurate")) {
                let first = (row * planes.channels + axis) * shape.width;
                edges = load_clipped(simd, &planes.bytes[first + x..]);
            }
            for ((cost, &contrast), &edge) in bytes.iter_mut().zip(&contrasts).zip(edges.as_slice())
            {
                let (contrast, edge) = (f32::from(contrast), f32::from(edge));
                let contrast = contrast + edge * (EDGE_FACTOR * contrast + EDGE_TOLL);
                let square = (self.floor + self.gain * contrast * contrast) * self.lengths[axis];
                *cost = round_to_byte(2.0 + 253.0 * square / (square + HALFWAY));
            }
            let mut found = Lanes::<S>::from_slice(simd, &bytes[..lanes]);
            if let Some(mask) = cells.mask() {
                let mask = &mask[row * shape.width + x..];
                let both =
                    load_clipped(simd, mask).min(load_clipped(simd, &mask[shape.steps()[axis]..]));
                found = both.simd_eq(0).select(Lanes::<S>::splat(simd, WALL), found);
            }
            store_clipped::<S>(found, &mut costs[x..]);
        }
        if axis == 0 {
            costs[shape.width - 1] = WALL;
        }
    }
}
