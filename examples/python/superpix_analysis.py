"""Calls on any label map, in 2-D and 3-D: statistics, adjacency, outlines and repair.

Labels are integers from 0, with -1 for masked pixels. Axes are in NumPy's order: (z,) y, x. An
image has the labels' shape, and perhaps channels after it. `count` is the number of regions, by
default one more than the largest label. Bad input raises a ValueError.
"""

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_size_t, c_void_p
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from superpix import Array, Error, Labels, buffer, call, code, run, sides, size
from superpix_label_map import MAX_REGIONS, LabelMap, dense
from superpix_label_map import count_regions as count_regions

_OUTPUT_TOO_SMALL = 6
_OUTLINES = ("thin", "thick", "opencv_thin", "opencv_thick")
_REGION = np.dtype(
    [
        ("area", "i8"),
        ("start", "i4", 3),
        ("end", "i4", 3),
        ("centroid", "f8", 3),
        ("moments", "f8", 6),
    ]
)
_RING = np.dtype([("region", "i4"), ("is_hole", "u4"), ("first", np.uintp), ("length", np.uintp)])
# Where `spx_region` keeps each element of the covariance over z, y, x.
_MOMENTS = np.array([[2, 4, 5], [4, 1, 3], [5, 3, 0]])


class _AdjacencyArrays(ctypes.Structure):
    _fields_ = (
        ("offsets", c_void_p),
        ("offset_capacity", c_size_t),
        ("entries", c_void_p * 4),
        ("capacity", c_size_t),
    )


class Statistics(NamedTuple):
    """A row for each region, as in `spx_region`; all 0 for an empty one."""

    area: NDArray[np.int64]
    start: NDArray[np.int32]
    """The lowest coordinates."""
    end: NDArray[np.int32]
    """One more than the highest."""
    centroid: NDArray[np.float64]
    moments: NDArray[np.float64]
    """The covariance matrix of the pixels' coordinates."""
    means: NDArray[np.float64]
    """Of the image: a column for each channel, if it has that axis."""
    variances: NDArray[np.float64]


def statistics(
    labels: Array, image: Array | None = None, *, count: int | None = None
) -> Statistics:
    """Measures each region, and the image on it."""
    given, axes = LabelMap(labels, count), labels.ndim
    values, channels = given.values(image)
    needed = given.workspace_size("statistics", channels)
    regions = np.empty(given.count, _REGION)
    shape = given.count, *((0,) if image is None else image.shape[axes:])
    means, variances = np.empty(shape), np.empty(shape)
    outputs = *buffer(regions), means.ctypes, *buffer(variances)
    run("spx_statistics", (byref(given), values, channels), needed, *outputs)
    start, end, centroid = (regions[name][:, axes - 1 :: -1] for name in Statistics._fields[1:4])
    moments = regions["moments"][:, _MOMENTS[-axes:, -axes:]]
    return Statistics(regions["area"], start, end, centroid, moments, means, variances)


def paint(labels: Array, values: Array, *, background: ArrayLike = 0) -> Array:
    """Gives each pixel its region's row of `values`, and masked pixels the `background`."""
    if values.dtype.hasobject:
        raise ValueError("values cannot be Python objects")
    given, values = LabelMap(labels, len(values)), np.ascontiguousarray(values)
    painted = np.empty(labels.shape + values.shape[1:], values.dtype)
    painted[...] = background
    sizes = c_size_t(values.nbytes), c_size_t(painted.nbytes // max(labels.size, 1))
    call("spx_paint", byref(given), values.ctypes, *sizes, painted.ctypes, c_size_t(painted.nbytes))
    return painted


def majority(labels: Array, classes: Array, *, count: int | None = None) -> Labels:
    """The commonest class in each region. `classes` may have any resolution; -1 casts no vote."""
    given, voters = LabelMap(labels, count), LabelMap(classes)
    needed = given.workspace_size("majority", byref(voters))
    winners = np.empty(given.count, np.int32)
    run("spx_majority", (byref(given), byref(voters)), needed, *buffer(winners))
    return winners


def snap(labels: Array, classes: Array, *, count: int | None = None) -> Labels:
    """Gives each pixel its region's `majority`, and masked pixels -1."""
    given, voters = LabelMap(labels, count), LabelMap(classes)
    needed = given.workspace_size("majority", byref(voters))
    snapped = np.empty(labels.shape, np.int32)
    run("spx_snap", (byref(given), byref(voters)), needed, *buffer(snapped))
    return snapped


class Adjacency(NamedTuple):
    """CSR arrays. All but `offsets` have an entry for each border in each direction."""

    offsets: NDArray[np.uint32]
    neighbours: NDArray[np.uint32]
    lengths: NDArray[np.uint32]
    contrasts: NDArray[np.float32]
    affinities: NDArray[np.float32]


def adjacency(
    labels: Array,
    image: Array | None = None,
    *,
    edge_map: Array | None = None,
    count: int | None = None,
) -> Adjacency:
    """Lists each region's neighbours.

    A border's contrast is the mean distance between the image's pixels across it, or else the mean
    of the edge map along it.
    """
    given = LabelMap(labels, count)
    if edge_map is not None and given.channels(edge_map) != 1:
        raise ValueError("an edge map has one channel")
    inputs = byref(given), *given.values(image), given.values(edge_map)[0]

    def fill(capacity: int) -> Adjacency:
        needed = given.workspace_size("adjacency", c_size_t(capacity))
        offsets = np.empty(given.count + 1, np.uint32)
        columns = [np.empty(capacity, kind) for kind in ("u4", "u4", "f4", "f4")]
        arrays = _AdjacencyArrays(*buffer(offsets), tuple(c.ctypes.data for c in columns), capacity)
        entries = run("spx_adjacency", inputs, needed, byref(arrays))
        return Adjacency._make([offsets, *(column[:entries] for column in columns)])

    # Connected regions fit the first guess. Otherwise the library says what does.
    try:
        return fill((6 if labels.ndim == 2 else 18) * given.count)
    except Error as error:
        if error.status != _OUTPUT_TOO_SMALL:
            raise
        return fill(error.amount)


def members(
    labels: Array, *, count: int | None = None
) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Offsets and flat indices: region r has the pixels `indices[offsets[r] : offsets[r + 1]]`."""
    given = LabelMap(labels, count)
    offsets = np.empty(min(given.count, MAX_REGIONS) + 1, np.uint32)
    pixels = np.empty(labels.size, np.uint32)
    return offsets, pixels[: call("spx_members", byref(given), *buffer(offsets), *buffer(pixels))]


def boundary_mask(labels: Array, style: str = "thin") -> NDArray[np.uint8]:
    """255 on boundaries. The styles are thin, thick, opencv_thin and opencv_thick."""
    given, mask = LabelMap(labels, MAX_REGIONS), np.empty(labels.shape, np.uint8)
    call("spx_boundary_mask", byref(given), code(_OUTLINES, style), *buffer(mask))
    return mask


def overlay(
    labels: Array, image: Array, colour: Sequence[float] | float, style: str = "thin"
) -> Array:
    """A copy of the image with the boundaries drawn on it."""
    if image.dtype.hasobject:
        raise ValueError("an image cannot hold Python objects")
    given, picture = LabelMap(labels, MAX_REGIONS), np.array(image, order="C")
    pixel = np.full(given.channels(image), colour, image.dtype)
    inputs = byref(given), code(_OUTLINES, style), pixel.ctypes, c_size_t(pixel.nbytes)
    canvas = picture.ctypes, c_size_t(picture.nbytes), c_size_t(labels.shape[-1] * pixel.nbytes)
    run("spx_overlay", inputs, given.workspace_size("overlay"), *canvas)
    return picture


class Polygon(NamedTuple):
    """A connected piece. Its rings are closed rows of (x, y), on the corners of pixels."""

    region: int
    outside: NDArray[np.int32]
    holes: list[NDArray[np.int32]]


def polygons(labels: Array, *, count: int | None = None) -> list[Polygon]:
    """Traces each piece of each region of a 2-D map, in the order of the regions."""
    given, point_count = LabelMap(labels, count), c_size_t()
    inputs, needed = [byref(given)], given.workspace_size("polygons")
    rings = np.empty(run("spx_polygon_sizes", inputs, needed, byref(point_count)), _RING)
    points = np.empty((point_count.value, 2), np.int32)
    run("spx_polygons", inputs, needed, *buffer(rings), points.ctypes, point_count)
    found: list[Polygon] = []
    for region, is_hole, first, length in rings.tolist():
        if is_hole:
            found[-1].holes.append(points[first : first + length])
        else:
            found.append(Polygon(region, points[first : first + length], []))
    return found


def repair(labels: Array, min_area: int = 0, *, min_percent: int = 0) -> Labels:
    """Makes each connected piece a region, and merges the small ones into a neighbour.

    Small is under `min_area` pixels, or under `min_percent` of the mean area.
    """
    repaired = dense(labels).copy()
    shape = [c_size_t(side) for side in sides(repaired.shape)]
    inputs = repaired.ctypes, *shape, c_size_t(size(min_area)), c_size_t(size(min_percent))
    run("spx_repair", inputs, call("spx_repair_workspace_size", *shape))
    return repaired
