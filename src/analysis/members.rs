//! The pixels of each region as CSR arrays.

use super::LabelMap;
use crate::error::{Result, fit_output};
use crate::regions::scan::runs;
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
    let level = Vectors::Best.level();
    offsets.fill(0);
    dispatch!(level, simd => advance(simd, map, offsets, |_, _| {}));
    start_cursors(offsets);
    dispatch!(level, simd => advance(simd, map, offsets, |run, first| {
        let list = &mut pixels[first..first + run.len()];
        list.iter_mut().zip(0..).for_each(|(pixel, step)| *pixel = run.start as u32 + step);
    }));
    Ok(pixels.len())
}

/// Moves each region's cursor past each of its runs, and tells `visit` the run and where the cursor
/// stood. Runs go on from row to row.
#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    map: &LabelMap<'_>,
    offsets: &mut [u32],
    mut visit: impl FnMut(Range<usize>, usize),
) {
    for (run, label) in runs(simd, map.labels) {
        if label >= 0 {
            let first = offsets[label as usize + 1];
            offsets[label as usize + 1] += run.len() as u32;
            visit(run, first as usize);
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
