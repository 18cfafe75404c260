//! The repair of label maps in C.

use crate::capi::buffers::Buffers;
use crate::capi::status::{report, report_required};
use crate::{Shape, Status, analysis};
use core::ffi::c_void;

/// Sets `*bytes` to the workspace for `spx_repair`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_repair_workspace_size(
    width: usize,
    height: usize,
    depth: usize,
    bytes: *mut usize,
) -> Status {
    let shape = Shape::volume(width, height, depth);
    unsafe { report_required(bytes, || analysis::repair_workspace_size(shape)) }
}

/// Makes each connected piece of a label map a region, and merges the small ones, in place.
/// `labels` is dense, with `width * height * depth` elements of -1 or more. The regions are
/// numbered from 0 in the order of their first pixels, and masked pixels stay -1.
///
/// A piece is small under `min_area` pixels, or under `min_percent` (up to 100) of the mean area as
/// in OpenCV's `enforceLabelConnectivity`. It joins the neighbour along more than half of its
/// border, or else some other neighbour. Only a piece that the mask cuts off stays small.
///
/// `count` may be null. It gets the number of regions, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_repair(
    labels: *mut i32,
    width: usize,
    height: usize,
    depth: usize,
    min_area: usize,
    min_percent: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    count: *mut usize,
) -> Status {
    let shape = Shape::volume(width, height, depth);
    let mut buffers = Buffers::new();
    unsafe {
        report(count, || {
            shape.check()?;
            let labels = buffers.output(labels, shape.pixels())?;
            analysis::repair(
                labels,
                shape,
                min_area,
                min_percent,
                buffers.output(workspace.cast(), workspace_size)?,
            )
        })
    }
}
