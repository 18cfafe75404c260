//! An edge map from local contrast: two pixels at a distance d in their features get the
//! probability d^2 / (d^2 + c^2). It is one pass, in blocks that the compiler vectorises.

use crate::error::Result;
use crate::floats::roots_to_bytes;
use crate::image::{Planes, PlanesMut};
use crate::parallel::Runner;
use crate::simd::BLOCK;
use crate::workspace::PerWorker;
use fearless_simd::{dispatch, prelude::*};

/// The distance, in feature levels, at which a boundary is as likely as not.
const EVEN_ODDS: f32 = 80.0;

/// Raises the edges along some `axes` to those of the channels from the `first` on, if there are any.
pub(super) fn add(
    features: &Planes<'_>,
    first: usize,
    axes: [bool; 3],
    edges: &mut PlanesMut<'_>,
    runner: &Runner<'_>,
) -> Result<()> {
    if first >= features.channels || axes == [false; 3] {
        return Ok(());
    }
    let shape = features.shape;
    let even = EVEN_ODDS * EVEN_ODDS * (features.channels.max(4) as f32 / 4.0);
    runner.for_each(edges.bands(), &mut PerWorker::none(), |band, _| {
        for (row, edges) in band {
            for (axis, bytes) in edges.chunks_mut(shape.width).enumerate() {
                let (pairs, shift, next_row) = match axis {
                    _ if !axes[axis] => continue,
                    0 => (shape.width - 1, 1, row),
                    1 if (row + 1) % shape.height != 0 => (shape.width, 0, row + 1),
                    2 if row + shape.height < shape.rows() => (shape.width, 0, row + shape.height),
                    _ => continue,
                };
                dispatch!(runner.level, simd => raise_row(simd, features, first, [(row, 0), (next_row, shift)], even, &mut bytes[..pairs]));
            }
        }
        Ok(())
    })
}

/// Compares two rows, each from a first pixel on.
#[inline(always)]
fn raise_row<S: Simd>(
    simd: S,
    features: &Planes<'_>,
    first: usize,
    [near, far]: [(usize, usize); 2],
    even: f32,
    bytes: &mut [u8],
) {
    for (block, bytes) in bytes.chunks_mut(BLOCK).enumerate() {
        let mut squares = [0_i32; BLOCK];
        for channel in first..features.channels {
            let [near, far] =
                [near, far].map(|(row, x)| &features.row(row, channel)[x + block * BLOCK..]);
            for (sum, (&a, &b)) in squares.iter_mut().zip(near.iter().zip(far)) {
                *sum += (i32::from(a) - i32::from(b)).pow(2);
            }
        }
        let mut odds = [0.0; BLOCK];
        for (odds, &sum) in odds.iter_mut().zip(&squares[..bytes.len()]) {
            *odds = 65_025.0 * sum as f32 / (sum as f32 + even);
        }
        let mut own = [0; BLOCK];
        roots_to_bytes(simd, &mut odds, &mut own[..bytes.len()]);
        bytes.iter_mut().zip(own).for_each(|(edge, own)| *edge = own.max(*edge));
    }
}
