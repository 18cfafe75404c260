"""Objects, clicks and scribbles."""

import numpy as np
import pytest

import superpix
from superpix.hierarchy import hierarchy

PARTS = np.arange(4).reshape(2, 2).repeat(48, 0).repeat(64, 1)
IMAGE = np.uint8([[20, 20, 20], [230, 230, 230], [200, 60, 40], [40, 110, 200]])[PARTS]


def test_objects_are_a_cut_of_the_hierarchy():
    labels = superpix.objects(IMAGE)
    assert len(np.unique(labels)) == len(np.unique(4 * labels + PARTS)) == 4
    tree = hierarchy(IMAGE, 400, method="accurate", merging="objects")
    assert np.array_equal(tree.cut_at(0.5), labels)
    assert superpix.objects(IMAGE, 0).max() == 0
    assert superpix.objects(IMAGE, count=2, method="fast").max() == 1
    assert superpix.objects(IMAGE, region_size=16, method="fast").max() == 3


def test_a_click_gives_masks_from_the_smallest_to_the_whole():
    tree = hierarchy(IMAGE, 400, method="accurate", merging="objects")
    regions = tree.nested((10, 100))
    assert np.array_equal(regions[0], tree.labels == tree.labels[10, 100]) and regions[-1].all()
    assert (np.diff([mask.sum() for mask in regions]) > 0).all()
    assert np.array_equal(regions[np.sum(regions.heights <= 0.5) - 1], PARTS == 1)


def test_scribbles_spread_with_and_without_a_hierarchy():
    markers = np.full(PARTS.shape, -1)
    markers[20, 50:80], markers[70, 50:80] = 4, 0
    expected = np.where(PARTS < 2, 4, 0)
    assert np.array_equal(hierarchy(IMAGE, 400, merging="objects").spread(markers), expected)
    assert np.mean(superpix.ergc.from_markers(IMAGE, markers).labels == expected) > 0.99


def test_mistakes_are_named():
    tree = hierarchy(IMAGE, 20)
    for call, words in [
        (lambda: superpix.objects(IMAGE, 50), "detail=50"),
        (lambda: hierarchy(IMAGE, 20, merging="things"), "even, objects"),
        (lambda: tree.cut_at(np.nan), "NaN"),
        (lambda: tree.nested((100, 10)), "position"),
        (lambda: tree.nested((-1, 10)), "position"),
        (lambda: tree.spread(np.full(PARTS.T.shape, -1)), "shape"),
        (lambda: tree.spread(np.full(PARTS.shape, -1)), "no seed"),
        (lambda: tree.spread(PARTS), "every pixel"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()
