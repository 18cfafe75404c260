//! The two ends of the network: from pixels to 2x2 cells, and from cells to pairs of pixels.
//!
//! A cell's channels are its four lightnesses, its mean a and b, the four contrasts to the right,
//! the four downward, and two zeros.

use super::network::{Block, MIDDLE};
use crate::image::Planes;
use core::array::from_fn;
use fearless_simd::{prelude::*, u16x32};

/// The chroma of grey.
const NEUTRAL: u8 = 128;
/// Fractional bits of a contrast when a gain multiplies it.
const GAIN_BITS: u32 = 7;

/// Cells are described in runs of this many.
const RUN: usize = 32;

/// The pixels under a run of cells, and those to their right and below, as `[row][channel][x]`.
type Patch = [[[u8; 2 * RUN + 1]; 3]; 3];

/// A run of cells as eight lines, each with two channels of every cell. A line of lightnesses or of
/// contrasts is then a row of pixels.
type Lines = [[u8; 2 * RUN]; 8];

const FIRST_CONTRAST_LINE: usize = 3;

/// Turns lines into cells, by three perfect shuffles.
#[inline(always)]
fn to_cells<S: Simd>(simd: S, lines: Lines) -> [Block; RUN] {
    let mut vectors = load(simd, lines);
    for _ in 0..3 {
        let before = vectors;
        for index in 0..4 {
            let (first, second) = (before[index], before[index + 4]);
            (vectors[2 * index], vectors[2 * index + 1]) =
                (first.zip_low(second), first.zip_high(second));
        }
    }
    bytemuck::cast(store(vectors))
}

/// The inverse of [`to_cells`], for up to a run of cells.
#[inline(always)]
fn to_lines<S: Simd>(simd: S, cells: &[Block]) -> Lines {
    let run = cells
        .first_chunk::<RUN>()
        .copied()
        .unwrap_or_else(|| from_fn(|x| cells.get(x).copied().unwrap_or_default()));
    let mut vectors = load(simd, bytemuck::cast(run));
    for _ in 0..3 {
        let before = vectors;
        for index in 0..4 {
            let (first, second) = (before[2 * index], before[2 * index + 1]);
            (vectors[index], vectors[index + 4]) =
                (first.unzip_low(second), first.unzip_high(second));
        }
    }
    store(vectors)
}

#[inline(always)]
fn load<S: Simd>(simd: S, lines: Lines) -> [u16x32<S>; 8] {
    let mut vectors = [u16x32::splat(simd, 0); 8];
    for (vector, line) in vectors.iter_mut().zip(&bytemuck::cast::<_, [[u16; RUN]; 8]>(lines)) {
        *vector = u16x32::from_slice(simd, line);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd>(vectors: [u16x32<S>; 8]) -> Lines {
    let mut lines = [[0_u16; RUN]; 8];
    for (vector, line) in vectors.iter().zip(&mut lines) {
        vector.store_slice(line);
    }
    bytemuck::cast(lines)
}

/// The first planes, which are taken for colour or, if there are too few, for grey.
pub(crate) fn planes_seen(features: &Planes<'_>) -> usize {
    if features.channels < 3 { 1 } else { 3 }
}

/// Describes cells from `[x, y]` rightward. The outermost pixels repeat beyond the image.
#[inline(always)]
pub(super) fn describe<S: Simd>(
    simd: S,
    features: &Planes<'_>,
    [x, y]: [i32; 2],
    output: &mut [Block],
) {
    let mut patch: Patch = [[[NEUTRAL; _]; _]; _];
    for (index, run) in output.chunks_mut(RUN).enumerate() {
        gather(features, [2 * (x + (index * RUN) as i32), 2 * y], &mut patch);
        let lines = [
            from_fn(|x| patch[0][0][x]),
            from_fn(|x| patch[1][0][x]),
            chroma(&patch),
            contrasts(&patch, 0, [1, 0]),
            contrasts(&patch, 1, [1, 0]),
            contrasts(&patch, 0, [0, 1]),
            contrasts(&patch, 1, [0, 1]),
            [0; _],
        ];
        run.copy_from_slice(&to_cells(simd, lines)[..run.len()]);
    }
}

/// The mean a and b of each cell.
#[inline(always)]
fn chroma([upper, lower, _]: &Patch) -> [u8; 2 * RUN] {
    let mut means = [[0; 2]; RUN];
    for (x, means) in means.iter_mut().enumerate() {
        for (mean, channel) in means.iter_mut().zip(1..) {
            let pair = |row: &[u8]| u16::from(row[2 * x]) + u16::from(row[2 * x + 1]);
            *mean = ((pair(&upper[channel]) + pair(&lower[channel])) >> 2) as u8;
        }
    }
    bytemuck::cast(means)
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
fn contrasts(patch: &Patch, row: usize, [right, down]: [usize; 2]) -> [u8; 2 * RUN] {
    let mut distances = [0_i16; 2 * RUN];
    for (here, there) in patch[row].iter().zip(&patch[row + down]) {
        for (x, distance) in distances.iter_mut().enumerate() {
            *distance += i16::from(here[x].abs_diff(there[x + right]));
        }
    }
    let mut contrasts = [0; 2 * RUN];
    for (contrast, distance) in contrasts.iter_mut().zip(distances) {
        *contrast = (6 * distance).min(2 * distance + 32).min((distance >> 1) + 80).min(255) as u8;
    }
    contrasts
}

/// Writes one or two rows of edges, from column `left` on, for a row of cells.
///
/// The `head` holds eight offsets and eight gains, and a pair's step on the `curve` is its offset
/// plus its gain times its contrast.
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
        let (start, count) = (left + index * 2 * RUN, 2 * head.len());
        let (head, cells) = (to_lines(simd, head), to_lines(simd, cells));
        // The output has right and down for the upper row, then for the lower.
        for (row, line) in rows.chunks_mut(width).zip([0, 2, 1, 3]) {
            let mut steps = [0; 2 * RUN];
            for (x, step) in steps.iter_mut().enumerate() {
                let gain = i16::from(head[4 + line][x]) - i16::from(MIDDLE);
                let slope = (gain * i16::from(cells[FIRST_CONTRAST_LINE + line][x])) >> GAIN_BITS;
                *step = (i16::from(head[line][x]) + slope).clamp(0, 255) as u8;
            }
            for (edge, &step) in row[start..].iter_mut().zip(&steps[..count]) {
                *edge = curve[usize::from(step)];
            }
        }
    }
}
