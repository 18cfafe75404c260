"""Clusters the vertices of a weighted graph, such as a SciPy sparse matrix of affinities."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Array, Labels, as_int32, complete, dense, filled
from ._settings import Progress

__all__ = ["Clusters", "Graph", "cluster", "from_seeds"]


def _indices(name: str, given: ArrayLike) -> Labels:
    indices = complete(name, given)
    if indices.ndim != 1:
        raise ValueError(f"{name} must have one axis, but has shape {indices.shape}")
    # The library reads them as unsigned.
    return dense(indices).view(np.int32) if indices.dtype == np.uint32 else as_int32(name, indices)


class Graph:
    """Compressed sparse rows: the `indptr`, `indices` and `data` of a SciPy matrix, and a value or
    a row of `features` for each vertex.

    An edge counts in both directions, unless its weight is 0 or masked.
    """

    def __init__(
        self,
        offsets: ArrayLike,
        neighbours: ArrayLike,
        weights: ArrayLike | None = None,
        features: ArrayLike | None = None,
    ) -> None:
        self.offsets = _indices("offsets", offsets)
        self.neighbours = _indices("neighbours", neighbours)
        self.vertices = self.offsets.size - 1
        self.weights = None if weights is None else dense(filled("weights", weights, 0), np.float32)
        rows = np.empty((max(self.vertices, 0), 0)) if features is None else features
        self.features = dense(complete("features", rows), np.float32)
        if self.weights is not None and self.weights.shape != self.neighbours.shape:
            raise ValueError(
                f"there must be a weight for each of the {self.neighbours.size} neighbours, but"
                f" weights has shape {self.weights.shape}"
            )
        if self.features.shape[:1] != (self.vertices,):
            raise ValueError(
                f"offsets must have one element more than there are vertices, but has"
                f" {self.offsets.size}, and features has shape {self.features.shape}"
            )


class Clusters(NamedTuple):
    """The outcome of a clustering."""

    labels: Labels
    distances: NDArray[np.float32]
    """The geodesic distance of each vertex."""


class _Settings(NamedTuple):
    regions: float
    norm: float
    step_cost: float | None
    progress: Progress
    add_seeds: bool = True
    move_seeds: bool = True
    seeds: tuple[Array, Array, Array] | None = None


def cluster(
    graph: Graph,
    count: float,
    *,
    norm: float = 2,
    step_cost: float | None = None,
    add_seeds: bool = True,
    move_seeds: bool = True,
    progress: Progress = None,
) -> Clusters:
    """Makes `count` connected clusters.

    The `norm`, 1, 2 or inf, says how the slopes at a vertex add up; inf gives shortest paths.
    `step_cost` runs from 0, which follows the features alone, to 1e6, which ignores them.
    """
    settings = _Settings(count, norm, step_cost, progress, bool(add_seeds), bool(move_seeds))
    return Clusters._make(_native.cluster(graph, settings))


def from_seeds(
    graph: Graph,
    vertices: ArrayLike,
    labels: ArrayLike | None = None,
    distances: ArrayLike = 0.0,
    *,
    norm: float = 2,
    step_cost: float | None = None,
    progress: Progress = None,
) -> Clusters:
    """Grows clusters from `vertices`, which start at the given `distances`. They take the
    `labels`, by default 0, 1, 2 and so on."""
    chosen = _indices("vertices", vertices)

    def for_each_seed(name: str, given: ArrayLike) -> Array:
        values = complete(name, given)
        if values.shape not in ((), (1,), chosen.shape):
            raise ValueError(f"{name} has shape {values.shape}, but there are {chosen.size} seeds")
        return np.broadcast_to(values, chosen.shape)

    names = np.arange(chosen.size) if labels is None else for_each_seed("labels", labels)
    seeds = (
        chosen,
        as_int32("labels", names),
        dense(for_each_seed("distances", distances), np.float32),
    )
    settings = _Settings(int(names.max(initial=0)) + 1, norm, step_cost, progress, seeds=seeds)
    return Clusters._make(_native.cluster(graph, settings))
