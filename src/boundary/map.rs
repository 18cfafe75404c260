//! Boundary probabilities from a caller's edge map.

use crate::error::{Result, Status};
use crate::floats::roots_to_bytes;
use crate::image::{Affine, Line, PlanesMut, Sample, View};
use crate::parallel::Runner;
use crate::simd::BLOCK;
use crate::workspace::PerWorker;
use fearless_simd::{dispatch, prelude::*};

/// Reads a map with a channel for each axis, or with one, where a pair gets its pixels' mean.
/// Pairs that leave the mask get 0.
pub(super) fn read(
    view: &View<'_>,
    channels: usize,
    mask: Option<&[u8]>,
    edges: &mut PlanesMut<'_>,
    runner: &Runner<'_>,
) -> Result<()> {
    let shape = edges.shape;
    runner.for_each(edges.bands(), &mut PerWorker::none(), |band, _| {
        for (row, edges) in band {
            for (axis, bytes) in edges.chunks_mut(shape.width).enumerate() {
                bytes.fill(0);
                let near = [0, row % shape.height, row / shape.height];
                let mut far = near;
                far[axis] += 1;
                if far[axis] == shape.sides()[axis] {
                    continue;
                }
                let pairs = shape.width - far[0];
                let line = |at: [usize; 3], channel| {
                    let shifted = View { origin: view.offset([at[0], 0, 0], 0), ..*view };
                    Line::new(&shifted, pairs, [at[1], at[2]], channel)
                };
                let lines = if channels == 1 { [line(near, 0), line(far, 0)] } else { [line(near, axis); 2] };
                let masks = mask.map(|mask| [near, far].map(|at| &mask[shape.index(at)..]));
                dispatch!(runner.level, simd => read_row(simd, lines, view.sample, masks, &mut bytes[..pairs]))?;
            }
        }
        Ok(())
    })
}

#[inline(always)]
fn read_row<S: Simd>(
    simd: S,
    lines: [Line<'_>; 2],
    sample: Sample,
    masks: Option<[&[u8]; 2]>,
    bytes: &mut [u8],
) -> Result<()> {
    let certain =
        if sample.is_float() { 1.0 } else { f64::from((1_u32 << (8 * sample.size())) - 1) };
    let (mut blocks, mut all_numbers) = ([[0.0; BLOCK]; 2], true);
    for (block, bytes) in bytes.chunks_mut(BLOCK).enumerate() {
        for (line, values) in lines.iter().zip(&mut blocks) {
            line.read(
                simd,
                block * BLOCK,
                Affine::stretching([0.0, certain], 65_025.0 / 2.0),
                &mut values[..bytes.len()],
            );
        }
        let [sums, others] = &mut blocks;
        for (x, (sum, other)) in (block * BLOCK..).zip(sums[..bytes.len()].iter_mut().zip(others)) {
            let valid = masks.is_none_or(|[near, far]| near[x] & far[x] != 0);
            *sum = if valid { *sum + *other } else { 0.0 };
            all_numbers &= !sum.is_nan();
        }
        roots_to_bytes(simd, sums, bytes);
    }
    Status::NotFinite.unless(all_numbers)
}
