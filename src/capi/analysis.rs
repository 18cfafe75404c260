//! The C calls of the `analysis` module.

use super::buffers::{Buffers, enumerator};
use super::spx_view;
use super::status::{report, report_required};
use crate::analysis::{self, Adjacency, Canvas, Contrast, LabelMap, MinArea, Point, Region, Ring};
use crate::analysis::{Statistics, Values};
use crate::{Result, Shape, Status};
use core::ffi::c_void;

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

/// The arrays that `spx_adjacency` fills. All but `offsets` have an entry for each border in each
/// direction.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_adjacency_arrays {
    /// Region `r` has the entries from `offsets[r]` up to `offsets[r + 1]`.
    pub offsets: *mut u32,
    /// The room in `offsets`: at least the map's count plus one.
    pub offset_capacity: usize,
    /// The region across the border. Those of one region rise.
    pub neighbours: *mut u32,
    /// Null, or the number of pairs of 4-neighbours (6-neighbours in a volume) across the border.
    pub lengths: *mut u32,
    /// Null, or the mean contrast of those pairs.
    pub contrasts: *mut f32,
    /// Null, or `1 / (1 + (contrast / s)^2)`, where `s` is the mean size of the contrast along all
    /// borders: a weight up to 1 for graph clustering, whatever the units.
    pub affinities: *mut f32,
    /// The room in each of those four. `6 * count` suffices for connected regions in 2-D.
    pub capacity: usize,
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

/// Sets `*bytes` to the workspace for `spx_statistics` with values of so many channels, or with 0
/// for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_statistics_workspace_size(
    map: *const spx_label_map,
    channels: usize,
    bytes: *mut usize,
) -> Status {
    unsafe { sizing(map, bytes, |map| analysis::statistics_workspace_size(map, channels)) }
}

/// Measures each region, and the values on it.
///
/// `values` is null, or has `channels` samples for each pixel of the map, which are taken as they
/// are. Those that are not masked must be finite, and so must their squares.
///
/// Any output may be null. `regions` has room for `region_capacity` elements, at least the map's
/// count. `means` and `variances` each have room for `value_capacity`, at least `count * channels`,
/// and get the channels of one region after another; 0 for an empty region. A variance is the mean
/// squared distance from the mean.
///
/// `count` may be null. It gets the map's count, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_statistics(
    map: *const spx_label_map,
    values: *const spx_view,
    channels: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    regions: *mut Region,
    region_capacity: usize,
    means: *mut f64,
    variances: *mut f64,
    value_capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let values = read_values(values, channels, map.shape, buffers)?;
            let outputs = Statistics {
                regions: buffers.optional(regions, region_capacity)?,
                means: buffers.optional(means, value_capacity)?,
                variances: buffers.optional(variances, value_capacity)?,
            };
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            analysis::statistics(map, values, workspace, outputs).map(|()| map.count)
        })
    }
}

/// Sets each pixel of the dense `painted` to its region's value. Masked pixels are left as they are.
///
/// A value is any `value_size` bytes, such as 3 for RGB. `values` has `values_size` bytes, exactly
/// one value for each region. `painted` has room for `painted_capacity` bytes.
///
/// `count` may be null. It gets the map's count, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_paint(
    map: *const spx_label_map,
    values: *const c_void,
    values_size: usize,
    value_size: usize,
    painted: *mut c_void,
    painted_capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let values = buffers.input(values.cast::<u8>(), values_size)?;
            let painted = buffers.output(painted.cast(), painted_capacity)?;
            analysis::paint(map, values, value_size, painted).map(|()| map.count)
        })
    }
}

/// Sets `*bytes` to the workspace for `spx_majority` and `spx_snap`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_majority_workspace_size(
    map: *const spx_label_map,
    classes: *const spx_label_map,
    bytes: *mut usize,
) -> Status {
    unsafe {
        sizing(map, bytes, |map| {
            analysis::majority_workspace_size(
                map,
                &spx_label_map::read(classes, &mut Buffers::sizing())?,
            )
        })
    }
}

/// Finds the commonest class in each region, and the lowest of those that tie.
///
/// `classes` covers the same picture at any resolution; each pixel takes the class under its
/// centre. Class -1 casts no vote, and a region without votes gets -1. `winners` has room for
/// `capacity` elements, at least the map's count.
///
/// `count` may be null. It gets the map's count, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_majority(
    map: *const spx_label_map,
    classes: *const spx_label_map,
    workspace: *mut c_void,
    workspace_size: usize,
    winners: *mut i32,
    capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let classes = spx_label_map::read(classes, buffers)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            let winners = buffers.output(winners, capacity)?;
            analysis::majority(map, &classes, workspace, winners).map(|()| map.count)
        })
    }
}

/// As `spx_majority`, but sets each pixel of the dense `snapped` to its region's class, and to -1
/// where masked. `capacity` is at least the number of pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_snap(
    map: *const spx_label_map,
    classes: *const spx_label_map,
    workspace: *mut c_void,
    workspace_size: usize,
    snapped: *mut i32,
    capacity: usize,
    count: *mut usize,
) -> Status {
    unsafe {
        with_map(map, count, |map, buffers| {
            let classes = spx_label_map::read(classes, buffers)?;
            let workspace = buffers.output(workspace.cast(), workspace_size)?;
            let snapped = buffers.output(snapped, capacity)?;
            analysis::snap(map, &classes, workspace, snapped).map(|()| map.count)
        })
    }
}

/// Sets `*bytes` to the workspace for `spx_adjacency` with arrays of this `capacity`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_adjacency_workspace_size(
    map: *const spx_label_map,
    capacity: usize,
    bytes: *mut usize,
) -> Status {
    unsafe { sizing(map, bytes, |map| analysis::adjacency_workspace_size(map, capacity)) }
}

/// Lists each region's neighbours, however many. Masked pixels border nothing.
///
/// The contrast between two pixels is the Euclidean distance between their `channels` samples in
/// `values`, or else the mean of their samples in `edge_map`. With both null it is 0; giving both
/// is `SPX_STATUS_OPTION`.
///
/// `entries` may be null. It gets the number of entries, or the amount that comes with a status.
/// With too little room that is a capacity that suffices, for which the workspace is sized anew.
/// It is exact up to `6 * count` (`18 * count` in a volume).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_adjacency(
    map: *const spx_label_map,
    values: *const spx_view,
    channels: usize,
    edge_map: *const spx_view,
    workspace: *mut c_void,
    workspace_size: usize,
    arrays: *const spx_adjacency_arrays,
    entries: *mut usize,
) -> Status {
    unsafe {
        with_map(map, entries, |map, buffers| {
            let values = read_values(values, channels, map.shape, buffers)?;
            let contrast = match (values, read_values(edge_map, 1, map.shape, buffers)?) {
                (None, None) => Contrast::None,
                (Some(values), None) => Contrast::Difference(values),
                (None, Some(edges)) => Contrast::EdgeMap(edges.view),
                (Some(_), Some(_)) => return Err(Status::Option.into()),
            };
            let arrays = Buffers::new().input(arrays, 1)?[0];
            let outputs = Adjacency {
                offsets: buffers.output(arrays.offsets, arrays.offset_capacity)?,
                neighbours: buffers.output(arrays.neighbours, arrays.capacity)?,
                lengths: buffers.optional(arrays.lengths, arrays.capacity)?,
                contrasts: buffers.optional(arrays.contrasts, arrays.capacity)?,
                affinities: buffers.optional(arrays.affinities, arrays.capacity)?,
            };
            analysis::adjacency(
                map,
                contrast,
                buffers.output(workspace.cast(), workspace_size)?,
                outputs,
            )
        })
    }
}

/// Lists the pixels of each region. Region `r` gets the elements of `pixels` from `offsets[r]` up
/// to `offsets[r + 1]`: rising indices into the labels.
///
/// `offset_capacity` is at least the map's count plus one, and `pixel_capacity` at least the number
/// of pixels that are not masked. `valid` may be null. It gets that number, or the amount that
/// comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_members(
    map: *const spx_label_map,
    offsets: *mut u32,
    offset_capacity: usize,
    pixels: *mut u32,
    pixel_capacity: usize,
    valid: *mut usize,
) -> Status {
    unsafe {
        with_map(map, valid, |map, buffers| {
            let offsets = buffers.output(offsets, offset_capacity)?;
            analysis::members(map, offsets, buffers.output(pixels, pixel_capacity)?)
        })
    }
}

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

/// Sets `*bytes` to the workspace for `spx_repair`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_repair_workspace_size(
    width: usize,
    height: usize,
    depth: usize,
    bytes: *mut usize,
) -> Status {
    let shape = Shape::volume(width, height, depth);
    unsafe { report_required(bytes, || analysis::repair_workspace_size(shape)) }
}

/// Makes each connected piece of a label map a region, and merges the small ones, in place.
/// `labels` is dense, with `width * height * depth` elements of -1 or more. The regions are
/// numbered from 0 in the order of their first pixels, and masked pixels stay -1.
///
/// A piece is small under `min_area` pixels, or under `min_percent` (up to 100) of the mean area as
/// in OpenCV's `enforceLabelConnectivity`. It joins the neighbour along more than half of its
/// border, or else some other neighbour. Only a piece that the mask cuts off stays small.
///
/// `count` may be null. It gets the number of regions, or the amount that comes with a status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_repair(
    labels: *mut i32,
    width: usize,
    height: usize,
    depth: usize,
    min_area: usize,
    min_percent: usize,
    workspace: *mut c_void,
    workspace_size: usize,
    count: *mut usize,
) -> Status {
    let (shape, mut buffers) = (Shape::volume(width, height, depth), Buffers::new());
    unsafe {
        report(count, || {
            shape.check()?;
            let labels = buffers.output(labels, shape.pixels())?;
            let min_area = MinArea { pixels: min_area, percent: min_percent };
            analysis::repair(
                labels,
                shape,
                min_area,
                buffers.output(workspace.cast(), workspace_size)?,
            )
        })
    }
}
