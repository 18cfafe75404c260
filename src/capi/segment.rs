//! Segmentation in C.

use super::buffers::Buffers;
use super::status::{report, report_required, status_of};
use super::versioned::Versioned;
use super::{spx_image, spx_options};
use crate::hierarchy::Merge;
use crate::{Image, Options, Outputs, Result, Status};
use core::ffi::c_void;
use core::ptr;

/// The outputs besides the labels. Set it up with `spx_extras_init`; null leaves one out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_extras {
    /// The size of this struct, as the caller compiled it.
    pub size: usize,
    /// For `SPX_METHOD_ERGC`, the geodesic distance of each pixel, dense.
    pub distances: *mut f32,
    /// The room in `distances`: at least the number of pixels.
    pub distance_capacity: usize,
    /// The hierarchy above the regions. It gets one merge fewer than there are regions.
    pub merges: *mut Merge,
    /// The room in `merges`: at least what `spx_most_regions` says, less one.
    pub merge_capacity: usize,
}

unsafe impl Versioned for spx_extras {
    const LEAST_SIZE: usize = core::mem::offset_of!(Self, merge_capacity) + size_of::<usize>();

    fn defaults() -> Self {
        let (distances, merges) = (ptr::null_mut(), ptr::null_mut());
        Self { size: size_of::<Self>(), distances, distance_capacity: 0, merges, merge_capacity: 0 }
    }
}

/// Leaves out every extra output. `size` is `sizeof(spx_extras)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_extras_init(extras: *mut spx_extras, size: usize) -> Status {
    status_of(|| unsafe { spx_extras::defaults().store(extras, size) })
}

/// Calls `call` with the image and the options that most calls start with.
pub(super) unsafe fn with_problem<T>(
    image: *const spx_image,
    options: *const spx_options,
    mut buffers: Buffers,
    call: impl FnOnce(&Image<'_>, &Options<'_>, &mut Buffers) -> Result<T>,
) -> Result<T> {
    let image = unsafe { spx_image::read(image, &mut buffers) }?;
    unsafe {
        spx_options::with(options, image.shape, &mut buffers, |options, buffers| {
            call(&image, options, buffers)
        })
    }
}

/// Answers a call that sizes a buffer for an image and its options.
pub(super) unsafe fn size_for(
    image: *const spx_image,
    options: *const spx_options,
    bytes: *mut usize,
    size: fn(&Image<'_>, &Options<'_>) -> Result<usize>,
) -> Status {
    let size = |image: &Image<'_>, options: &Options<'_>, _: &mut Buffers| size(image, options);
    unsafe { report_required(bytes, || with_problem(image, options, Buffers::sizing(), size)) }
}

/// Sets `*bytes` to the workspace that `spx_segment` needs. It depends on the image's description
/// and on the options, never on pixel values or on the target. No pixel is read, so the pixels'
/// `data` may be null; that of a mask or a depth map only says that there is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_workspace_size(
    image: *const spx_image,
    options: *const spx_options,
    bytes: *mut usize,
) -> Status {
    unsafe { size_for(image, options, bytes, crate::workspace_size) }
}

/// Sets `*count` to the most regions that a call can make, whatever the pixel values: the options'
/// count, or what their `region_size` comes to without a mask. No pixel is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_most_regions(
    image: *const spx_image,
    options: *const spx_options,
    count: *mut usize,
) -> Status {
    unsafe { size_for(image, options, count, crate::most_regions) }
}

/// Segments an image or volume.
///
/// `workspace` has `workspace_size` bytes of any alignment and contents, at least as many as
/// `spx_workspace_size` says. `labels` has room for `label_capacity` elements, at least one for
/// each pixel. It gets each pixel's region, from 0, and -1 where masked.
///
/// `count` may be null. It gets the number of regions, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_segment(
    image: *const spx_image,
    options: *const spx_options,
    workspace: *mut c_void,
    workspace_size: usize,
    labels: *mut i32,
    label_capacity: usize,
    count: *mut usize,
) -> Status {
    let extras = spx_extras::defaults();
    unsafe {
        spx_segment_with(
            image,
            options,
            workspace,
            workspace_size,
            labels,
            label_capacity,
            &extras,
            count,
        )
    }
}

/// As `spx_segment`, and also fills the `extras`. The workspace is the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_segment_with(
    image: *const spx_image,
    options: *const spx_options,
    workspace: *mut c_void,
    workspace_size: usize,
    labels: *mut i32,
    label_capacity: usize,
    extras: *const spx_extras,
    count: *mut usize,
) -> Status {
    let segment = |image: &Image<'_>, options: &Options<'_>, buffers: &mut Buffers| unsafe {
        let extras = spx_extras::load(extras)?;
        let outputs = Outputs {
            labels: buffers.output(labels, label_capacity)?,
            distances: buffers.optional(extras.distances, extras.distance_capacity)?,
            merges: buffers.optional(extras.merges, extras.merge_capacity)?,
        };
        crate::segment_into(
            image,
            options,
            buffers.output(workspace.cast(), workspace_size)?,
            outputs,
        )
    };
    unsafe { report(count, || with_problem(image, options, Buffers::new(), segment)) }
}
