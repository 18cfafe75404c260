//! The arithmetic on one row of one block of channels.

use super::dot;
use super::network::{Block, Filter, MIDDLE};
use fearless_simd::{i8x64, i32x16, prelude::*, u8x16, u16x32};

/// The most outputs that a convolution computes at once. It rounds its work up to whole groups.
pub(super) const MAX_GROUP: usize = 12;

/// The three rows that a convolution reads, from the column left of its first output.
pub(super) struct Window<'a> {
    pub rows: [&'a [Block]; 3],
    /// The distance between blocks of channels within a row.
    pub pitch: usize,
    pub stride: usize,
}

/// Fills `count` of `output`, and may spoil the rest of the last group.
#[inline(always)]
pub(super) fn convolve<S: Simd>(
    simd: S,
    window: &Window<'_>,
    filter: &Filter,
    output: &mut [Block],
    count: usize,
) {
    // A group's sums should just fit in the registers, of which NEON has twice as many as SSE.
    let room = if cfg!(target_arch = "aarch64") { 2 } else { 1 } * S::i32s::LEN;
    let run = match (room, window.stride) {
        (16.., 1) => convolve_groups::<S, MAX_GROUP, 1>,
        (16.., _) => convolve_groups::<S, MAX_GROUP, 2>,
        (8.., 1) => convolve_groups::<S, 4, 1>,
        (8.., _) => convolve_groups::<S, 4, 2>,
        (_, 1) => convolve_groups::<S, 2, 1>,
        (_, _) => convolve_groups::<S, 2, 2>,
    };
    run(simd, window, filter, output, count);
}

fn convolve_groups<S: Simd, const GROUP: usize, const STRIDE: usize>(
    simd: S,
    window: &Window<'_>,
    filter: &Filter,
    output: &mut [Block],
    count: usize,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let groups = output[..count.next_multiple_of(GROUP)].as_chunks_mut::<GROUP>().0;
            for (index, group) in groups.iter_mut().enumerate() {
                let sums = sum_group::<S, GROUP, STRIDE>(simd, window, filter, index * GROUP);
                for (two, sums) in group.chunks_exact_mut(2).zip(sums.chunks_exact(2)) {
                    let first = sums[0] >> filter.shift;
                    let second = sums[1] >> filter.shift;
                    let values: u16x32<S> =
                        simd.saturating_narrow_i32x16(first, second).max(0).bitcast();
                    let (first, second) = simd.split_u16x32(values);
                    simd.saturating_narrow_u16x16(first, second)
                        .store_slice(two.as_flattened_mut());
                }
            }
        },
    );
}

/// The sums of a group of adjacent outputs.
#[inline(always)]
fn sum_group<S: Simd, const GROUP: usize, const STRIDE: usize>(
    simd: S,
    window: &Window<'_>,
    filter: &Filter,
    first: usize,
) -> [i32x16<S>; GROUP] {
    let mut sums = [i32x16::from_slice(simd, &filter.biases); GROUP];
    let blocks = filter.weights.len() / 3;
    for (index, row) in window.rows.iter().enumerate() {
        for (block, weights) in filter.weights[index * blocks..][..blocks].iter().enumerate() {
            let inputs = &row[block * window.pitch + first * STRIDE..][..(GROUP - 1) * STRIDE + 3];
            let quads = inputs.as_flattened().as_chunks::<4>().0.as_chunks::<4>().0;
            for (quad, columns) in weights.iter().enumerate() {
                for (column, weights) in columns.iter().enumerate() {
                    let weights = i8x64::from_slice(simd, weights);
                    for (position, sum) in sums.iter_mut().enumerate() {
                        *sum =
                            dot::add(simd, *sum, quads[position * STRIDE + column][quad], weights);
                    }
                }
            }
        }
    }
    sums
}

/// Adds `coarse`, enlarged twice, to `skip` and rectifies. With a `phase` of 1, the output starts
/// in the middle of the first coarse position.
#[inline(always)]
pub(super) fn merge<S: Simd>(
    simd: S,
    coarse: &[Block],
    phase: usize,
    skip: &[Block],
    output: &mut [Block],
) {
    for (x, (output, skip)) in output.iter_mut().zip(skip).enumerate() {
        let (coarse, middle) =
            (u8x16::from_slice(simd, &coarse[(x + phase) / 2]), u8x16::splat(simd, MIDDLE));
        let raised = simd.saturating_add_u8x16(
            u8x16::from_slice(simd, skip),
            simd.saturating_sub_u8x16(coarse, middle),
        );
        simd.saturating_sub_u8x16(raised, simd.saturating_sub_u8x16(middle, coarse))
            .store_slice(output);
    }
}
