"""Hierarchies of superpixels or objects: segment once, and then cut, click or scribble."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _interruptible, _native
from ._arrays import Array, Labels, as_int32, complete, dense
from ._label_maps import read_labels, read_markers, refuse_full_markers
from ._problem import describe
from ._settings import Settings

__all__ = ["MERGE", "PIECES_HEIGHT", "Hierarchy", "Nested", "hierarchy"]

MERGE = np.dtype([("nodes", np.int32, 2), ("height", np.float32)])
"""The two nodes that join, and the strength of the boundary between them. Nodes below the count
are regions, and merge i makes node count + i."""

PIECES_HEIGHT = 2.0
"""Where separate pieces of a mask join in a linkage matrix. Other heights are at most 1."""


@dataclass(frozen=True, eq=False)
class Nested:
    """The regions under a pixel, from the smallest to the whole. Each item is a boolean mask."""

    ranks: Labels
    """For each pixel, the first of the regions that holds it, or -1."""
    heights: NDArray[np.float32]
    """The height at which each region forms."""

    def __len__(self) -> int:
        return len(self.heights)

    def __getitem__(self, index: int) -> NDArray[np.bool_]:
        return (self.ranks >= 0) & (self.ranks <= range(len(self))[index])

    def __iter__(self) -> Iterator[NDArray[np.bool_]]:
        return (self[index] for index in range(len(self)))


@dataclass(frozen=True, eq=False, init=False)
class Hierarchy:
    """The finest labels, and an array of `MERGE` with one element fewer than there are regions."""

    labels: Labels
    merges: Array

    def __init__(self, labels: ArrayLike, merges: ArrayLike) -> None:
        rows = np.array(merges, MERGE) if isinstance(merges, list) else np.asarray(merges)
        if rows.ndim != 1 or rows.dtype.names != MERGE.names:
            raise ValueError(
                f"merges must be a 1-D array of MERGE, but is {rows.dtype} of shape {rows.shape}"
            )
        object.__setattr__(self, "labels", read_labels(labels))
        object.__setattr__(self, "merges", dense(rows, MERGE))

    def cut(self, count: float) -> Labels:
        """The level with `count` connected regions, each within one region of any lower count."""
        return _native.cut(self.labels, self.merges, count)

    def cut_at(self, height: float) -> Labels:
        """The level after every merge up to and at a height."""
        return _native.cut_at(self.labels, self.merges, height)

    def nested(self, position: ArrayLike) -> Nested:
        """The regions of all levels that hold the pixel at (z,) y, x; none if it is masked."""
        at, shape = as_int32("position", complete("position", position)), self.labels.shape
        if at.shape != (len(shape),) or (at < 0).any() or (at >= shape).any():
            raise ValueError(f"position must be a pixel within {shape}, but is {at.tolist()}")
        ranks, heights = _native.nested(self.labels, self.merges, [*at[::-1].tolist(), 0][:3])
        return Nested(ranks, np.array(heights, np.float32))

    def spread(self, markers: ArrayLike) -> Labels:
        """Spreads scribbles over the picture: a map with labels from 0, and -1 elsewhere.

        It is meant for `merging="objects"`. A piece of the mask with no scribble stays -1.
        """
        scribbles = read_markers(markers)
        if scribbles.shape != self.labels.shape:
            raise ValueError(
                f"markers has shape {scribbles.shape}, but must have {self.labels.shape}"
            )
        refuse_full_markers(scribbles)
        return _native.spread(self.labels, self.merges, scribbles)

    def strength(self) -> NDArray[np.float32]:
        """For each pixel, the height at which it joins the last of its next neighbours."""
        return _native.strength(self.labels, self.merges)

    def linkage(self) -> NDArray[np.float64]:
        """The merges as `scipy.cluster.hierarchy` takes them. The observations are the regions."""
        sizes = [1] * (len(self.merges) + 1)
        for first, second in self.merges["nodes"].tolist():
            sizes.append(sizes[first] + sizes[second])
        heights = np.minimum(self.merges["height"], PIECES_HEIGHT)
        columns = np.sort(self.merges["nodes"]), heights, sizes[len(self.merges) + 1 :]
        return np.column_stack(columns).astype(np.float64)


def hierarchy(
    image: ArrayLike,
    count: float | None = None,
    *,
    method: str = "fast",
    merging: str = "even",
    **settings: Unpack[Settings],
) -> Hierarchy:
    """As `superpix.segment`, by any method, and with all the levels above its regions.

    With `merging="even"` every level is superpixels. With `"objects"` regions grow to any size, and
    a height is about the chance that a person would keep the two sides apart.
    """
    problem = _, _, keywords = describe(image, count, method, settings)
    keywords["merging"] = merging
    labels, _, rows = _interruptible.segment(problem, with_merges=True)
    assert rows is not None
    return Hierarchy(labels, rows.reshape(-1).view(MERGE))
