"""Measures of the quality of 2-D and 3-D label maps. Pixels labelled -1 are left out."""

import ctypes
from ctypes import byref, c_double, c_size_t, c_uint64, c_void_p
from typing import NamedTuple

from numpy.typing import ArrayLike

from superpix import Array, as_int32, call, size, view, workspace


class Agreement(NamedTuple):
    """`spx_agreement`, which `superpix.h` explains."""

    boundary_recall: float
    undersegmentation: float
    corrected_undersegmentation: float
    accuracy: float
    truth_boundary: int


class Regularity(NamedTuple):
    """`spx_regularity`, which `superpix.h` explains."""

    compactness: float
    contour_density: float
    largest: float
    smallest: float
    regions: int


class _Figures(ctypes.Structure):
    """The layout of both results."""

    _fields_ = (("shares", c_double * 4), ("number", c_uint64))


class _Map(ctypes.Structure):
    _fields_ = (("labels", c_void_p), ("sides", c_size_t * 3), ("count", c_size_t))

    def __init__(self, name: str, labels: ArrayLike) -> None:
        self.array = array = as_int32(name, labels)
        if array.ndim not in (2, 3):
            raise ValueError(f"{name} must have 2 or 3 axes")
        sides = (*array.shape[::-1], 1)[:3]
        super().__init__(array.ctypes.data, sides, int(array.max(initial=-1)) + 1)


def _workspace(measure: str, *maps: _Map) -> tuple[object, c_size_t]:
    return workspace(call(f"{measure}_workspace_size", *map(byref, maps)))


def agreement(labels: ArrayLike, truth: ArrayLike, tolerance: int = 2) -> Agreement:
    """Boundary recall within `tolerance` pixels, the undersegmentation errors and ASA."""
    name, result = "spx_measure_agreement", _Figures()
    maps = _Map("labels", labels), _Map("truth", truth)
    call(
        name, *map(byref, maps), c_size_t(size(tolerance)), *_workspace(name, *maps), byref(result)
    )
    return Agreement._make((*result.shares, result.number))


def regularity(labels: ArrayLike) -> Regularity:
    """Compactness, contour density and the extreme areas."""
    name, regions, result = "spx_measure_regularity", _Map("labels", labels), _Figures()
    call(name, byref(regions), *_workspace(name, regions), byref(result))
    return Regularity._make((*result.shares, result.number))


def explained_variation(labels: ArrayLike, image: Array) -> float:
    """The share of the variance that the regions' means keep. Any channels come last."""
    name, regions, result = "spx_measure_explained_variation", _Map("labels", labels), c_double()
    axes = regions.array.ndim
    if image.shape[:axes] != regions.array.shape or image.ndim > axes + 1:
        raise ValueError(f"image has shape {image.shape}, but labels has {regions.array.shape}")
    samples = byref(view(image, axes)), c_size_t((*image.shape[axes:], 1)[0])
    call(name, byref(regions), *samples, *_workspace(name, regions), byref(result))
    return result.value
