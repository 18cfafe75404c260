//! Segmentation in C without structs, for the shortest programs and for other languages.

use super::status::status_of;
use super::versioned::Versioned;
use super::{spx_image, spx_image_init, spx_options, spx_segment, spx_workspace_size};
use crate::{Result, Status};
use core::ffi::c_void;
use core::ptr;

fn describe(
    pixels: *const c_void,
    [width, height]: [usize; 2],
    format: i32,
    count: usize,
) -> Result<(spx_image, spx_options)> {
    let mut image = spx_image::defaults();
    let status =
        unsafe { spx_image_init(&mut image, image.size, pixels, width, height, 0, format) };
    status.unless(status == Status::Ok)?;
    Ok((image, spx_options { count, ..spx_options::defaults() }))
}

/// The bytes of workspace that `spx_segment_packed` needs. It is 0 for arguments that it will
/// refuse, with a status that says why.
#[unsafe(no_mangle)]
pub extern "C" fn spx_segment_packed_workspace_size(
    width: usize,
    height: usize,
    format: i32,
    count: usize,
) -> usize {
    let mut bytes = 0;
    let status = describe(ptr::null(), [width, height], format, count)
        .map(|(image, options)| unsafe { spx_workspace_size(&image, &options, &mut bytes) });
    if status == Ok(Status::Ok) { bytes } else { 0 }
}

/// As `spx_segment` with the default options, for a 2-D picture in an `spx_format` whose rows have
/// no padding, as `spx_image_init` describes it. It takes no struct, so another language need
/// neither copy a layout nor pin the pointers inside one.
///
/// `labels` has room for `width * height` elements. It gets `count` regions, or one for each pixel
/// if there are fewer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_segment_packed(
    pixels: *const c_void,
    width: usize,
    height: usize,
    format: i32,
    count: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    labels: *mut i32,
) -> Status {
    status_of(|| {
        let (image, options) = describe(pixels, [width, height], format, count)?;
        let (room, none) = (width.saturating_mul(height), ptr::null_mut());
        let status =
            unsafe { spx_segment(&image, &options, workspace, workspace_size, labels, room, none) };
        status.unless(status == Status::Ok)
    })
}
