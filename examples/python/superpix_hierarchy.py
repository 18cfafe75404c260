"""Hierarchies of superpixels: segment once, and cut at any lower count."""

import ctypes
from ctypes import byref, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from superpix import Array, Extras, Labels, Problem, Settings, buffer, call, run, sides, size

MERGE = np.dtype([("nodes", np.int32, 2), ("height", np.float32)])
"""`spx_merge`."""

PIECES_HEIGHT = 2.0
"""Where separate pieces of a mask join in a linkage matrix. Other heights are at most 1."""


class _Hierarchy(ctypes.Structure):
    _fields_ = (
        ("sides", c_size_t * 3),
        ("labels", c_void_p),
        ("merges", c_void_p),
        ("merge_count", c_size_t),
    )


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """The finest labels, and an array of `MERGE` with one element fewer than there are regions."""

    labels: Labels
    merges: Array

    def cut(self, count: int) -> Labels:
        """The level with `count` connected regions, each within one region of any lower count."""
        labels = np.empty(self.labels.shape, np.int32)
        self._call("spx_hierarchy_cut", labels, c_size_t(size(count)))
        return labels

    def strength(self) -> NDArray[np.float32]:
        """For each pixel, the height at which it joins the last of its next neighbours."""
        strengths = np.empty(self.labels.shape, np.float32)
        self._call("spx_hierarchy_strength", strengths)
        return strengths

    def linkage(self) -> NDArray[np.float64]:
        """The merges as `scipy.cluster.hierarchy` takes them. The observations are the regions."""
        sizes = [1] * (len(self.merges) + 1)
        for first, second in self.merges["nodes"].tolist():
            sizes.append(sizes[first] + sizes[second])
        heights = np.minimum(self.merges["height"], PIECES_HEIGHT)
        columns = np.sort(self.merges["nodes"]), heights, sizes[len(self.merges) + 1 :]
        return np.column_stack(columns).astype(np.float64)

    def _call(self, name: str, output: Array, *arguments: object) -> None:
        if self.labels.ndim not in (2, 3) or self.labels.dtype != np.int32:
            raise ValueError("the labels must be int32, with 2 or 3 axes")
        if self.merges.ndim != 1 or self.merges.dtype != MERGE:
            raise ValueError("the merges must be a 1-D array of MERGE")
        labels, merges = np.ascontiguousarray(self.labels), np.ascontiguousarray(self.merges)
        struct = _Hierarchy(sides(labels.shape), labels.ctypes.data, *buffer(merges))
        needed = call("spx_hierarchy_workspace_size", c_size_t(merges.size))
        run(name, (byref(struct), *arguments), needed, *buffer(output))


def hierarchy(
    image: Array, count: int, *, method: str = "fast", **settings: Unpack[Settings]
) -> Hierarchy:
    """As `superpix.segment`, by any method, and with all the levels above its regions."""
    problem, extras = Problem(image, count, method, settings), Extras()
    merges = np.empty(min(size(count), image.size), MERGE)
    extras.merges, extras.merge_capacity = buffer(merges)
    labels, regions = problem.segment(extras)
    return Hierarchy(labels, merges[: max(regions - 1, 0)])
