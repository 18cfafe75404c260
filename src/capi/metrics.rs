//! The measures of quality in C.

use super::buffers::Buffers;
use super::label_map::{read_values, sizing, with_map};
use super::{spx_label_map, spx_view};
use crate::analysis::LabelMap;
use crate::metrics::{self, Agreement, Regularity};
use crate::{Result, Status};
use core::ffi::c_void;

/// Reads the map, and stores what `measure` makes of them in `*result`.
unsafe fn score<T>(
    map: *const spx_label_map,
    workspace: *mut c_void,
    workspace_size: usize,
    result: *mut T,
    amount: *mut usize,
    measure: impl FnOnce(&LabelMap<'_>, &mut [u8], &mut Buffers) -> Result<T>,
) -> Status {
    unsafe {
        with_map(map, amount, |map, buffers| {
            let result = &mut buffers.output(result, 1)?[0];
            *result = measure(map, buffers.output(workspace.cast(), workspace_size)?, buffers)?;
            Ok(0)
        })
    }
}

/// Sets `*bytes` to the workspace that `spx_agreement` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_agreement_workspace_size(
    map: *const spx_label_map,
    truth: *const spx_label_map,
    bytes: *mut usize,
) -> Status {
    unsafe {
        sizing(map, bytes, |map| {
            let truth = spx_label_map::read(truth, &mut Buffers::sizing())?;
            metrics::agreement_workspace_size(map, &truth)
        })
    }
}

/// Compares regions with a ground truth of the same shape: boundary recall within `tolerance`
/// pixels (usually 2), the undersegmentation errors and the achievable accuracy.
///
/// `amount` may be null. It gets 0, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_agreement(
    map: *const spx_label_map,
    truth: *const spx_label_map,
    tolerance: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    result: *mut Agreement,
    amount: *mut usize,
) -> Status {
    unsafe {
        score(map, workspace, workspace_size, result, amount, |map, workspace, buffers| {
            let truth = spx_label_map::read(truth, buffers)?;
            metrics::agreement(map, &truth, tolerance, workspace)
        })
    }
}

/// Sets `*bytes` to the workspace that `spx_regularity` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_regularity_workspace_size(
    map: *const spx_label_map,
    bytes: *mut usize,
) -> Status {
    unsafe { sizing(map, bytes, metrics::regularity_workspace_size) }
}

/// Measures the compactness, the contour density and the areas of regions.
///
/// `amount` may be null. It gets 0, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_regularity(
    map: *const spx_label_map,
    workspace: *mut c_void,
    workspace_size: usize,
    result: *mut Regularity,
    amount: *mut usize,
) -> Status {
    unsafe {
        score(map, workspace, workspace_size, result, amount, |map, workspace, _| {
            metrics::regularity(map, workspace)
        })
    }
}

/// Sets `*bytes` to the workspace that `spx_explained_variation` needs for values of so many
/// channels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_explained_variation_workspace_size(
    map: *const spx_label_map,
    channels: usize,
    bytes: *mut usize,
) -> Status {
    unsafe { sizing(map, bytes, |map| metrics::explained_variation_workspace_size(map, channels)) }
}

/// Sets `*result` to the variance of a picture with each region at its mean, over that of the
/// picture; 1 if it is flat. `values` has the map's shape, and `channels` that count as they
/// are stored.
///
/// `amount` may be null. It gets 0, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_explained_variation(
    map: *const spx_label_map,
    values: *const spx_view,
    channels: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    result: *mut f64,
    amount: *mut usize,
) -> Status {
    unsafe {
        score(map, workspace, workspace_size, result, amount, |map, workspace, buffers| {
            let values = read_values(values, channels, map.shape, buffers)?;
            metrics::explained_variation(map, values.ok_or(Status::NullPointer)?, workspace)
        })
    }
}
