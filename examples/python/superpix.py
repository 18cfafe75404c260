"""Superpixels for NumPy arrays: a ctypes binding of the superpix C library.

Arrays are passed as they are, with their strides, and never copied. The library is found at
SUPERPIX_LIBRARY, or in the `build` folder of this checkout, or on the system's search path.
The modules beside this one bind the other calls.
"""

import ctypes
import operator
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from ctypes import POINTER, byref, c_double, c_float, c_int32, c_size_t, c_ssize_t, c_void_p, sizeof
from ctypes.util import find_library
from functools import cache, partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Labels = NDArray[np.int32]
ProgressFunction = Callable[[float], bool | None] | None

_METHODS = ("fast", "accurate", "ergc", "cuts")
_FORMATS: tuple[str, ...] = ("plain", "rgb", "bgr", "rgba", "bgra", "argb", "abgr", "lab", "rgb565")
_FORMATS += ("nv12", "nv21", "i420", "yuyv", "uyvy")
_BOUNDARIES = ("default", "model", "contrast", "pixel_map", "pair_map")
_VECTORS = ("best", "avx2", "sse4", "baseline")
_SAMPLES = {np.dtype(name): code for code, name in enumerate(("u1", "u2", "i2", "f4", "f8"))}
_SAMPLES[np.dtype(bool)] = 0
_MOST_THREADS = 1024
_LARGEST_KEPT = 64 << 20
_kept = threading.local()


_Task = ctypes.CFUNCTYPE(None, c_void_p, c_size_t)
_ParallelFor = ctypes.CFUNCTYPE(None, c_void_p, c_size_t, _Task, c_void_p)
Progress = ctypes.CFUNCTYPE(c_int32, c_void_p, c_float)


class View(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("sample", c_int32), ("strides", c_ssize_t * 4))


class Image(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("sides", c_size_t * 3),
        ("channels", c_size_t),
        ("format", c_int32),
        ("samples", View),
        ("chroma", View * 2),
        ("mask", View),
        ("depth_map", View),
        ("depth_weight", c_float),
        ("spacing", c_float * 3),
        ("weights", POINTER(c_float)),
        ("range", c_double * 2),
    )


class _Options(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("count", c_size_t),
        ("method", c_int32),
        ("compactness", c_float),
        ("min_island_area", c_size_t),
        ("boundaries", c_int32),
        ("vectors", c_int32),
        ("edge_map", View),
        ("ergc", c_void_p),
        ("cuts", c_void_p),
        ("threads", c_size_t),
        ("parallel_for", _ParallelFor),
        ("parallel_user", c_void_p),
        ("progress", Progress),
        ("progress_user", c_void_p),
    )


class Extras(ctypes.Structure):
    """`spx_extras`: the outputs besides the labels."""

    _fields_ = (
        ("size", c_size_t),
        ("distances", c_void_p),
        ("distance_capacity", c_size_t),
        ("merges", c_void_p),
        ("merge_capacity", c_size_t),
    )


@cache
def library() -> ctypes.CDLL:
    built = Path(__file__).resolve().parent.parent.parent / "build" / "libsuperpix.so"
    path = os.environ.get("SUPERPIX_LIBRARY") or (built if built.exists() else None)
    return ctypes.CDLL(str(path or find_library("superpix") or "libsuperpix.so"))


class Error(ValueError):
    """A call's `spx_status` and the amount that came with it."""

    def __init__(self, message: str, status: int = 0, amount: int = 0) -> None:
        super().__init__(message)
        self.status, self.amount = status, amount


def call(name: str, *arguments: object) -> int:
    """Calls a function whose last parameter gets a number, and returns that number."""
    number = c_size_t()
    if status := getattr(library(), name)(*arguments, byref(number)):
        text = ctypes.create_string_buffer(192)
        library().spx_status_describe(status, number, text, c_size_t(len(text)))
        raise Error(text.value.decode(), status, number.value)
    return number.value


def run(name: str, inputs: Sequence[object], needed: int, *outputs: object) -> int:
    """Likewise, with a workspace of `needed` bytes between the inputs and the outputs."""
    # Fresh pages cost a tenth of a call, so each thread keeps a workspace of modest size. It is
    # taken out meanwhile, since a callback may make another call.
    workspace, pointer = vars(_kept).pop("workspace", (None, None))
    if workspace is None or workspace.size < needed:
        workspace = np.empty(needed, np.uint8)
        pointer = c_void_p(workspace.ctypes.data)
    try:
        return call(name, *inputs, pointer, c_size_t(needed), *outputs)
    finally:
        if workspace.size <= _LARGEST_KEPT:
            _kept.workspace = workspace, pointer


def code(names: Sequence[str], name: str) -> int:
    """An enumerator's value. An unknown name gets one that the library refuses."""
    return names.index(name) if name in names else -1


def size(number: int) -> int:
    """A number as a `size_t`, which ctypes would wrap. The library refuses what is out of range."""
    return min(max(operator.index(number), 0), sys.maxsize)


def as_int32(name: str, values: ArrayLike) -> Labels:
    """Whole numbers as a dense array, refusing any that would change."""
    given = np.asarray(values)
    if given.dtype == np.int32:
        return np.ascontiguousarray(given)
    with np.errstate(invalid="ignore"):
        dense = np.ascontiguousarray(given, np.int32)
    if not np.array_equal(dense, given):
        raise ValueError(f"{name} must hold whole numbers that fit 32 bits")
    return dense


def buffer(array: Array) -> tuple[c_void_p, c_size_t]:
    """The pointer and the length of a dense array."""
    return c_void_p(array.ctypes.data), c_size_t(array.size)


def view(array: Array, axes: int) -> View:
    """Views an array of `axes` spatial axes, and perhaps channels after them."""
    strides = (*array.strides[axes - 1 :: -1], 0)[:3] + (*array.strides[axes:], 0)[:1]
    return View(array.ctypes.data, _SAMPLES.get(array.dtype, -1), strides)


def sides(shape: tuple[int, ...]) -> tuple[int, ...]:
    """The width, the height and the depth."""
    return (*shape[::-1], 1)[:3]


def _matching(name: str, array: Array, shape: tuple[int, ...]) -> Array:
    if array.shape != shape:
        raise ValueError(f"{name} has shape {array.shape}, but must have {shape}")
    return array


class Description(TypedDict, total=False):
    """What can be said about an image. Axes are in NumPy's order: (z,) y, x."""

    channel_axis: int | None
    """The last by default. None marks a grey volume, and a 2-D array needs nothing."""
    format: str
    """An `spx_format` in lower case; by default rgb for 3 channels, rgba for 4, or else plain.
    NV12, NV21 and I420 come as in OpenCV, one 2-D array of 3/2 the height."""
    mask: Array | None
    """0 where a pixel is left out. Types other than bool and uint8 are converted."""
    spacing: Sequence[float] | None
    weights: Sequence[float] | None
    """One for each channel. They make the default format plain."""
    range: tuple[float, float] | None
    """The lowest and highest value, instead of taking them from the data."""
    depth_map: Array | None
    depth_weight: float


class Settings(Description, total=False):
    """The further keywords of `segment`. `superpix.h` explains them."""

    compactness: float
    min_island_area: int
    boundaries: str | Array
    """default, model or contrast; or an edge map of the image's shape, which may have a last
    axis with the chances along x, y (and z)."""
    threads: int
    progress: ProgressFunction
    """Gets the share done, and returns False to cancel. An exception cancels too, and is raised."""
    vectors: str
    """best, avx2, sse4 or baseline."""


def describe(image: Array, given: Description) -> tuple[Image, tuple[int, ...]]:
    """An array as an `spx_image`, and its spatial shape. The arrays must outlive it."""
    channel_axis, weights = given.get("channel_axis", -1), given.get("weights")
    shape, channels = image.shape, 1
    if channel_axis is not None and image.ndim > 2:
        image = image if channel_axis == -1 else np.moveaxis(image, channel_axis, -1)
        shape, channels = image.shape[:-1], image.shape[-1]
    if len(shape) not in (2, 3):
        raise ValueError("the image must have 2 or 3 spatial axes; see channel_axis")
    colour = {3: "rgb", 4: "rgba"} if weights is None else {}
    pixel_format = given.get("format", colour.get(channels, "plain"))
    described = Image.from_buffer_copy(_defaults()[0])
    if pixel_format in ("nv12", "nv21", "i420"):
        if len(shape) > 2 or shape[0] % 3 or shape[1] % 2 or not image.flags.c_contiguous:
            raise ValueError("a YUV frame is one dense 2-D array, 3/2 as high as its even picture")
        shape = (shape[0] // 3 * 2, shape[1])
        frame = c_void_p(image.ctypes.data), *map(c_size_t, (shape[1], shape[0], shape[1]))
        struct = byref(described), c_size_t(described.size)
        library().spx_image_init(*struct, *frame, code(_FORMATS, pixel_format))
    described.sides = sides(shape)
    described.channels, described.format = channels, code(_FORMATS, pixel_format)
    described.samples = view(image, len(shape))
    if (mask := given.get("mask")) is not None:
        mask = described.kept_mask = mask if mask.dtype in (bool, np.uint8) else mask != 0
        described.mask = view(_matching("mask", mask, shape), len(shape))
    if (depth_map := given.get("depth_map")) is not None:
        described.depth_map = view(_matching("depth_map", depth_map, shape), len(shape))
        described.depth_weight = given.get("depth_weight", described.depth_weight)
    if (spacing := given.get("spacing")) is not None:
        described.spacing = (*_matching("spacing", np.array(spacing), (len(shape),))[::-1], 1)[:3]
    if weights is not None:
        described.weights = (c_float * channels)(
            *_matching("weights", np.array(weights), (channels,))
        )
    if (ends := given.get("range")) is not None:
        # Two zeros would mean no range to the library, which refuses NaN.
        described.range = tuple(ends) if any(ends) else (np.nan, np.nan)
    return described, shape


@cache
def _defaults() -> tuple[Image, _Options]:
    image, options, none = Image(), _Options(), c_size_t(0)
    library().spx_image_init(byref(image), c_size_t(sizeof(image)), None, none, none, none, 0)
    library().spx_options_init(byref(options), c_size_t(sizeof(options)), none)
    return image, options


@cache
def _parallel_for(threads: int, _process: int) -> Any:
    """A pool for each process, since a forked one has lost its threads."""
    jobs: SimpleQueue[tuple[Callable[[], None], SimpleQueue[None]]] = SimpleQueue()

    def serve() -> None:
        while True:
            job, finished = jobs.get()
            job()
            finished.put(None)

    def run_tasks(_user: int, count: int, task: Callable[[int, int], None], context: int) -> None:
        finished: SimpleQueue[None] = SimpleQueue()
        for index in range(1, count):
            jobs.put((partial(task, context, index), finished))
        try:
            task(context, 0)
        finally:
            for _ in range(1, count):
                finished.get()

    for _ in range(threads - 1):
        threading.Thread(target=serve, daemon=True).start()
    return _ParallelFor(run_tasks)


class Listener(AbstractContextManager[object]):
    """Passes progress on. ctypes would drop an exception, so one cancels and is raised on exit."""

    def __init__(self, progress: ProgressFunction) -> None:
        raised: list[BaseException] = []

        def cancels(_user: int, done: float) -> bool:
            try:
                goes_on = progress(done) if progress else None
                return goes_on is not None and not goes_on
            except BaseException as error:
                raised.append(error)
                return True

        self._raised, self.callback = raised, Progress(cancels) if progress else Progress()

    def __exit__(self, *_: object) -> None:
        if self._raised:
            raise self._raised.pop() from None


class Problem:
    """An image and the options for it, as the C calls take them."""

    def __init__(self, image: Array, count: int, method: str, settings: Settings) -> None:
        if unknown := settings.keys() - Settings.__optional_keys__:
            raise TypeError(f"unknown keywords: {', '.join(sorted(unknown))}")
        image = np.asarray(image)
        self._arrays = image, settings
        self.image, self.shape = describe(image, settings)
        self.options = options = _Options.from_buffer_copy(_defaults()[1])
        options.count = size(count)
        options.method = code(_METHODS, method)
        options.compactness = settings.get("compactness", options.compactness)
        options.min_island_area = size(settings.get("min_island_area", 0))
        options.vectors = code(_VECTORS, settings.get("vectors", "best"))
        boundaries = settings.get("boundaries", "default")
        if isinstance(boundaries, np.ndarray):
            axes, pairs = len(self.shape), boundaries.ndim > len(self.shape)
            shape = (*self.shape, axes) if pairs else self.shape
            options.edge_map = view(_matching("boundaries", boundaries, shape), axes)
            boundaries = "pair_map" if pairs else "pixel_map"
        options.boundaries = code(_BOUNDARIES, boundaries)
        options.threads = size(settings.get("threads", 1))
        if 1 < options.threads <= _MOST_THREADS:
            options.parallel_for = _parallel_for(options.threads, os.getpid())
        self._listener = Listener(settings.get("progress"))
        options.progress = self._listener.callback
        self.structs = byref(self.image), byref(options)

    def size(self, name: str) -> int:
        """Makes a sizing call. It refuses an absurd shape, so make it before any output."""
        return call(name, *self.structs)

    def run(self, name: str, needed: int, *outputs: object) -> int:
        """Makes a call that starts with the image, the options and a workspace."""
        with self._listener:
            return run(name, self.structs, needed, *outputs)

    def segment(self, extras: Extras | None = None) -> tuple[Labels, int]:
        """The labels and the number of regions."""
        needed, labels = self.size("spx_workspace_size"), np.empty(self.shape, np.int32)
        if extras is None:
            return labels, self.run("spx_segment", needed, *buffer(labels))
        extras.size = sizeof(Extras)
        return labels, self.run("spx_segment_with", needed, *buffer(labels), byref(extras))


def segment(
    image: Array, count: int, *, method: str = "fast", **settings: Unpack[Settings]
) -> Labels:
    """Returns the region of each pixel, from 0 to count - 1, and -1 where it is masked.

    The image holds uint8, uint16, int16, float32 or float64. The method is fast, accurate, ergc or
    cuts. The other keywords are those of `Settings`. Bad input raises a ValueError.
    """
    return Problem(image, count, method, settings).segment()[0]


def edge_map(image: Array, *, pairs: bool = False, **settings: Unpack[Settings]) -> Array:
    """The chance that each pixel is on a boundary, which guides the accurate method.

    With `pairs`, a last axis has the chance before the next pixel along x, y (and z).
    """
    problem = Problem(image, 1, "accurate", settings)
    needed = problem.size("spx_edge_map_workspace_size")
    chances = np.empty((*problem.shape, len(problem.shape)) if pairs else problem.shape, np.float32)
    problem.run("spx_edge_map", needed, int(pairs), *buffer(chances))
    return chances
