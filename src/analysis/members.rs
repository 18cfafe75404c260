//! The pixels of each region as CSR arrays.

use super::LabelMap;
use super::scan::runs;
use crate::error::{Result, fit_output};
use crate::simd::Vectors;
use core::ops::Range;
use fearless_simd::{Simd, dispatch};

/// Lists the pixels of each region, and returns how many are not masked.
///
/// Region `r` gets `pixels[offsets[r]..offsets[r + 1]]`: rising indices into the label map.
pub fn members(map: &LabelMap<'_>, offsets: &mut [u32], pixels: &mut [u32]) -> Result<usize> {
    map.check()?;
    let offsets = fit_output(offsets, map.count + 1)?;
    let pixels = fit_output(pixels, map.valid_pixels())?;
    group_by_region(map, offsets, pixels, |row, run, pixels| {
        let first = (row * map.shape.width + run.start) as u32;
        pixels.iter_mut().zip(0..).for_each(|(pixel, step)| *pixel = first + step);
    });
    Ok(pixels.len())
}

/// Sorts an item for each pixel by region. `fill` makes those of a run in a row.
pub(super) fn group_by_region<T>(
    map: &LabelMap<'_>,
    offsets: &mut [u32],
    items: &mut [T],
    fill: impl FnMut(usize, Range<usize>, &mut [T]),
) {
    offsets.fill(0);
    dispatch!(Vectors::Best.level(), simd => advance(simd, map, offsets, |_, _, _| {}));
    start_cursors(offsets);
    let mut fill = fill;
    dispatch!(Vectors::Best.level(), simd => advance(simd, map, offsets, |row, run, first| {
        let items = &mut items[first..first + run.len()];
        fill(row, run, items)
    }));
}

/// Moves each region's cursor past each of its runs, and tells `visit` where it stood.
#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    map: &LabelMap<'_>,
    offsets: &mut [u32],
    mut visit: impl FnMut(usize, Range<usize>, usize),
) {
    for row in 0..map.shape.rows() {
        for (run, label) in runs(simd, map.row(row)) {
            if label >= 0 {
                let first = offsets[label as usize + 1];
                offsets[label as usize + 1] += run.len() as u32;
                visit(row, run, first as usize);
            }
        }
    }
}

/// Turns sizes into where each list starts. With region `r` kept at `r + 1`, moving each cursor to
/// the end of its list leaves CSR offsets.
pub(super) fn start_cursors(sizes: &mut [u32]) {
    let mut total = 0;
    for size in sizes {
        (*size, total) = (total, total + *size);
    }
}
