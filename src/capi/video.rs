//! Video in C.

use super::buffers::Buffers;
use super::segment::{size_for, with_problem};
use super::status::report;
use super::{spx_image, spx_options};
use crate::{Image, Options, Status, video};
use core::ffi::c_void;

/// Sets `*bytes` to the state that a sequence of such frames needs. No pixel is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_video_state_size(
    image: *const spx_image,
    options: *const spx_options,
    bytes: *mut usize,
) -> Status {
    unsafe { size_for(image, options, bytes, video::state_size) }
}

/// Sets `*bytes` to the workspace that `spx_segment_frame` needs. No pixel is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_video_workspace_size(
    image: *const spx_image,
    options: *const spx_options,
    bytes: *mut usize,
) -> Status {
    unsafe { size_for(image, options, bytes, video::workspace_size) }
}

/// As `spx_segment` with `fast` or `accurate`, for the next frame of a video. A label stays with
/// its surface, the scale of the values holds steady, and a scene cut needs no care.
///
/// `state` has `state_size` bytes of any alignment, at least as many as `spx_video_state_size`
/// says. They are all zero before the first frame, and are then left to this function. A failed
/// call does not change them. They are not a format to store: another release may refuse them.
///
/// `renewed` is null, or has room for `renewed_capacity` elements, at least what
/// `spx_most_regions` says.
/// It gets 1 for each label that is on a new surface, and otherwise 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_segment_frame(
    image: *const spx_image,
    options: *const spx_options,
    workspace: *mut c_void,
    workspace_size: usize,
    state: *mut c_void,
    state_size: usize,
    labels: *mut i32,
    label_capacity: usize,
    renewed: *mut u8,
    renewed_capacity: usize,
    count: *mut usize,
) -> Status {
    let segment = |image: &Image<'_>, options: &Options<'_>, buffers: &mut Buffers| unsafe {
        let workspace = buffers.output(workspace.cast(), workspace_size)?;
        let state = buffers.output(state.cast(), state_size)?;
        let labels = buffers.output(labels, label_capacity)?;
        let renewed = buffers.optional(renewed, renewed_capacity)?;
        video::segment_frame(image, options, workspace, state, labels, renewed)
    };
    unsafe { report(count, || with_problem(image, options, Buffers::new(), segment)) }
}
