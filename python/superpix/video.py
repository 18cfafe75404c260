"""Superpixels whose labels stay with their surfaces through a video."""

from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Array, Labels
from ._problem import describe, steady
from ._settings import Common

__all__ = ["Video"]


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
        problem = describe(
            steady("a frame", frame), self._count, self._method, self._settings | settings
        )
        labels, renewed, self._state = _native.segment_frame(problem, self._state)
        return labels, renewed.view(np.bool_)
