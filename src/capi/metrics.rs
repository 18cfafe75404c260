//! The measures of quality in C.

use super::analysis::{read_values, sizing, with_map};
use super::buffers::Buffers;
use super::{spx_label_map, spx_view};
use crate::analysis::LabelMap;
use crate::metrics::{self, Agreement, Regularity};
use crate::{Result, Status};
use core::ffi::c_void;

/// Reads the regions, and stores what `measure` makes of them in `*result`.
unsafe fn score<T>(
    regions: *const spx_label_map,
    (workspace, workspace_size): (*mut c_void, usize),
    (result, amount): (*mut T, *mut usize),
    measure: impl FnOnce(&LabelMap<'_>, &mut [u8], &mut Buffers) -> Result<T>,
) -> Status {
    unsafe {
        with_map(regions, amount, |regions, buffers| {
            let result = &mut buffers.output(result, 1)?[0];
            *result = measure(regions, buffers.output(workspace.cast(), workspace_size)?, buffers)?;
            Ok(0)
        })
    }
}

/// Sets `*bytes` to the workspace that `spx_measure_agreement` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_agreement_workspace_size(
    regions: *const spx_label_map,
    truth: *const spx_label_map,
    bytes: *mut usize,
) -> Status {
    unsafe {
        sizing(regions, bytes, |regions| {
            let truth = spx_label_map::read(truth, &mut Buffers::sizing())?;
            metrics::agreement_workspace_size(regions, &truth)
        })
    }
}

/// Compares regions with a ground truth of the same shape: boundary recall within `tolerance`
/// pixels (usually 2), the undersegmentation errors and the achievable accuracy.
///
/// `amount` may be null. It gets 0, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_agreement(
    regions: *const spx_label_map,
    truth: *const spx_label_map,
    tolerance: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    result: *mut Agreement,
    amount: *mut usize,
) -> Status {
    unsafe {
        score(
            regions,
            (workspace, workspace_size),
            (result, amount),
            |regions, workspace, buffers| {
                let truth = spx_label_map::read(truth, buffers)?;
                metrics::agreement(regions, &truth, tolerance, workspace)
            },
        )
    }
}

/// Sets `*bytes` to the workspace that `spx_measure_regularity` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_regularity_workspace_size(
    regions: *const spx_label_map,
    bytes: *mut usize,
) -> Status {
    unsafe { sizing(regions, bytes, metrics::regularity_workspace_size) }
}

/// Measures the compactness, the contour density and the areas of regions.
///
/// `amount` may be null. It gets 0, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_regularity(
    regions: *const spx_label_map,
    workspace: *mut c_void,
    workspace_size: usize,
    result: *mut Regularity,
    amount: *mut usize,
) -> Status {
    unsafe {
        score(regions, (workspace, workspace_size), (result, amount), |regions, workspace, _| {
            metrics::regularity(regions, workspace)
        })
    }
}

/// Sets `*bytes` to the workspace that `spx_measure_explained_variation` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_explained_variation_workspace_size(
    regions: *const spx_label_map,
    channels: usize,
    bytes: *mut usize,
) -> Status {
    unsafe {
        sizing(regions, bytes, |map| metrics::explained_variation_workspace_size(map, channels))
    }
}

/// Sets `*result` to the variance of a picture with each region at its mean, over that of the
/// picture; 1 if it is flat. `samples` has the regions' shape, and `channels` that count as they
/// are stored.
///
/// `amount` may be null. It gets 0, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_explained_variation(
    regions: *const spx_label_map,
    samples: *const spx_view,
    channels: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    result: *mut f64,
    amount: *mut usize,
) -> Status {
    unsafe {
        score(
            regions,
            (workspace, workspace_size),
            (result, amount),
            |regions, workspace, buffers| {
                let samples = read_values(samples, channels, regions.shape, buffers)?;
                metrics::explained_variation(
                    regions,
                    samples.ok_or(Status::NullPointer)?,
                    workspace,
                )
            },
        )
    }
}
