"""The settings of `cuts`."""

from typing import Any

import numpy as np
import pytest

import superpix
from superpix.cuts import cuts

BLOCKS = np.random.default_rng(0).integers(0, 200, (6, 8, 3), np.uint8)
IMAGE = BLOCKS.repeat(11, 0).repeat(11, 1) + np.random.default_rng(1).integers(
    0, 50, (66, 88, 3), np.uint8
)


def test_the_defaults_are_those_of_the_method() -> None:
    labels = cuts(IMAGE, 30)
    assert np.array_equal(labels, superpix.segment(IMAGE, 30, method="cuts"))
    assert np.array_equal(labels, cuts(IMAGE, 30, terminal_pairs=8, colour_weight=1, threads=3))


@pytest.mark.parametrize(
    "setting",
    [{"terminal_pairs": 1}, {"random_seed": 7}, {"colour_weight": 30}, {"normalise_width": False}],
)
def test_each_setting_reaches_the_library(setting: dict[str, Any]) -> None:
    labels = cuts(IMAGE, 30, **setting)
    assert np.array_equal(np.unique(labels), np.arange(30))
    assert not np.array_equal(labels, cuts(IMAGE, 30))


@pytest.mark.parametrize(
    "setting", [{"terminal_pairs": -1}, {"terminal_pairs": 2**32 + 1}, {"colour_weight": np.nan}]
)
def test_settings_out_of_range_are_refused(setting: dict[str, Any]) -> None:
    with pytest.raises(ValueError, match="out of range"):
        cuts(IMAGE, 30, **setting)


def test_volumes_and_other_methods_are_refused() -> None:
    with pytest.raises(ValueError, match="not volumes"):
        cuts(IMAGE, 30, channel_axis=None)
    with pytest.raises(TypeError, match="method"):
        cuts(IMAGE, 30, method="fast")
