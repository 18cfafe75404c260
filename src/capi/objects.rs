//! Objects in C.

use super::buffers::Buffers;
use super::segment::{size_for, with_problem};
use super::status::report;
use super::{spx_image, spx_options};
use crate::{Image, Options, Status};
use core::ffi::c_void;

/// Sets `*bytes` to the workspace that `spx_objects` needs, for any detail. No pixel is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_objects_workspace_size(
    image: *const spx_image,
    options: *const spx_options,
    bytes: *mut usize,
) -> Status {
    unsafe { size_for(image, options, bytes, crate::objects_workspace_size) }
}

/// Splits an image or volume into as many connected regions as it needs.
///
/// `detail` runs from 0, which gives one region for each piece of the mask, to 1, which joins only
/// flat areas. 0.5 with `SPX_METHOD_ACCURATE` comes closest to what people draw. The options'
/// `count` bounds the number of regions. They are merged from that many superpixels, or from 400 if
/// that is more.
///
/// `labels` has room for `label_capacity` elements, at least one for each pixel. `count` may be
/// null. It gets the number of regions, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_objects(
    image: *const spx_image,
    options: *const spx_options,
    detail: f32,
    workspace: *mut c_void,
    workspace_size: usize,
    labels: *mut i32,
    label_capacity: usize,
    count: *mut usize,
) -> Status {
    let objects = |image: &Image<'_>, options: &Options<'_>, buffers: &mut Buffers| unsafe {
        let workspace = buffers.output(workspace.cast(), workspace_size)?;
        let labels = buffers.output(labels, label_capacity)?;
        crate::objects_into(image, options, detail, workspace, labels)
    };
    unsafe { report(count, || with_problem(image, options, Buffers::new(), objects)) }
}
