"""Calls on any label map, in 2-D and 3-D: statistics, pooling, adjacency, outlines and repair.

Labels are integers from 0, with -1 for masked pixels. Axes are in NumPy's order: (z,) y, x. An
image has the labels' shape, and perhaps channels along `channel_axis`; where it is a masked array,
those pixels are left out. `count` is the number of regions, by default one more than the largest
label. Bad input raises a ValueError.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._arrays import Array, Labels
from ._label_maps import leave_out, misfit, read_labels, read_values, with_values
from .label_map import count_regions

__all__ = [
    "Adjacency",
    "Polygon",
    "Statistics",
    "adjacency",
    "boundary_mask",
    "count_regions",
    "edge_index",
    "majority",
    "members",
    "overlay",
    "paint",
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
    channel_axis: int | None = -1,
    count: float | None = None,
) -> Statistics:
    """Measures each region, and the image on it."""
    if image is None:
        return Statistics._make(_native.statistics(read_labels(labels), None, count))
    return Statistics._make(
        _native.statistics(*with_values(labels, "an image", image, channel_axis, count))
    )


def pool(
    labels: ArrayLike,
    features: ArrayLike,
    pooling: str = "mean",
    *,
    channel_axis: int | None = None,
    count: float | None = None,
) -> NDArray[np.float32]:
    """The mean or the max of a feature map over each region: a row of channels for each.

    `features` covers the same picture at any resolution, and each pixel takes the features under
    its centre. Any channels need their `channel_axis`, which is 0 for a network's (C, H, W), unless
    they follow the labels' own shape. An empty region gets 0.
    """
    regions = read_labels(labels)
    if channel_axis is None and np.shape(features)[:-1] == regions.shape:
        channel_axis = -1
    values, hidden = read_values("a feature map", features, regions.ndim, channel_axis)
    if not 0 <= values.ndim - regions.ndim <= 1:
        raise misfit("a feature map", values.shape, regions, channel_axis)
    if hidden is not None:
        sides = zip(regions.shape, hidden.shape, strict=True)
        under = [(2 * np.arange(pixels) + 1) * cells // (2 * pixels) for pixels, cells in sides]
        regions, count = leave_out(regions, hidden[np.ix_(*under)], count)
    return _native.pool(regions, values, pooling, count)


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


def majority(labels: ArrayLike, classes: ArrayLike, *, count: float | None = None) -> Labels:
    """The commonest class in each region. `classes` may have any resolution; -1 casts no vote."""
    return _native.majority(read_labels(labels), read_labels(classes, "classes"), count)


def snap(labels: ArrayLike, classes: ArrayLike, *, count: float | None = None) -> Labels:
    """Gives each pixel its region's `majority`, and masked pixels -1."""
    return _native.snap(read_labels(labels), read_labels(classes, "classes"), count)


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
    channel_axis: int | None = -1,
    count: float | None = None,
) -> Adjacency:
    """Lists each region's neighbours.

    A border's contrast is the mean distance between the image's pixels across it, or else the mean
    of the edge map along it.
    """
    regions, samples, edges = read_labels(labels), None, None
    if image is not None:
        if edge_map is not None:
            raise ValueError("the contrast comes from an image or an edge map, but both are given")
        regions, samples, count = with_values(regions, "an image", image, channel_axis, count)
    elif edge_map is not None:
        regions, edges, count = with_values(regions, "an edge map", edge_map, channel_axis, count)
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
    rings, points = _native.polygons(read_labels(labels), count)
    found: list[Polygon] = []
    for region, is_hole, first, length in rings:
        if is_hole:
            found[-1].holes.append(points[first : first + length])
        else:
            found.append(Polygon(region, points[first : first + length], []))
    return found


def repair(labels: ArrayLike, min_area: float = 0, *, min_percent: float = 0) -> Labels:
    """Makes each connected piece a region, and merges the small ones into a neighbour.

    Small is under `min_area` pixels, or under `min_percent` of the mean area.
    """
    return _native.repair(read_labels(labels), min_area, min_percent)
