"""The settings of `ergc`."""

from typing import Any

import numpy as np
import pytest

import superpix
from superpix import Array
from superpix.ergc import ergc, from_markers, from_seeds

NOISE = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8)


def halves(*shape: int) -> tuple[Array, Array]:
    """A grey picture or volume whose last 10 columns are bright, and which pixels those are."""
    bright = np.broadcast_to(np.arange(shape[-1]) >= shape[-1] - 10, shape)
    return 100 * bright + np.random.default_rng(0).normal(size=shape), bright


def test_the_defaults_are_those_of_segment() -> None:
    labels, distances = ergc(NOISE, 30)
    assert np.array_equal(labels, superpix.segment(NOISE, 30, method="ergc"))
    assert sorted(labels[distances == 0]) == list(range(30))


@pytest.mark.parametrize(
    "setting",
    [
        {"potential": "gradient"},
        {"perturb_seeds": False},
        {"add_seeds": False},
        {"iterations": 3},
        {"compactness": 0.5},
        {"boundaries": "contrast"},
    ],
)
def test_each_setting_reaches_the_library(setting: dict[str, Any]) -> None:
    labels = ergc(NOISE, 30, **setting).labels
    assert len(np.unique(labels)) == 30
    assert not np.array_equal(labels, ergc(NOISE, 30).labels)


def test_moving_lowers_the_integral() -> None:
    image = np.zeros((60, 60), np.uint8)
    image[18:22, 18:22] = 255
    moved, fixed = (ergc(image, 9, add_seeds=False, move_seeds=on) for on in (True, False))
    assert moved.distances.sum() < fixed.distances.sum() / 2


def test_points_come_in_numpy_order() -> None:
    image, bright = halves(20, 50)
    assert np.array_equal(from_seeds(image, [(3, 2), (15, 45)]).labels, bright)
    volume, bright = halves(4, 9, 30)
    grown = from_seeds(volume, [(3, 8, 0), (0, 1, 29)], [5, 2], channel_axis=None)
    assert np.array_equal(grown.labels, np.where(bright, 2, 5))
    assert grown.distances[3, 8, 0] == 0


def test_scribbles_fill_the_mask() -> None:
    image, bright = halves(20, 50)
    markers, mask = np.full(image.shape, -1), np.ones(image.shape, bool)
    markers[5, 2:9], markers[5:15, 44], mask[0] = 0, 7, False
    labels, distances = from_markers(image, markers, mask=mask)
    assert np.array_equal(labels, np.where(mask, 7 * bright, -1))
    assert np.array_equal(np.isfinite(distances), mask)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([(1, 1), (1, 1)], r"same pixel \(seed 1\)"),
        ([(40, 0)], r"outside.*\(seed 0\)"),
        ([(1, 1, 1)], "2 coordinates"),
        ([(0.5, 1)], "whole numbers"),
        (np.empty((0, 2)), "no seed"),
    ],
)
def test_bad_points_are_explained(points: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        from_seeds(NOISE, points)


def test_bad_settings_are_refused() -> None:
    with pytest.raises(ValueError, match="one of colour, gradient, edges, default, but is 'heat'"):
        ergc(NOISE, 5, potential="heat")
    with pytest.raises(ValueError, match="out of range"):
        ergc(NOISE, 5, iterations=10**6)
    with pytest.raises(TypeError, match="method"):
        ergc(NOISE, 5, method="fast")
    with pytest.raises(ValueError, match="shape"):
        from_markers(NOISE, np.zeros((60, 40)))


def test_markers_in_the_manner_of_scikit_image_are_refused():
    markers = np.zeros((40, 60), np.uint8)
    markers[5, 5], markers[30, 50] = 1, 2
    with pytest.raises(ValueError, match="-1 here, where scikit-image has 0"):
        from_markers(NOISE, markers)
    expected = from_markers(NOISE, markers.astype(int) - 1).labels
    assert np.array_equal(from_markers(NOISE, np.ma.masked_equal(markers, 0)).labels, expected + 1)
