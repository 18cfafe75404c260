"""Calls on any label map, in 2-D and 3-D: statistics, pooling, adjacency, outlines and repair.

Labels are integers from 0, with -1 for masked pixels. Axes are in NumPy's order: (z,) y, x. An
image has the labels' shape, and perhaps channels along `channel_axis`; where it is a masked array,
those pixels are left out. `count` is the number of regions, by default one more than the largest
label. `nodata`, a value or NaN, leaves out each pixel whose channels all have it, or that has any
NaN. A `depth_map`, in place of an image, leaves out its missing readings. Bad input raises a
ValueError.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._arrays import Array, Labels
from ._label_maps import (
    misfit,
    read_classes,
    read_depth_map,
    read_labels,
    with_features,
    with_image_or_depth,
    with_values,
)
from .label_map import count_regions

__all__ = [
    "Adjacency",
    "Planes",
    "Polygon",
    "Statistics",
    "adjacency",
    "boundary_mask",
    "count_regions",
    "edge_index",
    "majority",
    "mask_missing_depth",
    "mask_nodata",
    "members",
    "overlay",
    "paint",
    "planes",
    "polygons",
    "pool",
    "repair",
    "snap",
    "statistics",
]


class Statistics(NamedTuple):
    """A row for each region; all 0 for an empty one."""

    area: NDArray[np.int64]
    start: NDArray[np.int32]
    """The lowest coordinates."""
    end: NDArray[np.int32]
    """One more than the highest."""
    centroid: NDArray[np.float64]
    moments: NDArray[np.float64]
    """The covariance matrix of the pixels' coordinates."""
    means: NDArray[np.float64]
    """Of the image, as are the rest: a column for each channel, if it has that axis."""
    variances: NDArray[np.float64]
    minima: NDArray[np.float64]
    maxima: NDArray[np.float64]


def statistics(
    labels: ArrayLike,
    image: ArrayLike | None = None,
    *,
    depth_map: ArrayLike | None = None,
    nodata: float | None = None,
    channel_axis: int | None = -1,
    count: float | None = None,
) -> Statistics:
    """Measures each region, and the image or the depth map on it, without the pixels left out."""
    given = with_image_or_depth(labels, image, depth_map, channel_axis, count, nodata)
    return Statistics._make(_native.statistics(*given))


def pool(
    labels: ArrayLike,
    features: ArrayLike,
    pooling: str = "mean",
    *,
    nodata: float | None = None,
    channel_axis: int | None = None,
    count: float | None = None,
) -> NDArray[np.float32]:
    """The mean or the max of a feature map over each region: a row of channels for each.

    `features` covers the same picture at any resolution, and each pixel takes the features under
    its centre. Any channels need their `channel_axis`, which is 0 for a network's (C, H, W), unless
    they follow the labels' own shape. An empty region gets 0.
    """
    regions, values, count = with_features(labels, features, channel_axis, count, nodata)
    return _native.pool(regions, values, pooling, count)


def mask_nodata(
    labels: ArrayLike, values: ArrayLike, nodata: float, *, channel_axis: int | None = None
) -> Labels:
    """The labels, with -1 where all channels of the values are `nodata`, or any is NaN.

    The values cover the same picture at any resolution, as the features of `pool` do.
    """
    return with_features(labels, values, channel_axis, None, float(nodata))[0]


def mask_missing_depth(labels: ArrayLike, depth_map: ArrayLike) -> Labels:
    """The labels, with -1 where the reading is zero, negative, NaN, infinite or masked."""
    regions = read_labels(labels)
    return _native.mask_missing_depth(regions, read_depth_map(regions, depth_map))


class Planes(NamedTuple):
    """A row for each region, in the depth map's unit; all 0 for one with no reading.

    Vectors are in the camera's frame: x to the right, y down and z ahead.
    """

    centroid: NDArray[np.float64]
    normal: NDArray[np.float64]
    """Of length 1, and facing the camera; 0 where the readings' pixels lie on one line."""
    error: NDArray[np.float64]
    """The root mean square distance of the points from the plane."""
    readings: NDArray[np.int64]


def planes(
    labels: ArrayLike, depth_map: ArrayLike, intrinsics: ArrayLike, *, count: float | None = None
) -> Planes:
    """Fits a plane to each region's readings, which are distances along the optical axis.

    `intrinsics` is (fx, fy, cx, cy) in pixels, or the 3x3 camera matrix. Zero, negative, NaN,
    infinite and masked readings are missing.
    """
    regions, camera = read_labels(labels), _arrays.complete("intrinsics", intrinsics)
    if camera.shape == (3, 3) and camera[0, 1] == 0 and camera[2].tolist() == [0, 0, 1]:
        camera = camera[[0, 1, 0, 1], [0, 1, 2, 2]]
    if camera.shape != (4,):
        raise ValueError(
            "intrinsics must be (fx, fy, cx, cy) or [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], but is"
            f" {camera.tolist()}"
        )
    depths = read_depth_map(regions, depth_map)
    return Planes._make(_native.planes(regions, depths, camera.tolist(), count))


def paint(labels: ArrayLike, values: ArrayLike, *, background: ArrayLike = 0) -> Array:
    """Gives each pixel its region's row of `values`, and masked pixels the `background`.

    Masked values give a masked array.
    """
    regions = read_labels(labels)
    if type(values) is not np.ndarray:
        if isinstance(values, np.ma.MaskedArray):
            hidden = paint(regions, np.ma.getmaskarray(values), background=False)
            return np.ma.array(paint(regions, values.data, background=background), mask=hidden)
        values = _arrays.as_array(values)
    if values.dtype.hasobject or not values.ndim:
        raise ValueError(
            f"values must have a row of numbers for each region, but is {values.dtype} of"
            f" shape {values.shape}"
        )
    rows, blank = _arrays.dense(values), np.zeros(values.shape[1:], values.dtype)
    if type(background) is int and not background:
        return _native.paint(regions, rows, blank)
    if np.ndim(background) <= blank.ndim:
        blank[...] = background
        return _native.paint(regions, rows, blank)
    painted, masked = _native.paint(regions, rows, blank), regions < 0
    painted[masked] = np.broadcast_to(background, painted.shape)[masked]
    return painted


def majority(
    labels: ArrayLike,
    classes: ArrayLike,
    *,
    nodata: float | None = None,
    count: float | None = None,
) -> Labels:
    """The commonest class in each region. `classes` may have any resolution; -1 and `nodata` cast
    no vote."""
    return _native.majority(read_labels(labels), read_classes(classes, nodata), count)


def snap(
    labels: ArrayLike,
    classes: ArrayLike,
    *,
    nodata: float | None = None,
    count: float | None = None,
) -> Labels:
    """Gives each pixel its region's `majority`, and masked pixels -1."""
    return _native.snap(read_labels(labels), read_classes(classes, nodata), count)


class Adjacency(NamedTuple):
    """CSR arrays. All but `offsets` have an entry for each border in each direction."""

    offsets: NDArray[np.uint32]
    neighbours: NDArray[np.uint32]
    lengths: NDArray[np.uint32]
    contrasts: NDArray[np.float32]
    affinities: NDArray[np.float32]

    @property
    def edge_index(self) -> NDArray[np.int64]:
        """The region and the neighbour of each entry, as two rows: a graph network's edges."""
        regions = np.arange(len(self.offsets) - 1, dtype=np.int64)
        degrees = (self.offsets[1:] - self.offsets[:-1]).astype(np.intp)
        return np.array((regions.repeat(degrees), self.neighbours), np.int64)


def adjacency(
    labels: ArrayLike,
    image: ArrayLike | None = None,
    *,
    edge_map: ArrayLike | None = None,
    depth_map: ArrayLike | None = None,
    nodata: float | None = None,
    channel_axis: int | None = -1,
    count: float | None = None,
) -> Adjacency:
    """Lists each region's neighbours.

    A border's contrast is the mean distance between the image's pixels across it, or else the mean
    of the edge map along it.
    """
    regions, samples, count = with_image_or_depth(
        labels, image, depth_map, channel_axis, count, nodata
    )
    edges = None
    if edge_map is not None:
        if samples is not None:
            raise ValueError("the contrast comes from an image or an edge map, but both are given")
        regions, edges, count = with_values(
            regions, "an edge map", edge_map, channel_axis, count, nodata
        )
        if edges.size != regions.size:
            raise ValueError(f"an edge map has one channel, but this has {edges.shape[-1]}")
    used, (offsets, neighbours, lengths, contrasts, affinities) = _native.adjacency(
        regions, samples, edges, count
    )
    return Adjacency(
        offsets, neighbours[:used], lengths[:used], contrasts[:used], affinities[:used]
    )


def edge_index(labels: ArrayLike) -> NDArray[np.int64]:
    """The region graph as PyTorch Geometric takes it: shape (2, E), sorted, in both directions.

    For values on its edges, use `adjacency`, whose entries come in the same order.
    """
    return adjacency(labels).edge_index


def members(
    labels: ArrayLike, *, count: float | None = None
) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Offsets and flat indices: region r has the pixels `indices[offsets[r] : offsets[r + 1]]`."""
    offsets, pixels, valid = _native.members(read_labels(labels), count)
    return offsets, pixels[:valid]


def boundary_mask(labels: ArrayLike, style: str = "thin") -> NDArray[np.uint8]:
    """255 on boundaries. The styles are thin, thick, opencv_thin and opencv_thick."""
    return _native.boundary_mask(read_labels(labels), style)


def overlay(
    labels: ArrayLike,
    image: ArrayLike,
    colour: ArrayLike,
    style: str = "thin",
    *,
    channel_axis: int | None = -1,
    in_place: bool = False,
) -> Array:
    """A copy of the image with the boundaries drawn on it, or `in_place` the array itself."""
    regions = read_labels(labels)
    picture: Any = image
    if not in_place:
        picture = image if isinstance(image, np.ndarray) else _arrays.as_array(_arrays.shown(image))
        picture = picture.copy()
    elif not isinstance(image, np.ndarray):
        raise ValueError(f"in_place needs a NumPy array, but the image is a {type(image).__name__}")
    canvas, axes = np.asarray(picture), regions.ndim
    if canvas.ndim > axes and channel_axis not in (-1, None):
        canvas = _arrays.channels_last(canvas, channel_axis or 0)
    if canvas.shape[:axes] != regions.shape or canvas.ndim > axes + 1:
        raise misfit("an image", canvas.shape, regions, channel_axis)
    if canvas.dtype.hasobject:
        raise ValueError("an image must hold numbers, but this holds Python objects")
    pixel = np.empty(canvas.shape[axes:] or 1, canvas.dtype)
    pixel[...] = colour
    if canvas.flags.c_contiguous and not np.may_share_memory(canvas, regions):
        _native.overlay(regions, canvas, pixel, style)
    else:
        canvas[_native.boundary_mask(regions, style) > 0] = pixel
    drawn: Array = picture
    return drawn


class Polygon(NamedTuple):
    """A connected piece. Its rings are closed rows of (x, y), on the corners of pixels."""

    region: int
    outside: NDArray[np.int32]
    holes: list[NDArray[np.int32]]


def polygons(labels: ArrayLike, *, count: float | None = None) -> list[Polygon]:
    """Traces each piece of each region of a 2-D map, in the order of the regions."""
    return _native.polygons(read_labels(labels), count, Polygon)


def repair(labels: ArrayLike, min_area: float = 0, *, min_percent: float = 0) -> Labels:
    """Makes each connected piece a region, and merges the small ones into a neighbour.

    Small is under `min_area` pixels, or under `min_percent` of the mean area.
    """
    return _native.repair(read_labels(labels), min_area, min_percent)
