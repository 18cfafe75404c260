//! Boundaries and polygons in C.

use crate::Status;
use crate::analysis::{self, Canvas, Point, Ring};
use crate::capi::buffers::enumerator;
use crate::capi::label_map::{sizing, spx_label_map, with_map};
use core::ffi::c_void;

/// Sets the dense `mask` to 255 on boundaries and 0 elsewhere. `style` is an `spx_outline`, and
/// `capacity` is at least the number of pixels.
///
/// `count` may be null. It gets the map's count, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_boundary_mask(
    map: *const spx_label_map,
    style: i32,
    mask: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let style = enumerator(style, Status::Option)?;
            analysis::boundary_mask(map, style, buffers.output(mask, capacity)?).map(|()| map.count)
        })
    }
}

/// Sets `*bytes` to the workspace for `spx_overlay`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_overlay_workspace_size(
    map: *const spx_label_map,
    bytes: *mut usize,
) -> Status {
    unsafe { sizing(map, bytes, analysis::overlay_workspace_size) }
}

/// Draws the boundaries on a picture. `style` is an `spx_outline`.
///
/// `colour` holds the `pixel_size` bytes of one pixel, in the picture's own format. `picture` has
/// `picture_size` bytes, and its rows start `row_stride` bytes apart, on through a volume's slices.
///
/// `count` may be null. It gets the map's count, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_overlay(
    map: *const spx_label_map,
    style: i32,
    colour: *const c_void,
    pixel_size: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    picture: *mut c_void,
    picture_size: usize,
    row_stride: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let style = enumerator(style, Status::Option)?;
            let colour = buffers.input(colour.cast(), pixel_size)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            let canvas =
                Canvas { bytes: buffers.output(picture.cast(), picture_size)?, row_stride };
            analysis::overlay(map, style, colour, workspace, canvas).map(|()| map.count)
        })
    }
}

/// Sets `*bytes` to the workspace for `spx_polygon_sizes` and `spx_polygons`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_polygons_workspace_size(
    map: *const spx_label_map,
    bytes: *mut usize,
) -> Status {
    unsafe { sizing(map, bytes, analysis::polygons_workspace_size) }
}

/// Sets `*point_count` and `*ring_count` to the room that `spx_polygons` needs: at most five points
/// and one ring for each pixel. `ring_count` gets the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_polygon_sizes(
    map: *const spx_label_map,
    workspace: *mut c_void,
    workspace_size: usize,
    point_count: *mut usize,
    ring_count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, ring_count, |map, buffers| {
            buffers.output(ring_count, 1)?;
            let point_count = buffers.output(point_count, 1)?;
            let sizes =
                analysis::polygon_sizes(map, buffers.output(workspace.cast(), workspace_size)?)?;
            point_count[0] = sizes.points;
            Ok(sizes.rings)
        })
    }
}

/// As `spx_polygon_sizes`, but gives room that is enough rather than exact, in a fraction of the
/// time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_polygon_max_sizes(
    map: *const spx_label_map,
    point_count: *mut usize,
    ring_count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, ring_count, |map, buffers| {
            buffers.output(ring_count, 1)?;
            let point_count = buffers.output(point_count, 1)?;
            let sizes = analysis::polygon_max_sizes(map)?;
            point_count[0] = sizes.points;
            Ok(sizes.rings)
        })
    }
}

/// Traces each 4-connected piece of each region of a 2-D map along the edges of its pixels. Rings
/// come in the order of their regions, and each outside is followed by its holes.
///
/// `ring_count` may be null. It gets the number of rings, or the amount that comes with a status:
/// the rings needed if those do not fit, and otherwise the points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_polygons(
    map: *const spx_label_map,
    workspace: *mut c_void,
    workspace_size: usize,
    rings: *mut Ring,
    ring_capacity: usize,
    points: *mut Point,
    point_capacity: usize,
    ring_count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, ring_count, |map, buffers| {
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            let rings = buffers.output(rings, ring_capacity)?;
            let points = buffers.output(points, point_capacity)?;
            Ok(analysis::polygons(map, workspace, rings, points)?.rings)
        })
    }
}
