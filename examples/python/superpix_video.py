"""Superpixels whose labels stay with their surfaces through a video."""

from ctypes import byref
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from superpix import Array, Labels, Problem, Settings, buffer, call


class Video:
    """Segments the frames of one sequence in turn. The keywords are those of `segment`."""

    def __init__(self, count: int, **settings: Unpack[Settings]) -> None:
        self._count, self._settings = count, settings
        self._state: Array | None = None

    def segment(
        self, frame: Array, **settings: Unpack[Settings]
    ) -> tuple[Labels, NDArray[np.bool_]]:
        """The labels, and whether each is on a new surface. Keywords, such as a mask, hold for
        this frame only."""
        problem = Problem(frame, self._count, self._settings | settings)
        arguments, state = problem.arguments("spx_video_workspace_size"), self._state
        if state is None:
            size = call("spx_video_state_size", byref(problem.image), byref(problem.options))
            state = np.zeros(size, np.uint8)
        labels = np.empty(problem.shape, np.int32)
        renewed = np.empty(min(problem.options.count, labels.size), bool)
        count = call(
            "spx_segment_frame", *arguments, *buffer(state), *buffer(labels), *buffer(renewed)
        )
        self._state = state
        return labels, renewed[:count]
