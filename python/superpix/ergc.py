"""The `ergc` method with its geodesic distances, and from the caller's seeds or scribbles."""

from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _interruptible
from ._arrays import Labels, as_int32, complete
from ._label_maps import read_markers, refuse_full_markers
from ._problem import Problem, describe
from ._settings import ErgcSettings, SeededSettings

__all__ = ["Regions", "ergc", "from_markers", "from_seeds"]


class Regions(NamedTuple):
    """The outcome of growing."""

    labels: Labels
    distances: NDArray[np.float32]
    """The geodesic distance from each pixel's seed; infinite where it is masked."""


def _grow(problem: Problem) -> Regions:
    return Regions._make(_interruptible.segment(problem, with_distances=True)[:2])


def ergc(image: ArrayLike, count: float | None = None, **settings: Unpack[ErgcSettings]) -> Regions:
    """As `superpix.segment` with `method="ergc"`, and with the distances.

    Its own keywords are `potential`, `perturb_seeds`, `add_seeds`, `move_seeds` and `iterations`.
    """
    return _grow(describe(image, count, "ergc", settings))


def from_seeds(
    image: ArrayLike,
    seeds: ArrayLike,
    labels: ArrayLike | None = None,
    **settings: Unpack[SeededSettings],
) -> Regions:
    """Grows regions from rows of (z,) y, x. Their `labels` default to 0, 1, 2 and so on."""
    positions = np.atleast_1d(as_int32("seeds", complete("seeds", seeds)))
    names = np.arange(len(positions)) if labels is None else complete("labels", labels)
    names = as_int32("labels", names)
    problem = _, sides, keywords = describe(image, int(names.max(initial=0)) + 1, "ergc", settings)
    if names.ndim != 1 or positions.shape != (len(names), len(sides)):
        raise ValueError(
            f"seeds must have a row of {len(sides)} coordinates for each of {names.size} labels,"
            f" but has shape {positions.shape}"
        )
    rows = keywords["seeds"] = np.zeros((len(names), 4), np.int32)
    rows[:, 3 - len(sides) : 3], rows[:, 3] = positions, names
    return _grow(problem)


def from_markers(
    image: ArrayLike, markers: ArrayLike, **settings: Unpack[SeededSettings]
) -> Regions:
    """Grows regions from scribbles: a map with labels from 0 on the seeds, and -1 elsewhere.

    They meet on the likeliest boundaries. `potential="colour"` grows them as in the paper.
    """
    dense = read_markers(markers)
    problem = describe(image, int(dense.max(initial=0)) + 1, "ergc", settings, dense)
    refuse_full_markers(dense)
    return _grow(problem)
