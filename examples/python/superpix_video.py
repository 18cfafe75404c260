"""Superpixels whose labels stay with their surfaces through a video."""

from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from superpix import Array, Labels, Problem, Settings, buffer


class Video:
    """Segments the frames of one sequence in turn. The keywords are those of `segment`."""

    def __init__(self, count: int, *, method: str = "fast", **settings: Unpack[Settings]) -> None:
        self._count, self._method, self._settings = count, method, settings
        self._state: Array | None = None

    def segment_frame(
        self, frame: Array, **settings: Unpack[Settings]
    ) -> tuple[Labels, NDArray[np.bool_]]:
        """The labels, and whether each is on a new surface. Keywords, such as a mask, hold for
        this frame only."""
        problem = Problem(frame, self._count, self._method, self._settings | settings)
        needed, state = problem.size("spx_video_workspace_size"), self._state
        if state is None:
            state = np.zeros(problem.size("spx_video_state_size"), np.uint8)
        labels = np.empty(problem.shape, np.int32)
        renewed = np.empty(min(problem.options.count, labels.size), bool)
        outputs = *buffer(state), *buffer(labels), *buffer(renewed)
        count = problem.run("spx_segment_frame", needed, *outputs)
        self._state = state
        return labels, renewed[:count]
