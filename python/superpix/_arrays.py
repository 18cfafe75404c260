"""Turns what people hold into arrays that the library reads, and copies only where it must."""

import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Labels = NDArray[np.int32]
Hidden = NDArray[np.bool_] | None
"""True where a `numpy.ma` array masks an element, or None if it masks none."""

INT32 = np.dtype(np.int32)
SAMPLE_TYPES = frozenset(map(np.dtype, ("u1", "u2", "i2", "f4", "f8")))
"""Those that the library reads as they lie."""

# The modes of PIL whose stored values are neither grey nor RGB, and what shows their colours.
_SHOWN_AS = dict.fromkeys(("P", "CMYK", "YCbCr", "HSV", "LAB", "RGBX"), "RGB")
_SHOWN_AS |= {"PA": "RGBA", "RGBa": "RGBA"}


def unmask(name: str, given: Any) -> tuple[Array, Hidden]:
    """Anything array-like as a plain array of real numbers, and which of them are masked."""
    hidden = None
    if type(given) is np.ndarray:
        array = given
    else:
        if isinstance(given, list | tuple) and any(map(np.ma.isMaskedArray, given)):
            given = np.ma.stack(given)
        if isinstance(given, np.ma.MaskedArray) and np.ma.is_masked(given):
            hidden = np.ma.getmaskarray(given)
        array = as_array(given)
    if array.dtype.kind not in "buif":
        what = f"an array of {array.dtype}" if array.ndim else f"a {type(given).__name__}"
        raise ValueError(f"{name} must be an array of real numbers, but is {what}")
    return array, hidden


def as_array(given: Any) -> Array:
    """As `numpy.asarray`, and for the tensors that it refuses too."""
    if (torch := sys.modules.get("torch")) and isinstance(given, torch.Tensor):
        given = given.detach()
        if given.is_floating_point() and given.element_size() < 4:
            given = given.float()
    elif hasattr(given, "__dlpack__") and not hasattr(given, "__array__"):
        return np.from_dlpack(given)
    return np.asarray(given)


def shown(picture: Any) -> Any:
    """A PIL picture by its colours. Labels and masks go without this, and keep their indices."""
    if (pil := sys.modules.get("PIL.Image")) and isinstance(picture, pil.Image):
        mode = _SHOWN_AS.get(picture.mode)
        if picture.mode == "P" and picture.has_transparency_data:
            mode = "RGBA"
        elif picture.mode == "LA" and len(set(picture.getextrema()[1])) == 1:
            mode = "L"
        return picture.convert(mode) if mode else picture
    return picture


def filled(name: str, given: ArrayLike, fill: int) -> Array:
    """Real numbers, with `fill` in place of any that are masked."""
    array, hidden = unmask(name, given)
    if hidden is None:
        return array
    return np.where(hidden, np.array(fill, array.dtype if fill >= 0 else np.int8), array)


def complete(name: str, given: ArrayLike) -> Array:
    """Real numbers, of which none can be left out."""
    array, hidden = unmask(name, given)
    if hidden is not None:
        raise ValueError(f"{name} cannot have masked elements, but has {hidden.sum()}")
    return array


def dense(array: Array, dtype: DTypeLike | None = None) -> Array:
    """Contiguous and aligned."""
    array = np.asarray(array, dtype, order="C")
    return array if array.flags.aligned else array.copy()


def as_int32(name: str, array: Array) -> Labels:
    """Whole numbers as a dense array, refusing any that would change."""
    if np.can_cast(array.dtype, INT32):
        return dense(array, INT32)
    with np.errstate(invalid="ignore"):
        whole = dense(array, INT32)
    if (changed := whole != array).any():
        example = array[changed].flat[0]
        raise ValueError(f"{name} must hold whole numbers that fit 32 bits, but holds {example}")
    return whole


def as_samples(array: Array) -> Array:
    """The same numbers in one of the `SAMPLE_TYPES`.

    Wide integers get the narrowest that holds them, so a list of 8-bit colours is 8-bit colour.
    """
    dtype = array.dtype
    if dtype in SAMPLE_TYPES:
        return array
    if (native := dtype.newbyteorder("=")) in SAMPLE_TYPES:
        return array.astype(native)
    if dtype.kind == "f":
        return array.astype(np.float32 if dtype.itemsize < 4 else np.float64)
    if dtype.itemsize == 1:
        return array.astype(np.uint8 if dtype.kind == "b" else np.int16)
    lowest, highest = int(array.min(initial=0)), int(array.max(initial=0))
    for narrow in (np.uint8, np.uint16, np.int16):
        if np.iinfo(narrow).min <= lowest and highest <= np.iinfo(narrow).max:
            return array.astype(narrow)
    return array.astype(np.float32 if max(-lowest, highest) <= 1 << 24 else np.float64)


def as_depth_map(name: str, given: ArrayLike) -> Array:
    """Samples, with no reading where they are masked."""
    return as_samples(filled(name, given, 0))


def as_stored(value: float, array: Any) -> float:
    """A value as an array of floats holds it, which for half floats may be far from it."""
    dtype = getattr(array, "dtype", None)
    if not isinstance(dtype, np.dtype) or dtype.kind != "f":
        return value
    with np.errstate(over="ignore"):
        return float(dtype.type(value))


def channels_last(array: Array, axis: int) -> Array:
    """A view with the channel axis at the end."""
    axes = list(range(array.ndim))
    if not -array.ndim <= axis < array.ndim:
        raise ValueError(f"channel_axis={axis} is not an axis of an array of shape {array.shape}")
    axes.append(axes.pop(axis))
    return array.transpose(axes)
