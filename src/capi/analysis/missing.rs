//! The masking of missing values in C.

use crate::capi::label_map::{read_values, spx_label_map, with_map};
use crate::capi::spx_view;
use crate::{Shape, Status, analysis};

/// Copies the labels to the dense `masked`, with -1 where all `channels` of the `values` are
/// `nodata`, which may be NaN, or where any is NaN. With those labels and the same count, every call
/// on label maps leaves such pixels out.
///
/// `values` has `width` by `height` by `depth` cells. It covers the same picture at any resolution;
/// each pixel takes the values under its centre. `capacity` is at least the number of pixels.
///
/// `valid` may be null. It gets the number of pixels that are left, or the amount that comes with a
/// status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_mask_nodata(
    map: *const spx_label_map,
    values: *const spx_view,
    width: usize,
    height: usize,
    depth: usize,
    channels: usize,
    nodata: f64,
    masked: *mut i32,
    capacity: usize,
    valid: *mut usize,
) -> Status {
    unsafe {
        with_map(map, valid, |map, buffers| {
            let shape = Shape::volume(width, height, depth);
            shape.check()?;
            let values = read_values(values, channels, shape, buffers)?;
            let values = values.ok_or(Status::NullPointer)?;
            analysis::mask_nodata(map, values, shape, nodata, buffers.output(masked, capacity)?)
        })
    }
}

/// As `spx_mask_nodata`, for a depth map of the labels' shape. Zero, negative, NaN and infinite
/// readings are missing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_mask_missing_depth(
    map: *const spx_label_map,
    depth_map: *const spx_view,
    masked: *mut i32,
    capacity: usize,
    valid: *mut usize,
) -> Status {
    unsafe {
        with_map(map, valid, |map, buffers| {
            let depth =
                read_values(depth_map, 1, map.shape, buffers)?.ok_or(Status::NullPointer)?;
            analysis::mask_missing_depth(map, depth.view, buffers.output(masked, capacity)?)
        })
    }
}
