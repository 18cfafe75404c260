"""Label maps, and the values that go with them, as the native calls take them."""

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import INT32, SAMPLE_TYPES, Array, Hidden, Labels


def read_labels(given: ArrayLike, name: str = "labels") -> Labels:
    """Dense int32, with -1 where they are masked."""
    if type(given) is np.ndarray and given.dtype is INT32 and 2 <= given.ndim <= 3:
        flags = given.flags
        if flags.c_contiguous and flags.aligned:
            return given
    labels = _arrays.filled(name, given, -1)
    if not 2 <= labels.ndim <= 3:
        raise ValueError(f"{name} must be a 2-D or 3-D array, but has shape {labels.shape}")
    return _arrays.as_int32(name, labels)


def read_values(
    name: str, given: ArrayLike, axes: int, channel_axis: int | None
) -> tuple[Array, Hidden]:
    """Samples with any channels after the `axes` spatial ones, and the pixels that are masked."""
    values, hidden = _arrays.unmask(name, _arrays.shown(given))
    values = _arrays.as_samples(values)
    if values.ndim > axes:
        if channel_axis is None:
            raise ValueError(
                f"{name} of shape {values.shape} needs a channel_axis beside {axes}-D labels"
            )
        values = _arrays.channels_last(values, channel_axis)
        hidden = None if hidden is None else np.asarray(hidden.any(axis=channel_axis))
    return values, hidden


def with_values(
    labels: ArrayLike, name: str, given: ArrayLike, channel_axis: int | None, count: float | None
) -> tuple[Labels, Array, float | None]:
    """The labels, values for each of their pixels, and the count. A masked value is left out."""
    regions = read_labels(labels)
    axes, hidden = regions.ndim, None
    if type(given) is np.ndarray and given.dtype in SAMPLE_TYPES and channel_axis == -1:
        values = given
    else:
        values, hidden = read_values(name, given, axes, channel_axis)
    if values.shape[:axes] != regions.shape or values.ndim > axes + 1:
        raise misfit(name, values.shape, regions, channel_axis)
    if hidden is not None:
        regions, count = leave_out(regions, hidden, count)
    return regions, values, count


def misfit(
    name: str, shape: tuple[int, ...], labels: Labels, channel_axis: int | None
) -> ValueError:
    """The error for values of another shape than the labels'."""
    return ValueError(
        f"{name} of shape {shape}, with channel_axis={channel_axis} put last, does not fit labels"
        f" of shape {labels.shape}"
    )


def leave_out(labels: Labels, hidden: Array, count: float | None) -> tuple[Labels, float]:
    """Masks more pixels. A region that loses them all keeps its place in the count."""
    kept = _native.count_regions(labels) if count is None else count
    return _arrays.dense(np.where(hidden, np.int32(-1), labels)), kept
