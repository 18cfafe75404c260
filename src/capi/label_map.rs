//! Label maps in C, and what the calls on them share.

use super::buffers::Buffers;
use super::spx_view;
use super::status::{report, report_required};
use crate::analysis::{self, LabelMap, Values};
use crate::{Result, Shape, Status};

/// A region for each pixel, from this library or another. Regions may be empty or in pieces.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_label_map {
    /// Dense, `width * height * depth` elements: from 0 to `count - 1`, and -1 where masked. Any
    /// other gives `SPX_STATUS_LABEL`. It may be null when sizing a workspace.
    pub labels: *const i32,
    /// The pixels along x.
    pub width: usize,
    /// The pixels along y.
    pub height: usize,
    /// The slices; 1 for a 2-D image.
    pub depth: usize,
    /// The number of regions. `spx_count_regions` finds it.
    pub count: usize,
}

impl spx_label_map {
    pub(super) unsafe fn read<'a>(map: *const Self, buffers: &mut Buffers) -> Result<LabelMap<'a>> {
        let Self { labels, width, height, depth, count } =
            unsafe { Buffers::new().input(map, 1) }?[0];
        let shape = Shape::volume(width, height, depth);
        shape.check()?;
        Ok(LabelMap { labels: unsafe { buffers.data(labels, shape.pixels()) }?, shape, count })
    }
}

/// Reports the size of a workspace for a map.
pub(super) unsafe fn sizing(
    map: *const spx_label_map,
    bytes: *mut usize,
    size: impl FnOnce(&LabelMap<'_>) -> Result<usize>,
) -> Status {
    unsafe { report_required(bytes, || size(&spx_label_map::read(map, &mut Buffers::sizing())?)) }
}

/// Reports the outcome of a call on a map.
pub(super) unsafe fn with_map(
    map: *const spx_label_map,
    number: *mut usize,
    call: impl FnOnce(&LabelMap<'_>, &mut Buffers) -> Result<usize>,
) -> Status {
    let mut buffers = Buffers::new();
    unsafe { report(number, || call(&spx_label_map::read(map, &mut buffers)?, &mut buffers)) }
}

pub(super) unsafe fn read_values<'a>(
    view: *const spx_view,
    channels: usize,
    shape: Shape,
    buffers: &mut Buffers,
) -> Result<Option<Values<'a>>> {
    if view.is_null() {
        return Ok(None);
    }
    let view = unsafe { Buffers::new().input(view, 1)?[0].read(shape, channels, buffers) }?;
    Ok(Some(Values { view, channels }))
}

/// Sets `*count` to one more than the largest of `length` labels. Labels under -1 are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_count_regions(
    labels: *const i32,
    length: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        report_required(count, || analysis::count_regions(Buffers::new().input(labels, length)?))
    }
}
