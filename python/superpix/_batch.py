"""Many pictures in one call."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import Labels
from ._problem import Problem, describe
from ._settings import MAPS, Settings

_CHUNK = 1024
"""The pictures that are described, and converted if need be, at a time."""


def segment_batch(
    images: ArrayLike | Sequence[ArrayLike],
    count: float | None = None,
    *,
    method: str = "fast",
    **settings: Unpack[Settings],
) -> Labels:
    """Segments each of N pictures of one size, with the same result as `segment` on each.

    `images` is an array whose first axis runs over the pictures, or a list of them. A `mask`, a
    `depth_map` and an edge map have that axis too. `channel_axis` counts it, so it is 1 for
    (N, C, H, W). Each of the `threads` takes whole pictures, and `progress` gets their share.
    """
    pictures = _split("images", images)
    if not len(pictures):
        raise ValueError("a batch needs at least one picture, but has none")
    problems = _problems(pictures, count, method, dict(settings))
    labels = None
    for first in range(0, len(pictures), _CHUNK):
        chunk = list(islice(problems, _CHUNK))
        if labels is None:
            labels = np.empty((len(pictures), *chunk[0][1]), np.int32)
        for index, (_, sides, _) in enumerate(chunk, first):
            if sides != labels.shape[1:]:
                raise ValueError(
                    f"the pictures of a batch must have one size, but picture 0 has"
                    f" {labels.shape[1:]} and picture {index} has {sides}"
                )
        _native.segment_batch(chunk, list(labels[first : first + _CHUNK]), first, len(pictures))
    assert labels is not None
    return labels


def _split(name: str, given: Any) -> Any:
    """Something with an element for each picture. A list is not stacked, which would copy it."""
    if isinstance(given, list | tuple):
        return given
    array = given if isinstance(given, np.ma.MaskedArray) else _arrays.unmask(name, given)[0]
    if array.ndim < 3:
        raise ValueError(
            f"{name} needs an axis of pictures and 2 or more others, but has shape {array.shape}"
        )
    return array


def _problems(
    pictures: Any, count: float | None, method: str, shared: dict[str, Any]
) -> Iterator[Problem]:
    if (axis := shared.get("channel_axis")) is not None and axis >= 0:
        if axis == 0:
            raise ValueError("channel_axis=0 is the axis of the pictures; (N, C, H, W) takes 1")
        shared["channel_axis"] = axis - 1
    given = (name for name in MAPS if not isinstance(shared.get(name), str | None))
    maps = {name: _split(name, shared[name]) for name in given}
    for name, each in maps.items():
        if len(each) != len(pictures):
            raise ValueError(f"{name} has {len(each)} maps for {len(pictures)} pictures")

    for index, picture in enumerate(pictures):
        own = shared | {name: each[index] for name, each in maps.items()}
        try:
            samples, sides, settings = describe(picture, count, method, own)
        except ValueError as error:
            message = str(error).replace("channel_axis=0 for", "channel_axis=1 for")
            raise ValueError(f"picture {index}: {message}") from None
        if not maps and type(pictures) is np.ndarray and samples is picture:
            # The rest lie as this one does, and need no conversion either.
            yield from ((picture, sides, settings) for picture in pictures[index:])
            return
        yield samples, sides, settings
