//! In C: a scale that chunks share, and segmenting chosen regions again.

use super::buffers::Buffers;
use super::segment::with_problem;
use super::status::{report, report_required, status_of};
use super::{spx_image, spx_options};
use crate::{Image, Options, Status};
use core::ffi::c_void;

/// Sets `*bytes` to the size of a scale for chunks of this format, sample type and number of
/// channels. No pixel is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_scale_size(image: *const spx_image, bytes: *mut usize) -> Status {
    let size = || crate::scale_size(&unsafe { spx_image::read(image, &mut Buffers::sizing()) }?);
    unsafe { report_required(bytes, size) }
}

/// Sets `*bytes` to the workspace that `spx_survey` needs. No pixel is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_survey_workspace_size(
    image: *const spx_image,
    bytes: *mut usize,
) -> Status {
    let described = || unsafe { spx_image::read(image, &mut Buffers::sizing()) };
    unsafe { report_required(bytes, || crate::survey_workspace_size(&described()?)) }
}

/// Adds one chunk of a larger image to a scale. As the `scale` of each chunk's `spx_image`, that
/// makes all of them see the values alike. Chunks may differ in shape and mask, and count by their
/// valid pixels. The image's own `scale` must not be the one that is written.
///
/// `scale` has `scale_size` bytes of any alignment, at least as many as `spx_scale_size` says. They
/// are all zero before the first chunk. A failed call does not change them. They are not a format
/// to store: another release may refuse them.
///
/// `amount` may be null. It gets the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_survey(
    image: *const spx_image,
    workspace: *mut c_void,
    workspace_size: usize,
    scale: *mut c_void,
    scale_size: usize,
    amount: *mut usize,
) -> Status {
    let survey = || unsafe {
        let buffers = &mut Buffers::new();
        let image = spx_image::read(image, buffers)?;
        let workspace = buffers.output(workspace.cast(), workspace_size)?;
        crate::survey(&image, workspace, buffers.output(scale.cast(), scale_size)?).map(|()| 0)
    };
    unsafe { report(amount, survey) }
}

/// Adds the chunks that `other` has surveyed to `scale`, which joins surveys that ran side by side.
/// Each has the bytes that its size says, and either may be all zeros. A failure changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_merge_scales(
    scale: *mut c_void,
    scale_size: usize,
    other: *const c_void,
    other_size: usize,
) -> Status {
    status_of(|| unsafe {
        let buffers = &mut Buffers::new();
        let other = buffers.input(other.cast(), other_size)?;
        crate::merge_scales(buffers.output(scale.cast(), scale_size)?, other)
    })
}

/// Sets `*bytes` to the workspace that `spx_resegment` needs for `region_count` regions. No pixel
/// is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_resegment_workspace_size(
    image: *const spx_image,
    options: *const spx_options,
    region_count: usize,
    bytes: *mut usize,
) -> Status {
    let size = |image: &Image<'_>, options: &Options<'_>, _: &mut Buffers| {
        crate::resegment_workspace_size(image, options, region_count)
    };
    unsafe { report_required(bytes, || with_problem(image, options, Buffers::sizing(), size)) }
}

/// Segments the pixels of some regions again, into as many connected regions with the same labels.
/// This heals the seam between two chunks, or follows a local change to the image. The time follows
/// the image's size, so pass a crop.
///
/// The options are those of a segmentation of this image, without seeds. Their count or region
/// size only sets the default least area and the size of the details that count.
///
/// `labels` is dense, and `label_count` is the number of pixels. They may have any values, and only
/// those of the regions change. `regions` lists `region_count` different labels, in any order, each
/// on valid pixels. A label tends to stay where it was. A failed or cancelled call changes nothing.
///
/// `count` may be null. It gets `region_count`, or the amount that comes with a status. It gets 0
/// if the labels stay as they are, because more regions would be under the least area than before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_resegment(
    image: *const spx_image,
    options: *const spx_options,
    workspace: *mut c_void,
    workspace_size: usize,
    labels: *mut i32,
    label_count: usize,
    regions: *const i32,
    region_count: usize,
    count: *mut usize,
) -> Status {
    let resegment = |image: &Image<'_>, options: &Options<'_>, buffers: &mut Buffers| unsafe {
        let regions = buffers.input(regions, region_count)?;
        let workspace = buffers.output(workspace.cast(), workspace_size)?;
        crate::resegment(image, options, workspace, buffers.output(labels, label_count)?, regions)
    };
    unsafe { report(count, || with_problem(image, options, Buffers::new(), resegment)) }
}
