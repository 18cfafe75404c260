//! The two ends of the network: from pixels to 2x2 cells, and from cells to pairs of pixels.
//!
//! A cell's channels are its four lightnesses, its mean a and b, the four contrasts to the right,
//! the four downward, and two zeros.

use super::network::Block;
use crate::image::Planes;
use core::array::from_fn;
use fearless_simd::{i16x8, i16x16, prelude::*};

const FIRST_CONTRAST: usize = 6;
/// The feature value that the network takes as zero, and the chroma of grey.
const NEUTRAL: u8 = 128;
/// Fractional bits of a contrast when a gain multiplies it.
const GAIN_BITS: u32 = 7;
/// From a logit to a step of the curve.
const CURVE_SHIFT: u32 = 3;
const CURVE_ZERO: i32 = 176;

/// Cells are described in runs of this many.
const RUN: usize = 32;

/// The pixels under a run of cells, and those to their right and below, as `[row][channel][x]`.
type Patch = [[[u8; 2 * RUN + 1]; 3]; 3];

/// The first planes, which are taken for colour or, if there are too few, for grey.
pub(crate) fn planes_seen(features: &Planes<'_>) -> usize {
    if features.channels < 3 { 1 } else { 3 }
}

/// Describes cells from `[x, y]` rightward. The outermost pixels repeat beyond the image.
#[inline(always)]
pub(super) fn describe(features: &Planes<'_>, [x, y]: [i32; 2], output: &mut [Block]) {
    let mut patch: Patch = [[[NEUTRAL; _]; _]; _];
    for (index, run) in output.chunks_mut(RUN).enumerate() {
        gather(features, [2 * (x + (index * RUN) as i32), 2 * y], &mut patch);
        let right = [contrasts(&patch, 0, [1, 0]), contrasts(&patch, 1, [1, 0])];
        let down = [contrasts(&patch, 0, [0, 1]), contrasts(&patch, 1, [0, 1])];
        for (x, cell) in run.iter_mut().enumerate() {
            let centred = |row: usize, channel: usize, column: usize| {
                i16::from(patch[row][channel][2 * x + column]) - i16::from(NEUTRAL)
            };
            let quarters = |channel| from_fn::<_, 4, _>(|at| centred(at / 2, channel, at % 2));
            cell[..4].copy_from_slice(&quarters(0));
            cell[4] = quarters(1).iter().sum::<i16>() >> 2;
            cell[5] = quarters(2).iter().sum::<i16>() >> 2;
            let pairs = cell[FIRST_CONTRAST..].as_chunks_mut().0;
            for (pair, row) in pairs.iter_mut().zip([&right[0], &right[1], &down[0], &down[1]]) {
                *pair = [row[2 * x], row[2 * x + 1]];
            }
            cell[FIRST_CONTRAST + 8..].fill(0);
        }
    }
}

#[inline(always)]
fn gather(features: &Planes<'_>, [left, top]: [i32; 2], patch: &mut Patch) {
    let nearest = |position: i32, side: usize| (position.max(0) as usize).min(side - 1);
    for (y, channels) in (top..).zip(patch) {
        for (channel, pixels) in channels.iter_mut().enumerate().take(planes_seen(features)) {
            let row = features.row(nearest(y, features.shape.height), channel);
            let rest = usize::try_from(left).ok().and_then(|left| row.get(left..));
            match rest.and_then(<[u8]>::first_chunk) {
                Some(inside) => *pixels = *inside,
                None => *pixels = from_fn(|x| row[nearest(left + x as i32, row.len())]),
            }
        }
    }
}

/// A concave function, from 0 to 255, of each pixel's colour distance to a neighbour.
#[inline(always)]
fn contrasts(patch: &Patch, row: usize, [right, down]: [usize; 2]) -> [i16; 2 * RUN] {
    let mut distances = [0; 2 * RUN];
    for (here, there) in patch[row].iter().zip(&patch[row + down]) {
        for (x, distance) in distances.iter_mut().enumerate() {
            *distance += i16::from(here[x].abs_diff(there[x + right]));
        }
    }
    for distance in &mut distances {
        *distance = (6 * *distance).min(2 * *distance + 32).min((*distance >> 1) + 80).min(255);
    }
    distances
}

/// Writes one or two rows of edges, from column `left` on, for a row of cells.
///
/// The `head` holds eight offsets and eight gains, and a pair's logit is its offset plus its gain
/// times its contrast.
#[inline(always)]
pub(super) fn emit<S: Simd>(
    simd: S,
    curve: &[u8; 256],
    head: &[Block],
    cells: &[Block],
    [left, width]: [usize; 2],
    rows: &mut [u8],
) {
    for (index, (head, cells)) in head.chunks(RUN).zip(cells.chunks(RUN)).enumerate() {
        // In the order of the output: right and down for the upper row, then for the lower.
        let mut edges = [[0; 2 * RUN]; 4];
        for (x, (head, cell)) in head.iter().zip(cells).enumerate() {
            let (offsets, gains) = simd.split_i16x16(i16x16::from_slice(simd, head));
            let contrasts = i16x8::from_slice(simd, &cell[FIRST_CONTRAST..][..8]);
            let steps: [i32; 8] = from_fn(|pair| {
                let slope = (i32::from(gains[pair]) * i32::from(contrasts[pair])) >> GAIN_BITS;
                (((i32::from(offsets[pair]) + slope) >> CURVE_SHIFT) + CURVE_ZERO).clamp(0, 255)
            });
            for (edges, pair) in edges.iter_mut().zip([0, 4, 2, 6]) {
                edges[2 * x] = curve[usize::from(steps[pair] as u8)];
                edges[2 * x + 1] = curve[usize::from(steps[pair + 1] as u8)];
            }
        }
        let start = left + index * 2 * RUN;
        let count = (2 * head.len()).min(width - start);
        for (row, edges) in rows.chunks_mut(width).zip(&edges) {
            row[start..][..count].copy_from_slice(&edges[..count]);
        }
    }
}
