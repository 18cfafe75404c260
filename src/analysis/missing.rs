//! Masks the pixels whose values are missing, so that every call on the map leaves them out.

use super::inputs::with_sample_type;
use super::{LabelMap, Values};
use crate::error::{Result, Status, fit_output};
use crate::image::{Element, Sample, Shape, View, is_reading};

/// Copies the labels to the dense `masked`, with -1 where all channels of the `values` are `nodata`,
/// which may be NaN, or where any is NaN. Returns the number of pixels that are left.
///
/// `values` has the `shape` given, and covers the same picture at any resolution; each pixel takes
/// the values under its centre.
pub fn mask_nodata(
    map: &LabelMap<'_>,
    values: Values<'_>,
    shape: Shape,
    nodata: f64,
    masked: &mut [i32],
) -> Result<usize> {
    let Values { view, channels } = values;
    shape.check()?;
    Status::Channels.unless(channels > 0)?;
    view.check(shape, channels)?;
    // A file states the value as a double, and stores the nearest sample.
    let nodata = if view.sample == Sample::F32 { f64::from(nodata as f32) } else { nodata };
    with_sample_type!(view.sample, T => mask_cells(map, shape, masked, |cell| {
        let samples = || (0..channels).map(|channel| sample::<T>(&view, cell, channel));
        samples().all(|value| value == nodata) || samples().any(f64::is_nan)
    }))
}

/// As [`mask_nodata`], for a depth map of the labels' shape. Zero, negative, NaN and infinite
/// readings are missing.
pub fn mask_missing_depth(
    map: &LabelMap<'_>,
    depth_map: View<'_>,
    masked: &mut [i32],
) -> Result<usize> {
    map.check_description()?;
    depth_map.check(map.shape, 1)?;
    with_sample_type!(depth_map.sample, T => mask_cells(map, map.shape, masked, |pixel| {
        !is_reading(sample::<T>(&depth_map, pixel, 0))
    }))
}

#[inline(always)]
fn sample<T: Element + Into<f64>>(view: &View<'_>, position: [usize; 3], channel: usize) -> f64 {
    view.read::<T>(view.offset(position, channel)).into()
}

/// Masks the pixels under each missing cell of a grid of this `shape`.
fn mask_cells(
    map: &LabelMap<'_>,
    shape: Shape,
    masked: &mut [i32],
    is_missing: impl Fn([usize; 3]) -> bool,
) -> Result<usize> {
    map.check()?;
    let masked = fit_output(masked, map.labels.len())?;
    let [width, height, depth] = map.shape.sides();
    let cell = |pixel: usize, pixels: usize, cells: usize| match pixels == cells {
        true => pixel,
        false => ((2 * pixel as u64 + 1) * cells as u64 / (2 * pixels as u64)) as usize,
    };
    for (row, masked) in masked.chunks_exact_mut(width).enumerate() {
        let y = cell(row % height, height, shape.height);
        let z = cell(row / height, depth, shape.depth);
        for (x, (masked, &label)) in masked.iter_mut().zip(map.row(row)).enumerate() {
            *masked = if is_missing([cell(x, width, shape.width), y, z]) { -1 } else { label };
        }
    }
    Ok(LabelMap { labels: masked, ..*map }.valid_pixels())
}
