//! Each region's neighbours and pixels in C.

use crate::Status;
use crate::analysis::{self, Adjacency, Contrast};
use crate::capi::buffers::Buffers;
use crate::capi::label_map::{read_values, sizing, spx_label_map, with_map};
use crate::capi::spx_view;
use core::ffi::c_void;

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
