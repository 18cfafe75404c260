"""The `ergc` method with all its settings: stages, seeds, scribbles and the geodesic distances."""

import ctypes
from ctypes import addressof, byref, c_int32, c_size_t, c_void_p, sizeof
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from superpix import Array, Extras, Labels, Problem, Settings, as_int32, buffer, code, library, size

_POTENTIALS = ("colour", "gradient")


class _ErgcOptions(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("potential", c_int32),
        ("perturb_seeds", c_int32),
        ("add_seeds", c_int32),
        ("move_seeds", c_int32),
        ("iterations", c_size_t),
        ("seeds", c_void_p),
        ("seed_count", c_size_t),
        ("markers", c_void_p),
        ("marker_count", c_size_t),
    )


class Regions(NamedTuple):
    labels: Labels
    distances: NDArray[np.float32]
    """The geodesic distance from each pixel's seed; infinite where it is masked."""


def _options(potential: str) -> _ErgcOptions:
    options = _ErgcOptions()
    library().spx_ergc_options_init(byref(options), c_size_t(sizeof(options)))
    options.potential = code(_POTENTIALS, potential)
    return options


def _grow(problem: Problem, options: _ErgcOptions) -> Regions:
    problem.options.ergc = addressof(options)
    distances, extras = np.empty(problem.shape, np.float32), Extras()
    extras.distances, extras.distance_capacity = buffer(distances)
    return Regions(problem.segment(extras)[0], distances)


def ergc(
    image: Array,
    count: int,
    *,
    potential: str = "colour",
    perturb_seeds: bool = True,
    add_seeds: bool = True,
    move_seeds: bool = True,
    iterations: int = 0,
    **settings: Unpack[Settings],
) -> Regions:
    """Makes `count` superpixels. The potential is colour or gradient. The other keywords are those
    of `spx_ergc_options` and of `superpix.segment`."""
    options = _options(potential)
    options.perturb_seeds, options.add_seeds = perturb_seeds, add_seeds
    options.move_seeds, options.iterations = move_seeds, size(iterations)
    return _grow(Problem(image, count, "ergc", settings), options)


def from_seeds(
    image: Array,
    seeds: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    potential: str = "colour",
    **settings: Unpack[Settings],
) -> Regions:
    """Grows regions from rows of (z,) y, x. Their `labels` default to 0, 1, 2 and so on."""
    positions = as_int32("seeds", seeds)
    names = as_int32("labels", np.arange(len(positions)) if labels is None else labels)
    problem = Problem(image, int(names.max(initial=0)) + 1, "ergc", settings)
    axes = len(problem.shape)
    if names.ndim != 1 or positions.shape != (len(names), axes):
        raise ValueError(f"seeds must have a row of {axes} coordinates for each label")
    rows, options = np.zeros((len(names), 4), np.int32), _options(potential)
    rows[:, :axes], rows[:, 3] = positions[:, ::-1], names
    options.seeds, options.seed_count = rows.ctypes.data, len(rows)
    return _grow(problem, options)


def from_markers(
    image: Array,
    markers: ArrayLike,
    *,
    potential: str = "colour",
    **settings: Unpack[Settings],
) -> Regions:
    """Grows regions from scribbles: a map with labels from 0 on the seeds, and -1 elsewhere."""
    dense, options = as_int32("markers", markers), _options(potential)
    problem = Problem(image, int(dense.max(initial=0)) + 1, "ergc", settings)
    if dense.shape != problem.shape:
        raise ValueError(f"markers has shape {dense.shape}, but must have {problem.shape}")
    options.markers, options.marker_count = buffer(dense)
    return _grow(problem, options)
