//! Gives each cell that straddles a clean edge the colour of its nearer side.
//!
//! Such cells would otherwise form thin regions of a colour that no pixel has. Along each axis, a
//! cell is compared with two neighbours on either side. It straddles an edge if its colour lies
//! between those of the two next to it, and the nearer of them is part of a flat area. Where several
//! axes qualify, the steepest decides.
//!
//! It is one pass over the cells in vectors of bytes, with selects in place of branches.

use super::{Planes, PlanesMut, Raster};
use crate::error::Result;
use crate::parallel::Runner;
use crate::simd::{Flags, Lanes, abs_diff, load_clipped, store_clipped};
use crate::workspace::PerWorker;
use fearless_simd::{dispatch, prelude::*};

/// Half the least step across a cell that counts as an edge.
const LEAST_STEP: usize = 2;
/// An edge is clean if the cell lies between its neighbours, and the nearer side is flat, to
/// within the step halved so many times. In texture, sharpening loses detail.
const CALM_SHIFT: usize = 5;
/// Half the step beyond which more unevenness is allowed. A cell across so strong an edge is unlike
/// both sides, and its region would survive the merge.
const STRONG_STEP: u8 = 80;

pub(crate) fn sharpen(
    cells: &Raster<'_>,
    sharp: &mut PlanesMut<'_>,
    runner: &Runner<'_>,
) -> Result<()> {
    runner.for_each(sharp.bands(), &mut PerWorker::none(), |band, _| {
        for (row, sharp) in band {
            dispatch!(runner.level, simd => sharpen_row(simd, cells, row, sharp));
        }
        Ok(())
    })
}

#[inline(always)]
fn sharpen_row<S: Simd>(simd: S, cells: &Raster<'_>, row: usize, sharp: &mut [u8]) {
    let Planes { bytes, shape, channels } = cells.features;
    let width = shape.width;
    let position = [0, row % shape.height, row / shape.height];
    let first = row * channels * width;
    sharp.copy_from_slice(&bytes[first..first + sharp.len()]);
    // Cells near the rim are left as they are along that axis.
    let steps = [1, channels * width, channels * width * shape.height];
    let columns = 2.min(width)..width.saturating_sub(2).max(2.min(width));
    let rims = [0..columns.start, columns.end..width].map(|rim| (rim, false));
    let parts = rims.into_iter().chain([(columns, true)]);
    let vectors = parts.flat_map(|(part, is_inner)| {
        part.clone().step_by(Lanes::<S>::LEN).map(move |x| (x, part.end, is_inner))
    });
    for (x, end, is_inner_column) in vectors {
        let inner = |axis: usize| match axis {
            0 => is_inner_column,
            _ => (2..shape.sides()[axis].saturating_sub(2)).contains(&position[axis]),
        };
        let zero = Lanes::<S>::splat(simd, 0);
        let mut steepest = Lanes::<S>::splat(simd, LEAST_STEP as u8);
        let mut choices = [[Flags::<S>::splat(simd, false); 2]; 3];
        for axis in (0..shape.axes()).filter(|&axis| inner(axis)) {
            // The four steps along five cells, and the step across the middle one. They are
            // halved, so that the strongest edges do not saturate.
            let (mut along, mut across) = ([zero; 4], zero);
            for channel in 0..channels {
                let start = first + channel * width + x - 2 * steps[axis];
                let mut line = [zero; 5];
                for (index, cell) in line.iter_mut().enumerate() {
                    *cell = load_clipped(simd, &bytes[start + index * steps[axis]..]) >> 1;
                }
                for (index, step) in along.iter_mut().enumerate() {
                    *step = step.saturating_add(abs_diff::<S>(line[index], line[index + 1]));
                }
                across = across.saturating_add(abs_diff::<S>(line[1], line[3]));
            }
            if let Some(mask) = cells.mask() {
                let (at, step) = (row * width + x, shape.steps()[axis]);
                let both = load_clipped(simd, &mask[at - step..])
                    .min(load_clipped(simd, &mask[at + step..]));
                across = both.simd_eq(0).select(zero, across);
            }
            // Ties go to the later side. Relaxation takes a cell's first pixel first, and so frees
            // the one that is farthest from that side before it can be left behind as a hair.
            let nearer_before =
                along[1].saturating_add(Lanes::<S>::splat(simd, 1)).simd_lt(along[2]);
            let detour = along[1].saturating_add(along[2]).saturating_sub(across);
            let unevenness = nearer_before.select(along[0], along[3]).saturating_add(detour);
            let beyond_strong = across.saturating_sub(Lanes::<S>::splat(simd, STRONG_STEP));
            let allowed = (across >> CALM_SHIFT as u32) + (beyond_strong >> 1);
            let straddles = across.simd_gt(steepest) & unevenness.simd_le(allowed);
            steepest = straddles.select(across, steepest);
            choices[axis] = [straddles, nearer_before];
        }
        for (channel, sharp) in sharp.chunks_mut(width).enumerate() {
            let at = first + channel * width + x;
            let mut colour = load_clipped(simd, &bytes[at..]);
            for axis in (0..shape.axes()).filter(|&axis| inner(axis)) {
                let before = load_clipped(simd, &bytes[at - steps[axis]..]);
                let after = load_clipped(simd, &bytes[at + steps[axis]..]);
                let [straddles, nearer_before] = choices[axis];
                colour = straddles.select(nearer_before.select(before, after), colour);
            }
            store_clipped::<S>(colour, &mut sharp[x..end]);
        }
    }
}
