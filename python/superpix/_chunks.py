"""The calls for a picture that comes in chunks, or changes in one place."""

import functools
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _interruptible, _native
from ._arrays import Labels
from ._label_maps import read_labels
from ._problem import describe, read_scale, steady
from ._settings import Common, Settings

Scale = NDArray[np.uint8]


def survey(image: ArrayLike, **settings: Unpack[Common]) -> Scale:
    """Samples the values of one chunk of a larger picture, and adds them to any `scale` so far.

    As the `scale` of `segment` and `resegment`, the result makes all chunks see the values alike.
    The keywords are those of `segment`. Chunks may differ in shape and mask, but not in type.
    """
    so_far = settings.pop("scale", None)
    scale = _native.survey(describe(steady("the image", image), 1, "fast", settings))
    return scale if so_far is None else merge_scales(so_far, scale)


def merge_scales(scale: ArrayLike, *others: ArrayLike) -> Scale:
    """One scale for all the chunks that these have surveyed."""
    scales = (read_scale("scale", given) for given in (scale, *others))
    return functools.reduce(_native.merge_scales, scales)


def resegment(
    image: ArrayLike,
    labels: ArrayLike,
    regions: ArrayLike,
    *,
    method: str = "fast",
    **settings: Unpack[Settings],
) -> Labels:
    """Returns the labels with some regions segmented again, into as many with the same labels.

    This heals the seam between two chunks, or follows a local change to the picture. Each new
    region is connected. If more of them than before would be under the least area, the labels stay
    as they are. The time follows the picture's size, so pass a crop that holds the regions whole.

    Args:
        image: A picture or volume, as for `segment`.
        labels: A label for each pixel. They are not written to.
        regions: The labels to segment again. Repeats and -1 are ignored, so `labels[box]` will do.
        method: As for `segment`.
        **settings: The further keywords of `segment`. A `region_size` only sets the default least
            area and the size of the details that count. Without it, the labels' own mean does.
    """
    redrawn = read_labels(labels).copy()
    given = list(regions) if isinstance(regions, set | frozenset) else regions
    chosen = np.unique(_arrays.as_int32("regions", _arrays.filled("regions", given, -1)))
    count = None if settings.get("region_size") is not None else _count_present(redrawn)
    problem = _, sides, _ = describe(image, count, method, settings)
    if sides != redrawn.shape:
        raise ValueError(f"labels has shape {redrawn.shape}, but must have {sides}")
    _interruptible.run(problem, lambda it: _native.resegment(it, redrawn, chosen[chosen != -1]))
    return redrawn


def _count_present(labels: Labels) -> int:
    """A crop holds only some of the labels. Each starts a run, so only those are sorted."""
    flat = labels.ravel()
    starts = np.concatenate([flat[:1], flat[1:][flat[1:] != flat[:-1]]])
    return max(1, len(np.unique(starts[starts >= 0])))
