//! What the capacities at each node are multiplied by: the balance over the width, section 3.2.
//!
//! Two terminals part the contour in two. The width at a node is the sum of its distances to the
//! two parts, so that every cut across the segment costs about its mean Psi.

use super::contour::Contour;
use super::grid::Grid;
use super::steps::EAST;
use super::terminals::{LANES, Lanes, Pair, Part};
use bytemuck::cast_slice_mut;
use fearless_simd::{f32x8, f32x16, prelude::*};

/// The distances of a node to either part of the contour, for each pair.
pub(super) type Distances = [Lanes; 2];
type Both = [f32; 2 * LANES];

/// Finds the chamfer distances to both parts at once, in two passes.
#[inline(always)]
pub(super) fn measure<S: Simd>(
    simd: S,
    grid: &Grid<'_>,
    contour: &Contour<'_>,
    pairs: [Pair; LANES],
    field: &mut [Distances],
) {
    field.as_flattened_mut().as_flattened_mut().fill(f32::INFINITY);
    let parts = [Part::new(simd, pairs, 0), Part::new(simd, pairs, 1)];
    for (place, node) in contour.nodes().enumerate() {
        for (part, distances) in parts.iter().zip(&mut field[node]) {
            part.clear(place, distances);
        }
    }
    let field: &mut [Both] = cast_slice_mut(field);
    let (stride, rows) = (grid.stride, grid.nodes / grid.stride);
    for row in 1..rows - 1 {
        let (before, own) = field[(row - 1) * stride..][..2 * stride].split_at_mut(stride);
        spread_row(simd, grid, own[1..stride - 1].iter_mut().zip(before.windows(3)));
    }
    for row in (1..rows - 1).rev() {
        let (own, before) = field[row * stride..][..2 * stride].split_at_mut(stride);
        spread_row(simd, grid, own[1..stride - 1].iter_mut().zip(before.windows(3)).rev());
    }
}

/// Each node comes with its three neighbours in the row before.
#[inline(always)]
fn spread_row<'f, S: Simd>(
    simd: S,
    grid: &Grid<'_>,
    nodes: impl Iterator<Item = (&'f mut Both, &'f [Both])>,
) {
    let mut last = f32x16::splat(simd, f32::INFINITY);
    for (own, before) in nodes {
        let (left, middle, right) = (&before[0], &before[1], &before[2]);
        let slanted = f32x16::simd_from(simd, *left).min(*right) + grid.step_lengths[EAST + 1];
        let straight = f32x16::simd_from(simd, *middle) + grid.sides[1];
        last = slanted.min(straight).min(*own).min(last + grid.sides[0]);
        *own = last.into();
    }
}

/// Replaces the first distances of each node with its weights, and the second with infinity.
/// Unless they were `measured`, every node has the same width.
#[inline(always)]
pub(super) fn weigh<S: Simd>(
    simd: S,
    grid: &Grid<'_>,
    contour: &Contour<'_>,
    pairs: [Pair; LANES],
    (balance, measured): (f32, bool),
    field: &mut [Distances],
) {
    let ends = [0, 1].map(|end| pairs.map(|pair| grid.point(contour.node(pair[end]))));
    let [ax, ay, bx, by] =
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(end, axis)| ends[end].map(|point| point[axis]));
    let (ax, ay) = (f32x8::simd_from(simd, ax), f32x8::simd_from(simd, ay));
    let (bx, by) = (f32x8::simd_from(simd, bx), f32x8::simd_from(simd, by));
    for (row, nodes) in field.chunks_mut(grid.stride).enumerate() {
        let y = row as f32 * grid.sides[1];
        let (a_rise, b_rise) = ((ay - y) * (ay - y), (by - y) * (by - y));
        for (column, node) in nodes.iter_mut().enumerate() {
            let x = column as i32 as f32 * grid.sides[0];
            let a = (ax - x) * (ax - x) + a_rise;
            let b = (bx - x) * (bx - x) + b_rise;
            // From -1 at one terminal to 1 at the other.
            let lean = (a - b) / (a + b + 1.0);
            let width = match measured {
                // The parts may touch, and the frame has no distances.
                true => (f32x8::simd_from(simd, node[0]) + f32x8::simd_from(simd, node[1]))
                    .max(1.0)
                    .min(f32::MAX),
                false => f32x8::splat(simd, grid.scale),
            };
            let squared = lean * lean;
            let weights = (squared * squared * balance + 1.0) * grid.scale / width;
            *node = [weights.into(), [f32::INFINITY; LANES]];
        }
    }
}
