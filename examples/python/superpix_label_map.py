"""`spx_label_map`, which the calls of `superpix_analysis` and `superpix_metrics` take."""

import ctypes
from ctypes import byref, c_size_t, c_void_p

import numpy as np
from numpy.typing import ArrayLike

from superpix import Array, Labels, as_int32, buffer, call, sides, size, view

MAX_REGIONS = 1 << 26
"""As a count, it spares finding the largest label, where a call has no array for each region."""


def dense(labels: ArrayLike) -> Labels:
    given = np.asarray(labels)
    if given.ndim not in (2, 3):
        raise ValueError("labels must be a 2-D or 3-D array of integers")
    return as_int32("labels", given)


def count_regions(labels: ArrayLike) -> int:
    """One more than the largest label."""
    array = dense(labels)
    return call("spx_count_regions", *buffer(array))


class LabelMap(ctypes.Structure):
    _fields_ = (("labels", c_void_p), ("sides", c_size_t * 3), ("count", c_size_t))

    def __init__(self, labels: ArrayLike, count: int | None = None) -> None:
        self.array = array = dense(labels)
        count = count_regions(array) if count is None else size(count)
        super().__init__(array.ctypes.data, sides(array.shape), count)

    def channels(self, image: Array) -> int:
        shape = self.array.shape
        if image.shape[: len(shape)] != shape or image.ndim > len(shape) + 1:
            raise ValueError(f"an image of shape {image.shape} does not fit labels of {shape}")
        return int((*image.shape, 1)[len(shape)])

    def values(self, image: Array | None) -> tuple[object, c_size_t]:
        """An image as a view and its channels. The image must outlive them."""
        if image is None:
            return None, c_size_t(0)
        channels = self.channels(image)
        return byref(view(image, self.array.ndim)), c_size_t(channels)

    def workspace_size(self, name: str, *arguments: object) -> int:
        """It refuses an absurd count, so ask before making any output."""
        return call(f"spx_{name}_workspace_size", byref(self), *arguments)
