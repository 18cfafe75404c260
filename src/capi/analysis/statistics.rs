//! The statistics of regions in C.

use crate::Status;
use crate::analysis::{self, Region, Statistics};
use crate::capi::label_map::{read_values, sizing, spx_label_map, with_map};
use crate::capi::spx_view;
use core::ffi::c_void;

/// Sets `*bytes` to the workspace for `spx_statistics` with values of so many channels, or with 0
/// for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_statistics_workspace_size(
    map: *const spx_label_map,
    channels: usize,
    bytes: *mut usize,
) -> Status {
    unsafe { sizing(map, bytes, |map| analysis::statistics_workspace_size(map, channels)) }
}

/// Measures each region, and the values on it.
///
/// `values` is null, or has `channels` samples for each pixel of the map, which are taken as they
/// are. Those that are not masked must be finite, and so must their squares. To leave
/// out missing values, take the labels from `spx_mask_nodata` or `spx_mask_missing_depth`.
///
/// Any output may be null. `regions` has room for `region_capacity` elements, at least the map's
/// count. `means` and `variances` each have room for `value_capacity`, at least `count * channels`,
/// and get the channels of one region after another; 0 for an empty region. A variance is the mean
/// squared distance from the mean.
///
/// `count` may be null. It gets the map's count, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_statistics(
    map: *const spx_label_map,
    values: *const spx_view,
    channels: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    regions: *mut Region,
    region_capacity: usize,
    means: *mut f64,
    variances: *mut f64,
    value_capacity: usize,
    count: *mut usize,
) -> Status {
    let none = core::ptr::null_mut();
    unsafe {
        spx_statistics_with(
            map,
            values,
            channels,
            workspace,
            workspace_size,
            regions,
            region_capacity,
            means,
            variances,
            none,
            none,
            value_capacity,
            count,
        )
    }
}

/// As `spx_statistics`, and with the least and the greatest value of each channel in each region.
/// `minima` and `maxima` are laid out as `means`, each with room for `value_capacity`, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_statistics_with(
    map: *const spx_label_map,
    values: *const spx_view,
    channels: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    regions: *mut Region,
    region_capacity: usize,
    means: *mut f64,
    variances: *mut f64,
    minima: *mut f64,
    maxima: *mut f64,
    value_capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let values = read_values(values, channels, map.shape, buffers)?;
            let outputs = Statistics {
                regions: buffers.optional(regions, region_capacity)?,
                means: buffers.optional(means, value_capacity)?,
                variances: buffers.optional(variances, value_capacity)?,
                minima: buffers.optional(minima, value_capacity)?,
                maxima: buffers.optional(maxima, value_capacity)?,
            };
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            analysis::statistics(map, values, workspace, outputs).map(|()| map.count)
        })
    }
}
