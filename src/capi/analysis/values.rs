//! A value or a class for each region in C.

use crate::capi::buffers::Buffers;
use crate::capi::label_map::{sizing, spx_label_map, with_map};
use crate::{Status, analysis};
use core::ffi::c_void;

/// Sets each pixel of the dense `painted` to its region's value. Masked pixels are left as they are.
///
/// A value is any `value_size` bytes, such as 3 for RGB. `values` has `values_size` bytes, exactly
/// one value for each region. `painted` has room for `painted_capacity` bytes.
///
/// `count` may be null. It gets the map's count, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_paint(
    map: *const spx_label_map,
    values: *const c_void,
    values_size: usize,
    value_size: usize,
    painted: *mut c_void,
    painted_capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let values = buffers.input(values.cast::<u8>(), values_size)?;
            let painted = buffers.output(painted.cast(), painted_capacity)?;
            analysis::paint(map, values, value_size, painted).map(|()| map.count)
        })
    }
}

/// Sets `*bytes` to the workspace for `spx_majority` and `spx_snap`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_majority_workspace_size(
    map: *const spx_label_map,
    classes: *const spx_label_map,
    bytes: *mut usize,
) -> Status {
    unsafe {
        sizing(map, bytes, |map| {
            analysis::majority_workspace_size(
                map,
                &spx_label_map::read(classes, &mut Buffers::sizing())?,
            )
        })
    }
}

/// Finds the commonest class in each region, and the lowest of those that tie.
///
/// `classes` covers the same picture at any resolution; each pixel takes the class under its
/// centre. Class -1 casts no vote, and a region without votes gets -1. `winners` has room for
/// `capacity` elements, at least the map's count.
///
/// `count` may be null. It gets the map's count, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_majority(
    map: *const spx_label_map,
    classes: *const spx_label_map,
    workspace: *mut c_void,
    workspace_size: usize,
    winners: *mut i32,
    capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let classes = spx_label_map::read(classes, buffers)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            let winners = buffers.output(winners, capacity)?;
            analysis::majority(map, &classes, workspace, winners).map(|()| map.count)
        })
    }
}

/// As `spx_majority`, but sets each pixel of the dense `snapped` to its region's class, and to -1
/// where masked. `capacity` is at least the number of pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_snap(
    map: *const spx_label_map,
    classes: *const spx_label_map,
    workspace: *mut c_void,
    workspace_size: usize,
    snapped: *mut i32,
    capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let classes = spx_label_map::read(classes, buffers)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            let snapped = buffers.output(snapped, capacity)?;
            analysis::snap(map, &classes, workspace, snapped).map(|()| map.count)
        })
    }
}
