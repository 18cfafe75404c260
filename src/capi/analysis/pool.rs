//! The pooling of a feature map in C.

use crate::analysis::{self, Pooling};
use crate::capi::buffers::enumerator;
use crate::capi::label_map::{read_values, sizing, spx_label_map, with_map};
use crate::capi::spx_view;
use crate::{Shape, Status};
use core::ffi::c_void;

/// Sets `*bytes` to the workspace for `spx_pool` with features of so many channels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_pool_workspace_size(
    map: *const spx_label_map,
    channels: usize,
    bytes: *mut usize,
) -> Status {
    unsafe { sizing(map, bytes, |map| analysis::pool_workspace_size(map, channels)) }
}

/// Pools a feature map, such as a network's, over each region. `pooling` is an `spx_pooling`.
///
/// `features` has `width` by `height` by `depth` cells of any number of `channels`. It covers the
/// same picture at any resolution; each pixel takes the features under its centre. Those under a
/// pixel that is not masked must be finite as floats.
///
/// `pooled` has room for `capacity` elements, at least the map's count times `channels`. It gets the
/// channels of one region after another; 0 for an empty region.
///
/// `count` may be null. It gets the map's count, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_pool(
    map: *const spx_label_map,
    features: *const spx_view,
    width: usize,
    height: usize,
    depth: usize,
    channels: usize,
    pooling: i32,
    workspace: *mut c_void,
    workspace_size: usize,
    pooled: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let pooling: Pooling = enumerator(pooling, Status::Option)?;
            let shape = Shape::volume(width, height, depth);
            shape.check()?;
            let features = read_values(features, channels, shape, buffers)?;
            let features = features.ok_or(Status::NullPointer)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            let pooled = buffers.output(pooled, capacity)?;
            analysis::pool(map, features, shape, pooling, workspace, pooled).map(|()| map.count)
        })
    }
}
