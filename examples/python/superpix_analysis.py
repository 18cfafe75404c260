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

from superpix import Array, Labels, as_int32, buffer, call, code, library, size, view, workspace

_OUTPUT_TOO_SMALL = 6
_OUTLINES = ("thin", "thick", "opencv thin", "opencv thick")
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


class _LabelMap(ctypes.Structure):
    _fields_ = (("labels", c_void_p), ("sides", c_size_t * 3), ("count", c_size_t))


class _AdjacencyArrays(ctypes.Structure):
    _fields_ = (
        ("offsets", c_void_p),
        ("offset_capacity", c_size_t),
        ("entries", c_void_p * 4),
        ("capacity", c_size_t),
    )


def _dense(labels: Array) -> Labels:
    if labels.ndim not in (2, 3) or labels.dtype.kind not in "biu":
        raise ValueError("labels must be a 2-D or 3-D array of integers")
    return as_int32("labels", labels)


def _sides(labels: Labels) -> tuple[int, ...]:
    return (*labels.shape[::-1], 1)[:3]


class _Map:
    """An `spx_label_map` that ctypes passes by reference."""

    def __init__(self, labels: Array, count: int | None = None) -> None:
        self.labels = labels = _dense(labels)
        self.count = call("spx_count_regions", *buffer(labels)) if count is None else size(count)
        self._as_parameter_ = byref(_LabelMap(labels.ctypes.data, _sides(labels), self.count))
        # The cheapest sizing call refuses an absurd count before any array is made for it.
        call("spx_overlay_workspace_size", self)

    def channels(self, image: Array) -> int:
        axes = self.labels.ndim
        if image.shape[:axes] != self.labels.shape or image.ndim > axes + 1:
            raise ValueError(
                f"an image of shape {image.shape} does not fit labels of {self.labels.shape}"
            )
        return int((*image.shape, 1)[axes])

    def values(self, image: Array | None) -> tuple[object, c_size_t]:
        if image is None:
            return None, c_size_t(0)
        channels = self.channels(image)
        return byref(view(image, self.labels.ndim)), c_size_t(channels)

    def workspace(self, name: str, *arguments: object) -> tuple[object, c_size_t]:
        return workspace(call(f"spx_{name}_workspace_size", self, *arguments))


class Statistics(NamedTuple):
    """A row for each region; all 0 for an empty one."""

    area: NDArray[np.int64]
    centroid: NDArray[np.float64]
    bbox: NDArray[np.int32]
    """The lowest coordinates, then one more than the highest."""
    moments: NDArray[np.float64]
    """The covariance matrix of the pixels' coordinates."""
    mean: NDArray[np.float64]
    """Of the image: a column for each channel, if it has that axis."""
    variance: NDArray[np.float64]


def statistics(
    labels: Array, image: Array | None = None, *, count: int | None = None
) -> Statistics:
    """Measures each region, and the image on it."""
    given, axes = _Map(labels, count), labels.ndim
    values, channels = given.values(image)
    scratch = given.workspace("statistics", channels)
    regions = np.empty(given.count, _REGION)
    shape = given.count, *((0,) if image is None else image.shape[axes:])
    mean, variance = np.empty(shape), np.empty(shape)
    outputs = *buffer(regions), mean.ctypes, *buffer(variance)
    call("spx_statistics", given, values, channels, *scratch, *outputs)
    centroid, start, end = (
        regions[name][:, axes - 1 :: -1] for name in ("centroid", "start", "end")
    )
    moments = regions["moments"][:, _MOMENTS[-axes:, -axes:]]
    return Statistics(regions["area"], centroid, np.hstack([start, end]), moments, mean, variance)


def paint(labels: Array, values: Array, *, background: ArrayLike = 0) -> Array:
    """Gives each pixel its region's row of `values`, and masked pixels the `background`."""
    if values.dtype.hasobject:
        raise ValueError("values cannot be Python objects")
    given, values = _Map(labels, len(values)), np.ascontiguousarray(values)
    painted = np.full(labels.shape + values.shape[1:], background, values.dtype)
    sizes = c_size_t(values.nbytes), c_size_t(painted.nbytes // max(labels.size, 1))
    call("spx_paint", given, values.ctypes, *sizes, painted.ctypes, c_size_t(painted.nbytes))
    return painted


def majority(labels: Array, classes: Array, *, count: int | None = None) -> Labels:
    """The commonest class in each region. `classes` may have any resolution; -1 casts no vote."""
    given, voters = _Map(labels, count), _Map(classes)
    scratch, winners = given.workspace("majority", voters), np.empty(given.count, np.int32)
    call("spx_majority", given, voters, *scratch, *buffer(winners))
    return winners


def snap(labels: Array, classes: Array) -> Labels:
    """Gives each pixel its region's `majority`, and masked pixels -1."""
    given, voters, snapped = _Map(labels), _Map(classes), np.empty(labels.shape, np.int32)
    call("spx_snap", given, voters, *given.workspace("majority", voters), *buffer(snapped))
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
    given = _Map(labels, count)
    if edge_map is not None and given.channels(edge_map) != 1:
        raise ValueError("an edge map has one channel")
    inputs = given, *given.values(image), given.values(edge_map)[0]

    def prepare(capacity: int) -> tuple[Adjacency, tuple[object, ...]]:
        scratch = given.workspace("adjacency", c_size_t(capacity))
        offsets = np.empty(given.count + 1, np.uint32)
        columns = [np.empty(capacity, kind) for kind in ("u4", "u4", "f4", "f4")]
        arrays = _AdjacencyArrays(*buffer(offsets), tuple(c.ctypes.data for c in columns), capacity)
        return Adjacency(offsets, *columns), (*inputs, *scratch, byref(arrays))

    # Connected regions fit the first guess. Otherwise the library says what does, or what is wrong.
    entries, guess = c_size_t(), (6 if labels.ndim == 2 else 18) * given.count
    graph, arguments = prepare(guess)
    if status := library().spx_adjacency(*arguments, byref(entries)):
        graph, arguments = prepare(entries.value if status == _OUTPUT_TOO_SMALL else guess)
        entries.value = call("spx_adjacency", *arguments)
    return Adjacency._make([graph.offsets, *(column[: entries.value] for column in graph[1:])])


def members(
    labels: Array, *, count: int | None = None
) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Offsets and flat indices: region r has the pixels `indices[offsets[r] : offsets[r + 1]]`."""
    given = _Map(labels, count)
    offsets, pixels = np.empty(given.count + 1, np.uint32), np.empty(labels.size, np.uint32)
    return offsets, pixels[: call("spx_members", given, *buffer(offsets), *buffer(pixels))]


def boundary_mask(labels: Array, style: str = "thin") -> NDArray[np.uint8]:
    """255 on boundaries. The styles are thin, thick, opencv thin and opencv thick."""
    mask = np.empty(labels.shape, np.uint8)
    call("spx_boundary_mask", _Map(labels), code(_OUTLINES, style), *buffer(mask))
    return mask


def overlay(
    labels: Array, image: Array, colour: Sequence[float] | float, style: str = "thin"
) -> Array:
    """A copy of the image with the boundaries drawn on it."""
    given, picture = _Map(labels), np.array(image, order="C")
    if image.dtype.hasobject:
        raise ValueError("an image cannot hold Python objects")
    pixel = np.full(given.channels(image), colour, image.dtype)
    pen = code(_OUTLINES, style), pixel.ctypes, c_size_t(pixel.nbytes)
    canvas = picture.ctypes, c_size_t(picture.nbytes), c_size_t(labels.shape[-1] * pixel.nbytes)
    call("spx_overlay", given, *pen, *given.workspace("overlay"), *canvas)
    return picture


class Polygon(NamedTuple):
    """A connected piece. Its rings are closed rows of (x, y), on the corners of pixels."""

    region: int
    outside: NDArray[np.int32]
    holes: list[NDArray[np.int32]]


def polygons(labels: Array) -> list[Polygon]:
    """Traces each piece of each region of a 2-D map, in the order of the regions."""
    given, point_count = _Map(labels), c_size_t()
    scratch = given.workspace("polygons")
    rings = np.empty(call("spx_polygon_sizes", given, *scratch, byref(point_count)), _RING)
    points = np.empty((point_count.value, 2), np.int32)
    call("spx_polygons", given, *scratch, *buffer(rings), points.ctypes, point_count)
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
    repaired = _dense(labels).copy()
    sides = [c_size_t(side) for side in _sides(repaired)]
    scratch = workspace(call("spx_repair_workspace_size", *sides))
    limits = c_size_t(size(min_area)), c_size_t(size(min_percent))
    call("spx_repair", repaired.ctypes, *sides, *limits, *scratch)
    return repaired
