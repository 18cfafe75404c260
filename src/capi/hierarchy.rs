//! The C calls of the `hierarchy` module.

use super::buffers::Buffers;
use super::status::{report, report_required};
use crate::hierarchy::{self, Hierarchy, Merge};
use crate::{Result, Shape, Status};
use core::ffi::c_void;

/// The outputs of `spx_segment_with` that make a hierarchy. Fill in every field.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_hierarchy {
    /// The pixels along x.
    pub width: usize,
    /// The pixels along y.
    pub height: usize,
    /// The pixels along z; 1 for a 2-D image.
    pub depth: usize,
    /// Dense: the finest region of each pixel, and -1 where it is masked.
    pub labels: *const i32,
    /// The merges, from first to last.
    pub merges: *const Merge,
    /// The length of `merges`: exactly one fewer than there are regions.
    pub merge_count: usize,
}

impl spx_hierarchy {
    unsafe fn read<'a>(hierarchy: *const Self, buffers: &mut Buffers) -> Result<Hierarchy<'a>> {
        let given = unsafe { buffers.input(hierarchy, 1) }?[0];
        let shape = Shape::volume(given.width, given.height, given.depth);
        shape.check()?;
        let labels = unsafe { buffers.input(given.labels, shape.pixels()) }?;
        let merges = unsafe { buffers.input(given.merges, given.merge_count) }?;
        Ok(Hierarchy { shape, labels, merges })
    }
}

/// Sets `*bytes` to the workspace that `spx_hierarchy_cut`, `spx_hierarchy_cut_at`,
/// `spx_hierarchy_strength` and `spx_hierarchy_nested` need for so many merges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_hierarchy_workspace_size(
    merge_count: usize,
    bytes: *mut usize,
) -> Status {
    unsafe { report_required(bytes, || hierarchy::workspace_size(merge_count)) }
}

/// Writes the level of a hierarchy that has `count` regions. They are connected, and each lies
/// within one region of any lower count.
///
/// `labels` has room for `label_capacity` elements, at least one for each pixel. A count above
/// the finest level gives `SPX_STATUS_COUNT`, and one below the number of pieces of the mask
/// `SPX_STATUS_TOO_MANY_PIECES`.
///
/// `regions` may be null. It gets the count, or 0 if every pixel is masked, or the amount that
/// comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_hierarchy_cut(
    hierarchy: *const spx_hierarchy,
    count: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    labels: *mut i32,
    label_capacity: usize,
    regions: *mut usize,
) -> Status {
    let buffers = &mut Buffers::new();
    unsafe {
        report(regions, || {
            let hierarchy = spx_hierarchy::read(hierarchy, buffers)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            hierarchy.cut(count, workspace, buffers.output(labels, label_capacity)?)
        })
    }
}

/// As `spx_hierarchy_cut`, after every merge up to and at a `height`. Separate pieces of the mask
/// stay apart at any height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_hierarchy_cut_at(
    hierarchy: *const spx_hierarchy,
    height: f32,
    workspace: *mut c_void,
    workspace_size: usize,
    labels: *mut i32,
    label_capacity: usize,
    regions: *mut usize,
) -> Status {
    let buffers = &mut Buffers::new();
    unsafe {
        report(regions, || {
            let hierarchy = spx_hierarchy::read(hierarchy, buffers)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            hierarchy.cut_at(height, workspace, buffers.output(labels, label_capacity)?)
        })
    }
}

/// Finds the nested regions under a pixel, from its finest region to the whole picture. `z` is 0 in
/// a 2-D image.
///
/// `ranks` has room for `rank_capacity` elements, at least one for each pixel. It gets the first of
/// the regions that holds the pixel, or -1 if none does. So region `i` is the pixels with a rank
/// from 0 to `i`. `heights` is null, or has room for `height_capacity` elements, at least one more
/// than there are merges. It gets the height at which each region forms.
///
/// `count` may be null. It gets the number of regions, which is 0 if the pixel is masked, or the
/// amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_hierarchy_nested(
    hierarchy: *const spx_hierarchy,
    x: usize,
    y: usize,
    z: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    ranks: *mut i32,
    rank_capacity: usize,
    heights: *mut f32,
    height_capacity: usize,
    count: *mut usize,
) -> Status {
    let buffers = &mut Buffers::new();
    unsafe {
        report(count, || {
            let hierarchy = spx_hierarchy::read(hierarchy, buffers)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            let ranks = buffers.output(ranks, rank_capacity)?;
            let heights = buffers.optional(heights, height_capacity)?;
            hierarchy.nested([x, y, z], workspace, ranks, heights)
        })
    }
}

/// Writes the boundaries of all levels as one map: for each pixel, the height at which it joins
/// the last of its next neighbours along x, y and z. That is 0 inside a finest region and beside
/// masked pixels.
///
/// `strengths` has room for `strength_capacity` elements, at least one for each pixel. `written`
/// may be null. It gets the number of pixels, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_hierarchy_strength(
    hierarchy: *const spx_hierarchy,
    workspace: *mut c_void,
    workspace_size: usize,
    strengths: *mut f32,
    strength_capacity: usize,
    written: *mut usize,
) -> Status {
    let buffers = &mut Buffers::new();
    unsafe {
        report(written, || {
            let hierarchy = spx_hierarchy::read(hierarchy, buffers)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            hierarchy.strength(workspace, buffers.output(strengths, strength_capacity)?)?;
            Ok(hierarchy.labels.len())
        })
    }
}

/// Sets `*bytes` to the workspace that `spx_hierarchy_spread` needs. No label or merge is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_hierarchy_spread_workspace_size(
    hierarchy: *const spx_hierarchy,
    bytes: *mut usize,
) -> Status {
    unsafe {
        report_required(bytes, || {
            let given = Buffers::new().input(hierarchy, 1)?[0];
            let shape = Shape::volume(given.width, given.height, given.depth);
            hierarchy::spread_workspace_size(shape, given.merge_count)
        })
    }
}

/// Spreads scribbles over the picture, from the hierarchy alone.
///
/// `markers` has `marker_count` elements, one for each pixel: a label from 0 where it is scribbled,
/// and a negative number elsewhere. `labels` has room for `label_capacity` elements, at least one
/// for each pixel. A scribbled pixel keeps its label, and the others take that of their finest
/// region. Masked pixels are -1, scribbled or not, and so is a piece of the mask with no scribble.
///
/// `count` may be null. It gets one more than the highest label, or the amount that comes with a
/// status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_hierarchy_spread(
    hierarchy: *const spx_hierarchy,
    markers: *const i32,
    marker_count: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    labels: *mut i32,
    label_capacity: usize,
    count: *mut usize,
) -> Status {
    let buffers = &mut Buffers::new();
    unsafe {
        report(count, || {
            let hierarchy = spx_hierarchy::read(hierarchy, buffers)?;
            let markers = buffers.input(markers, marker_count)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            hierarchy.spread(markers, workspace, buffers.output(labels, label_capacity)?)
        })
    }
}
