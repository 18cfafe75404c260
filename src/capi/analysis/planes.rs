//! The planes of regions in C.

use crate::Status;
use crate::analysis::{self, Intrinsics, Plane};
use crate::capi::buffers::Buffers;
use crate::capi::label_map::{read_values, sizing, spx_label_map, with_map};
use crate::capi::spx_view;
use core::ffi::c_void;

/// Sets `*bytes` to the workspace for `spx_planes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_planes_workspace_size(
    map: *const spx_label_map,
    bytes: *mut usize,
) -> Status {
    unsafe { sizing(map, bytes, analysis::planes_workspace_size) }
}

/// Gives each region of a 2-D map its 3-D centroid, normal, plane error and number of readings.
///
/// `depth_map` has each pixel's distance along the optical axis, in any unit. Zero, negative, NaN
/// and infinite readings are missing. A `camera` that is out of range is `SPX_STATUS_OPTION`.
/// `planes` has room for `capacity` elements, at least the map's count.
///
/// `count` may be null. It gets the map's count, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_planes(
    map: *const spx_label_map,
    depth_map: *const spx_view,
    camera: *const Intrinsics,
    workspace: *mut c_void,
    workspace_size: usize,
    planes: *mut Plane,
    capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let depth =
                read_values(depth_map, 1, map.shape, buffers)?.ok_or(Status::NullPointer)?;
            let camera = Buffers::new().input(camera, 1)?[0];
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            let planes = buffers.output(planes, capacity)?;
            analysis::planes(map, depth.view, camera, workspace, planes).map(|()| map.count)
        })
    }
}
