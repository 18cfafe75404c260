"""Hierarchies of superpixels: segment once, and cut at any lower count."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _interruptible, _native
from ._arrays import Array, Labels, dense
from ._label_maps import read_labels
from ._problem import describe
from ._settings import Settings

__all__ = ["MERGE", "PIECES_HEIGHT", "Hierarchy", "hierarchy"]

MERGE = np.dtype([("nodes", np.int32, 2), ("height", np.float32)])
"""The two nodes that join, and the strength of the boundary between them. Nodes below the count
are regions, and merge i makes node count + i."""

PIECES_HEIGHT = 2.0
"""Where separate pieces of a mask join in a linkage matrix. Other heights are at most 1."""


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
    **settings: Unpack[Settings],
) -> Hierarchy:
    """As `superpix.segment`, by any method, and with all the levels above its regions."""
    labels, _, rows = _interruptible.segment(
        describe(image, count, method, settings), with_merges=True
    )
    assert rows is not None
    return Hierarchy(labels, rows.reshape(-1).view(MERGE))
