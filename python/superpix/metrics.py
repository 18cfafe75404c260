"""Measures of the quality of 2-D and 3-D label maps. Pixels labelled -1 are left out."""

from typing import NamedTuple

from numpy.typing import ArrayLike

from . import _native
from ._label_maps import read_labels, with_image_or_depth

__all__ = ["Agreement", "Regularity", "agreement", "explained_variation", "regularity"]


class Agreement(NamedTuple):
    """How well regions fit one ground truth."""

    boundary_recall: float
    """The share of the truth's boundary pixels with one of the regions' within the tolerance."""
    undersegmentation: float
    """The area by which regions reach out of each true segment they touch, over the whole area."""
    corrected_undersegmentation: float
    """The share of pixels outside their region's commonest true segment."""
    accuracy: float
    """The achievable segmentation accuracy, ASA."""
    truth_boundary: int
    """The number of the truth's boundary pixels."""


class Regularity(NamedTuple):
    """The shapes and sizes of regions."""

    compactness: float
    """The mean, weighted by area, of 4 pi area / perimeter^2. A square scores pi / 4."""
    contour_density: float
    """The share of pixels whose next pixel along some axis lies in another region."""
    largest: float
    """The area of the largest region, over the mean area."""
    smallest: float
    """Likewise, of the smallest."""
    regions: int
    """Those that are not empty."""


def agreement(
    labels: ArrayLike, truth: ArrayLike, tolerance: float = 2, *, count: float | None = None
) -> Agreement:
    """Boundary recall within `tolerance` pixels, the undersegmentation errors and ASA."""
    regions, true = read_labels(labels), read_labels(truth, "the truth")
    if true.shape != regions.shape:
        raise ValueError(
            f"the truth's shape {true.shape} does not match the labels' {regions.shape}"
        )
    return Agreement._make(_native.agreement(regions, true, tolerance, count))


def regularity(labels: ArrayLike, *, count: float | None = None) -> Regularity:
    """Compactness, contour density and the extreme areas."""
    return Regularity._make(_native.regularity(read_labels(labels), count))


def explained_variation(
    labels: ArrayLike,
    image: ArrayLike | None = None,
    *,
    depth_map: ArrayLike | None = None,
    nodata: float | None = None,
    channel_axis: int | None = -1,
    count: float | None = None,
) -> float:
    """The share of the variance of an image or a depth map that the regions' means keep.

    Pixels with `nodata`, or with no reading, are left out.
    """
    regions, values, count = with_image_or_depth(
        labels, image, depth_map, channel_axis, count, nodata
    )
    if values is None:
        raise TypeError("give an image or a depth_map, but both are None")
    return _native.explained_variation(regions, values, count)
