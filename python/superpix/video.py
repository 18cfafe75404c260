"""Superpixels whose labels stay with their surfaces through a video."""

from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import SAMPLE_TYPES, Array, Labels, shown, unmask
from ._problem import describe
from ._settings import Common

__all__ = ["Video"]


def _steady(frame: ArrayLike) -> ArrayLike:
    """Wide integers as floats. Narrowed by their values, their type could change between frames."""
    if type(frame) is np.ndarray and frame.dtype in SAMPLE_TYPES:
        return frame
    array, hidden = unmask("a frame", shown(frame))
    if array.dtype.kind in "iu" and array.dtype.itemsize > 2:
        array = array.astype(np.float64)
    return array if hidden is None else np.ma.array(array, mask=hidden)


class Video:
    """Segments the frames of one sequence in turn. The keywords are those of `segment`."""

    def __init__(
        self, count: float | None = None, *, method: str = "fast", **settings: Unpack[Common]
    ) -> None:
        self._count, self._method, self._settings = count, method, settings
        self._state: Array | None = None

    def segment_frame(
        self, frame: ArrayLike, **settings: Unpack[Common]
    ) -> tuple[Labels, NDArray[np.bool_]]:
        """The labels, and whether each is on a new surface. Keywords, such as a mask, hold for
        this frame only, so a mask may come and go."""
        problem = describe(_steady(frame), self._count, self._method, self._settings | settings)
        labels, renewed, self._state = _native.segment_frame(problem, self._state)
        return labels, renewed.view(np.bool_)
