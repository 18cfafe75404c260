"""A picture and its keywords, as the native calls take them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import SAMPLE_TYPES, Array
from ._axes import Shape, find_channel_axis
from ._settings import KEYWORDS

Problem = tuple[Array, Shape, dict[str, Any]]
"""The samples with any channels last, the spatial shape, and the keywords."""

_FRAME_FORMATS = ("nv12", "nv21", "i420", "nv12_full", "nv21_full", "i420_full", "p010")
"""Those whose chroma follows the luma, in one 2-D array of 3/2 the height."""


def describe(
    image: ArrayLike, count: float | None, method: str, keywords: Any, markers: Array | None = None
) -> Problem:
    """Checks and converts a call's arguments. `keywords` is a dict that it may change and keep."""
    settings: dict[str, Any] = keywords
    has_arrays = False
    if settings:
        if not KEYWORDS.issuperset(settings):
            unknown, known = ", ".join(settings.keys() - KEYWORDS), ", ".join(sorted(KEYWORDS))
            raise TypeError(f"unknown keywords: {unknown}; the known ones are {known}")
        if has_arrays := not _READERS.keys().isdisjoint(settings):
            _read_arrays(settings)
    if markers is not None:
        settings["markers"], has_arrays = markers, True

    if has_arrays and settings.get("scale") is not None:
        image = steady("the image", image)
    if type(image) is np.ndarray and image.dtype in SAMPLE_TYPES:
        samples, hidden = image, None
    else:
        samples, hidden = _read_picture(image)
        if settings.get("nodata") is not None:
            settings["nodata"] = _arrays.as_stored(settings["nodata"], image)
    shape = samples.shape
    if len(shape) > 2:
        axis = (
            settings.pop("channel_axis")
            if "channel_axis" in settings
            else find_channel_axis(shape, settings)
        )
        if axis is not None and axis != -1:
            samples = _arrays.channels_last(samples, axis)
            hidden = None if hidden is None else _arrays.channels_last(hidden, axis)
    else:
        axis = None
        settings.pop("channel_axis", None)
    sides, channels = (shape, 1) if axis is None else (samples.shape[:-1], samples.shape[-1])
    if not 2 <= len(sides) <= 3:
        raise ValueError(
            f"an image needs 2 or 3 spatial axes besides its channel_axis, but has shape {shape}"
        )

    if (pixel_format := settings.get("format")) is None:
        settings["format"] = guess_format(channels, settings)
    elif pixel_format in _FRAME_FORMATS:
        samples, sides = _read_frame(samples, hidden)
    if has_arrays:
        _check_shapes(settings, sides, channels)
    if hidden is not None:
        valid = ~(hidden if axis is None else hidden.any(axis=-1))
        mask = settings.get("mask")
        settings["mask"] = valid if mask is None else np.logical_and(mask, valid)
    if count is None and settings.get("region_size") is None:
        raise TypeError("give a count or a region_size, but both are None")
    settings["count"], settings["method"] = count, method
    return samples, sides, settings


def guess_format(channels: int, settings: dict[str, Any]) -> str:
    """The format of a picture whose caller names none."""
    if settings.get("weights") is not None:
        return "plain"
    return "rgb" if channels == 3 else "rgb_extra" if channels == 4 else "plain"


def steady(name: str, image: ArrayLike) -> ArrayLike:
    """Wide integers as floats. Narrowed by their values, their type could change between the
    frames of a video or the chunks of a picture."""
    if type(image) is np.ndarray and image.dtype in SAMPLE_TYPES:
        return image
    array, hidden = _arrays.unmask(name, _arrays.shown(image))
    if array.dtype.kind in "iu" and array.dtype.itemsize > 2:
        array = array.astype(np.float64)
    return array if hidden is None else np.ma.array(array, mask=hidden)


def _read_picture(image: ArrayLike) -> tuple[Array, _arrays.Hidden]:
    array, hidden = _arrays.unmask("the image", _arrays.shown(image))
    if array.dtype.kind == "b":
        return np.multiply(array, np.uint8(255)), hidden
    if hidden is not None and array.dtype not in SAMPLE_TYPES:
        # What lies under the mask must not widen the type.
        array = np.where(hidden, array.dtype.type(0), array)
    return _arrays.as_samples(array), hidden


def _read_frame(frame: Array, hidden: _arrays.Hidden) -> tuple[Array, Shape]:
    if frame.ndim != 2 or frame.shape[0] % 3 or frame.shape[1] % 2:
        raise ValueError(
            f"a YUV frame is one 2-D array, 3/2 as high as its even picture, but this has"
            f" shape {frame.shape}"
        )
    if hidden is not None:
        raise ValueError("a YUV frame cannot be a masked array; pass a mask of the picture's shape")
    return _arrays.dense(frame), (frame.shape[0] // 3 * 2, frame.shape[1])


def read_mask(name: str, given: ArrayLike) -> Array:
    mask = _arrays.filled(name, given, 0)
    if mask.dtype.itemsize == 1:
        return mask.view(np.uint8)
    return np.asarray((mask > 0) | (mask < 0) if mask.dtype.kind == "f" else mask != 0)


def _read_boundaries(name: str, given: ArrayLike) -> Array | str:
    """Floats run from 0 to 1, and 8 or 16 unsigned bits over their whole range."""
    if isinstance(given, str):
        return given
    chances = _arrays.filled(name, _arrays.shown(given), 0)
    kind, size = chances.dtype.kind, chances.dtype.itemsize
    if kind == "f" or (kind == "u" and size <= 2):
        return _arrays.as_samples(chances)
    lowest, highest = chances.min(initial=0), chances.max(initial=0)
    if lowest < 0 or highest > 255:
        raise ValueError(
            f"an edge map of {chances.dtype} must run from 0 to 1 or to 255, but runs from"
            f" {lowest} to {highest}; give floats from 0 to 1"
        )
    return chances.astype(np.float32 if highest <= 1 else np.uint8)


def _read_floats(name: str, given: ArrayLike) -> Array:
    return _arrays.dense(_arrays.complete(name, given), "f8" if name == "range" else "f4")


def read_scale(name: str, given: ArrayLike) -> Array:
    if not isinstance(given, np.ndarray) or given.dtype != np.uint8 or given.ndim != 1:
        raise ValueError(f"{name} must be what superpix.survey returns, but is {given!r:.60}")
    return _arrays.dense(given)


_READERS: dict[str, Callable[[str, ArrayLike], Array | str]] = {
    "mask": read_mask,
    "depth_map": _arrays.as_depth_map,
    "boundaries": _read_boundaries,
    "spacing": _read_floats,
    "weights": _read_floats,
    "range": _read_floats,
    "scale": read_scale,
}
"""The keywords that take arrays. The others reach the native side as they are."""
_SHAPED = _READERS.keys() - {"scale"} | {"markers"}


def _read_arrays(settings: dict[str, Any]) -> None:
    for name, given in settings.items():
        if given is not None and name in _READERS:
            settings[name] = _READERS[name](name, given)


def _check_shapes(settings: dict[str, Any], sides: Shape, channels: int) -> None:
    others: dict[str, tuple[Shape, ...]] = {
        "boundaries": (sides, (*sides, len(sides))),
        "spacing": ((len(sides),),),
        "weights": ((channels,),),
        "range": ((2,),),
    }
    for name, given in settings.items():
        if name in _SHAPED and isinstance(given, np.ndarray):
            allowed = others.get(name, (sides,))
            if given.shape not in allowed:
                wanted = " or ".join(map(str, allowed))
                raise ValueError(f"{name} has shape {given.shape}, but must have {wanted}")
