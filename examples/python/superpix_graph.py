"""Clusters the vertices of a weighted graph, such as a SciPy sparse matrix of affinities."""

import ctypes
from ctypes import byref, c_float, c_int32, c_size_t, c_void_p, sizeof
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from superpix import (
    Labels,
    Listener,
    Progress,
    ProgressFunction,
    as_int32,
    buffer,
    call,
    library,
    run,
    size,
)

_NORMS = {np.inf: 0, 1: 1, 2: 2}
_SEED = np.dtype([("vertex", np.int32), ("label", np.int32), ("distance", np.float32)])


class Graph(ctypes.Structure):
    """Compressed sparse rows: the `indptr`, `indices` and `data` of a SciPy matrix, and a value or
    a row of `features` for each vertex. An edge counts in both directions."""

    _fields_ = (("sizes", c_size_t * 3), ("arrays", c_void_p * 4))

    def __init__(
        self,
        offsets: ArrayLike,
        neighbours: ArrayLike,
        weights: ArrayLike | None = None,
        features: ArrayLike | None = None,
    ) -> None:
        starts, others = as_int32("offsets", offsets), as_int32("neighbours", neighbours)
        self.vertices = starts.size - 1
        affinities = None if weights is None else np.ascontiguousarray(weights, np.float32)
        rows = np.empty((max(self.vertices, 0), 0)) if features is None else features
        values = np.ascontiguousarray(rows, np.float32)
        if affinities is not None and affinities.shape != others.shape:
            raise ValueError("there must be a weight for each of the neighbours")
        if len(values) != self.vertices:
            raise ValueError("offsets must have one element more than there are vertices")
        self._arrays = starts, others, affinities, values
        pointers = (None if array is None else array.ctypes.data for array in self._arrays)
        sizes = self.vertices, others.size, int(np.prod(values.shape[1:]))
        super().__init__(sizes, tuple(pointers))


class _Options(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("count", c_size_t),
        ("norm", c_int32),
        ("step_cost", c_float),
        ("add_seeds", c_int32),
        ("move_seeds", c_int32),
        ("seeds", c_void_p),
        ("seed_count", c_size_t),
        ("progress", Progress),
        ("progress_user", c_void_p),
    )

    def __init__(self, count: int, norm: float, step_cost: float | None) -> None:
        sizes = c_size_t(sizeof(self)), c_size_t(size(count))
        library().spx_cluster_options_init(byref(self), *sizes)
        self.norm = _NORMS.get(norm, -1)
        if step_cost is not None:
            self.step_cost = step_cost


class Clusters(NamedTuple):
    labels: Labels
    distances: NDArray[np.float32]
    """The geodesic distance of each vertex."""


def _grow(graph: Graph, options: _Options, progress: ProgressFunction) -> Clusters:
    structs, listener = (byref(graph), byref(options)), Listener(progress)
    options.progress = listener.callback
    needed = call("spx_cluster_workspace_size", *structs)
    labels, distances = np.empty(graph.vertices, np.int32), np.empty(graph.vertices, np.float32)
    with listener:
        run("spx_cluster", structs, needed, *buffer(labels), *buffer(distances))
    return Clusters(labels, distances)


def cluster(
    graph: Graph,
    count: int,
    *,
    norm: float = 2,
    step_cost: float | None = None,
    add_seeds: bool = True,
    move_seeds: bool = True,
    progress: ProgressFunction = None,
) -> Clusters:
    """Makes `count` connected clusters. The norm is 1, 2 or inf; see `spx_cluster_options`."""
    options = _Options(count, norm, step_cost)
    options.add_seeds, options.move_seeds = add_seeds, move_seeds
    return _grow(graph, options, progress)


def from_seeds(
    graph: Graph,
    vertices: ArrayLike,
    labels: ArrayLike | None = None,
    distances: ArrayLike = 0.0,
    *,
    norm: float = 2,
    step_cost: float | None = None,
    progress: ProgressFunction = None,
) -> Clusters:
    """Grows clusters from `vertices`, which start at the given `distances`. They take the
    `labels`, by default 0, 1, 2 and so on."""
    chosen = as_int32("vertices", vertices)
    seeds = np.empty(len(chosen), _SEED)
    seeds["vertex"], seeds["distance"] = chosen, distances
    seeds["label"] = np.arange(len(seeds)) if labels is None else as_int32("labels", labels)
    options = _Options(int(seeds["label"].max(initial=0)) + 1, norm, step_cost)
    options.seeds, options.seed_count = buffer(seeds)
    return _grow(graph, options, progress)
