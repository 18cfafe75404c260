"""Measures of the quality of 2-D and 3-D label maps. Pixels labelled -1 are left out."""

import ctypes
from ctypes import byref, c_double, c_size_t, c_uint64
from typing import NamedTuple

from numpy.typing import ArrayLike

from superpix import Array, run, size
from superpix_label_map import LabelMap


class Agreement(NamedTuple):
    """`spx_agreement_scores`, which `superpix.h` explains."""

    boundary_recall: float
    undersegmentation: float
    corrected_undersegmentation: float
    accuracy: float
    truth_boundary: int


class Regularity(NamedTuple):
    """`spx_regularity_scores`, which `superpix.h` explains."""

    compactness: float
    contour_density: float
    largest: float
    smallest: float
    regions: int


class _Figures(ctypes.Structure):
    """The layout of both results."""

    _fields_ = (("shares", c_double * 4), ("number", c_uint64))


def agreement(
    labels: ArrayLike, truth: ArrayLike, tolerance: int = 2, *, count: int | None = None
) -> Agreement:
    """Boundary recall within `tolerance` pixels, the undersegmentation errors and ASA."""
    given, true, result = LabelMap(labels, count), LabelMap(truth), _Figures()
    inputs = byref(given), byref(true), c_size_t(size(tolerance))
    run("spx_agreement", inputs, given.workspace_size("agreement", byref(true)), byref(result))
    return Agreement._make((*result.shares, result.number))


def regularity(labels: ArrayLike, *, count: int | None = None) -> Regularity:
    """Compactness, contour density and the extreme areas."""
    given, result = LabelMap(labels, count), _Figures()
    run("spx_regularity", [byref(given)], given.workspace_size("regularity"), byref(result))
    return Regularity._make((*result.shares, result.number))


def explained_variation(labels: ArrayLike, image: Array, *, count: int | None = None) -> float:
    """The share of the variance that the regions' means keep. Any channels come last."""
    given, result = LabelMap(labels, count), c_double()
    values, channels = given.values(image)
    needed = given.workspace_size("explained_variation", channels)
    run("spx_explained_variation", (byref(given), values, channels), needed, byref(result))
    return result.value
