"""Hierarchies, against SciPy's."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, is_monotonic, is_valid_linkage
from scipy.spatial.distance import squareform

from superpix.cuts import cuts
from superpix.hierarchy import PIECES_HEIGHT, Hierarchy, hierarchy

IMAGE = np.random.default_rng(0).integers(0, 256, (8, 10, 3), np.uint8).repeat(6, 0).repeat(6, 1)
THREE_PIECES = np.tile(np.arange(60) % 20 != 19, (48, 1))


@pytest.mark.parametrize("method", ["fast", "accurate", "ergc", "cuts"])
def test_levels_and_strengths_agree_with_scipy(method: str) -> None:
    tree = hierarchy(IMAGE, 50, method=method, mask=THREE_PIECES)
    linkage, finest = tree.linkage(), tree.labels[THREE_PIECES]
    assert is_valid_linkage(linkage) and is_monotonic(linkage)
    assert linkage[-1, 3] == 50
    assert list(linkage[-3:, 2] == PIECES_HEIGHT) == [False, True, True]
    for count in (3, 4, 17, 49):
        ours, theirs = tree.cut(count)[THREE_PIECES], fcluster(linkage, count, "maxclust")[finest]
        assert (
            len(set(ours)) == len(set(theirs)) == len(set(zip(ours, theirs, strict=True))) == count
        )

    heights = np.pad(squareform(cophenet(linkage)), (0, 1))
    framed = np.pad(tree.labels, (0, 1), constant_values=-1)
    across, down = heights[tree.labels, framed[:-1, 1:]], heights[tree.labels, framed[1:, :-1]]
    assert np.array_equal(tree.strength(), np.maximum(across, down))


def test_a_volume_has_levels() -> None:
    tree = hierarchy(IMAGE, 20, channel_axis=None)
    assert tree.cut(5).shape == IMAGE.shape
    assert np.array_equal(np.unique(tree.cut(5)), np.arange(5))


def test_one_region_has_no_merges() -> None:
    tree = hierarchy(IMAGE, 1)
    assert tree.linkage().shape == (0, 4)
    assert not tree.cut(1).any() and not tree.strength().any()


def test_counts_outside_the_levels_are_refused() -> None:
    tree = hierarchy(IMAGE, 50, mask=THREE_PIECES)
    with pytest.raises(ValueError, match="3 pieces"):
        tree.cut(2)
    for count in (-1, 0, 51, 2**70):
        with pytest.raises(ValueError, match="levels"):
            tree.cut(count)


def test_malformed_arrays_are_refused() -> None:
    tree = hierarchy(IMAGE, 50)
    with pytest.raises(ValueError, match="do not form a hierarchy"):
        Hierarchy(tree.labels, tree.merges[::-1]).cut(5)
    with pytest.raises(ValueError, match="label is out of range"):
        Hierarchy(tree.labels + 1, tree.merges).strength()
    with pytest.raises(ValueError, match="array of MERGE"):
        Hierarchy(tree.labels, tree.linkage())


def test_stored_arrays_open_in_any_type():
    tree = hierarchy(IMAGE, 50)
    swapped = tree.merges.astype(tree.merges.dtype.newbyteorder())
    for merges in (tree.merges.tolist(), swapped):
        assert np.array_equal(Hierarchy(tree.labels.astype(np.uint8), merges).cut(5.0), tree.cut(5))


def test_a_method_s_own_settings_compose():
    tree = hierarchy(IMAGE, 50, method="cuts", terminal_pairs=2)
    assert np.array_equal(tree.labels, cuts(IMAGE, 50, terminal_pairs=2))
    assert not np.array_equal(tree.labels, cuts(IMAGE, 50))
