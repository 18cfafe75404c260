//! The edge map in C.

use super::buffers::{Buffers, enumerator};
use super::segment::{size_for, with_problem};
use super::status::report;
use super::{spx_image, spx_options};
use crate::{Image, Options, Status};
use core::ffi::c_void;

/// Sets `*bytes` to the workspace that `spx_edge_map` needs. No pixel is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_edge_map_workspace_size(
    image: *const spx_image,
    options: *const spx_options,
    bytes: *mut usize,
) -> Status {
    unsafe { size_for(image, options, bytes, crate::edge_map_workspace_size) }
}

/// Writes the dense map of boundary probabilities, from 0 to 1, that guides the methods. Of the
/// options, only the boundaries, `min_island_area`, threads, progress and vectors count.
///
/// `layout` is an `spx_edge_layout`. `probabilities` has room for `capacity` elements: one for each
/// pixel, or with `SPX_EDGE_LAYOUT_PAIRS` two (three in a volume). `amount` may be null; it gets
/// the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_edge_map(
    image: *const spx_image,
    options: *const spx_options,
    workspace: *mut c_void,
    workspace_size: usize,
    layout: i32,
    probabilities: *mut f32,
    capacity: usize,
    amount: *mut usize,
) -> Status {
    let map = |image: &Image<'_>, options: &Options<'_>, buffers: &mut Buffers| unsafe {
        let workspace = buffers.output(workspace.cast(), workspace_size)?;
        let probabilities = buffers.output(probabilities, capacity)?;
        crate::edge_map(
            image,
            options,
            workspace,
            enumerator(layout, Status::Option)?,
            probabilities,
        )
        .map(|()| 0)
    };
    unsafe { report(amount, || with_problem(image, options, Buffers::new(), map)) }
}
