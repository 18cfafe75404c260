//! The measures of quality in C.

use super::buffers::Buffers;
use super::spx_view;
use super::status::{report, report_required};
use crate::metrics::{self, Agreement, LabelMap, Regularity};
use crate::{Result, Shape, Status};
use core::ffi::c_void;

/// Regions to measure. They need not be connected, nor use every label.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_scored_labels {
    /// Dense, with an element for each pixel: its region, or a negative number where it is left
    /// out. It may be null when sizing a workspace.
    pub labels: *const i32,
    /// The pixels along x.
    pub width: usize,
    /// The pixels along y.
    pub height: usize,
    /// The slices; 1 for a 2-D image.
    pub depth: usize,
    /// More than the highest label.
    pub count: usize,
}

impl spx_scored_labels {
    unsafe fn read<'a>(map: *const Self, buffers: &mut Buffers) -> Result<(Shape, LabelMap<'a>)> {
        let given = unsafe { Buffers::new().input(map, 1) }?[0];
        let shape = Shape::volume(given.width, given.height, given.depth);
        shape.check()?;
        let labels = unsafe { buffers.data(given.labels, shape.pixels()) }?;
        Ok((shape, LabelMap { labels, count: given.count }))
    }

    unsafe fn read_truth<'a>(
        map: *const Self,
        shape: Shape,
        buffers: &mut Buffers,
    ) -> Result<LabelMap<'a>> {
        let (own_shape, truth) = unsafe { Self::read(map, buffers) }?;
        Status::Length.unless(own_shape == shape).map(|()| truth)
    }
}

/// Reads the regions, and stores what `measure` makes of them in `*result`.
unsafe fn score<T>(
    regions: *const spx_scored_labels,
    (workspace, workspace_size): (*mut c_void, usize),
    (result, amount): (*mut T, *mut usize),
    measure: impl FnOnce(Shape, LabelMap<'_>, &mut [u8], &mut Buffers) -> Result<T>,
) -> Status {
    let buffers = &mut Buffers::new();
    unsafe {
        report(amount, || {
            let (shape, regions) = spx_scored_labels::read(regions, buffers)?;
            let result = &mut buffers.output(result, 1)?[0];
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            *result = measure(shape, regions, workspace, buffers)?;
            Ok(0)
        })
    }
}

/// Sets `*bytes` to what `size` makes of the regions' shape and count.
unsafe fn size_for(
    regions: *const spx_scored_labels,
    bytes: *mut usize,
    size: impl FnOnce(Shape, usize) -> Result<usize>,
) -> Status {
    unsafe {
        report_required(bytes, || {
            let (shape, regions) = spx_scored_labels::read(regions, &mut Buffers::sizing())?;
            size(shape, regions.count)
        })
    }
}

/// Sets `*bytes` to the workspace that `spx_measure_agreement` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_agreement_workspace_size(
    regions: *const spx_scored_labels,
    truth: *const spx_scored_labels,
    bytes: *mut usize,
) -> Status {
    unsafe {
        size_for(regions, bytes, |shape, count| {
            let truth = spx_scored_labels::read_truth(truth, shape, &mut Buffers::sizing())?;
            metrics::agreement_workspace_size(shape, count, truth.count)
        })
    }
}

/// Compares regions with a ground truth of the same shape: boundary recall within `tolerance`
/// pixels (usually 2), the undersegmentation errors and the achievable accuracy.
///
/// `amount` may be null. It gets 0, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_agreement(
    regions: *const spx_scored_labels,
    truth: *const spx_scored_labels,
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
            |shape, regions, workspace, buffers| {
                let truth = spx_scored_labels::read_truth(truth, shape, buffers)?;
                metrics::agreement(shape, regions, truth, tolerance, workspace)
            },
        )
    }
}

/// Sets `*bytes` to the workspace that `spx_measure_regularity` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_regularity_workspace_size(
    regions: *const spx_scored_labels,
    bytes: *mut usize,
) -> Status {
    unsafe { size_for(regions, bytes, metrics::regularity_workspace_size) }
}

/// Measures the compactness, the contour density and the areas of regions.
///
/// `amount` may be null. It gets 0, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_regularity(
    regions: *const spx_scored_labels,
    workspace: *mut c_void,
    workspace_size: usize,
    result: *mut Regularity,
    amount: *mut usize,
) -> Status {
    unsafe {
        score(
            regions,
            (workspace, workspace_size),
            (result, amount),
            |shape, regions, workspace, _| metrics::regularity(shape, regions, workspace),
        )
    }
}

/// Sets `*bytes` to the workspace that `spx_measure_explained_variation` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_explained_variation_workspace_size(
    regions: *const spx_scored_labels,
    bytes: *mut usize,
) -> Status {
    unsafe { size_for(regions, bytes, metrics::explained_variation_workspace_size) }
}

/// Sets `*result` to the variance of a picture with each region at its mean, over that of the
/// picture; 1 if it is flat. `samples` has the regions' shape, and `channels` that count as they
/// are stored.
///
/// `amount` may be null. It gets 0, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_measure_explained_variation(
    regions: *const spx_scored_labels,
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
            |shape, regions, workspace, buffers| {
                let samples =
                    Buffers::new().input(samples, 1)?[0].read(shape, channels, buffers)?;
                metrics::explained_variation(shape, regions, &samples, channels, workspace)
            },
        )
    }
}
