"""`nodata` and depth maps, in segmentation and in the calls on label maps."""

import numpy as np
import pytest
from skimage import data

import superpix
from superpix import analysis, metrics

PHOTO = data.coffee()[100:196, 150:270] // 2 + 1
LABELS = superpix.segment(PHOTO, 30)
ROWS, COLUMNS = np.indices(LABELS.shape)
HIDDEN = COLUMNS >= 90
KEPT = np.where(HIDDEN, -1, LABELS)
CALLS = [analysis.statistics, analysis.adjacency, metrics.explained_variation]
FILLS = [("u1", 0), ("i2", -9999), ("i4", -(2**31)), ("f2", -9999), ("f4", 0.1), ("f8", np.nan)]


def filled(kind, nodata):
    image = PHOTO.astype(kind)
    image[HIDDEN] = nodata
    return image


@pytest.mark.parametrize(("kind", "nodata"), FILLS)
def test_nodata_is_left_out_everywhere(kind, nodata):
    image = filled(kind, nodata)
    assert np.array_equal(superpix.segment(image, 30, nodata=nodata) < 0, HIDDEN)
    assert np.array_equal(superpix.segment_batch([image], 30, nodata=nodata)[0] < 0, HIDDEN)
    assert np.array_equal(analysis.mask_nodata(LABELS, image, nodata), KEPT)
    for call in (*CALLS, analysis.pool):
        np.testing.assert_equal(call(LABELS, image, nodata=nodata), call(KEPT, image, count=30))


def test_nodata_needs_every_channel_and_nan_only_one():
    image = PHOTO.astype(np.float32)
    image[HIDDEN, 0], image[~HIDDEN, 1] = np.nan, 0
    assert np.array_equal(analysis.mask_nodata(LABELS, image, 0), KEPT)
    assert np.array_equal(superpix.segment(image, 30, nodata=0) < 0, HIDDEN)


def test_coarse_features_classes_and_edge_maps_take_nodata():
    coarse = filled("f4", np.nan)[::6, ::6].transpose(2, 0, 1)
    np.testing.assert_equal(
        analysis.pool(LABELS, coarse, channel_axis=0, nodata=np.nan),
        analysis.pool(KEPT, coarse, channel_axis=0, count=30),
    )
    for nodata in (255, np.nan):
        winners = analysis.majority(LABELS, np.where(HIDDEN, nodata, 1), nodata=nodata)
        assert np.array_equal(winners, np.where(np.isin(np.arange(30), KEPT), 1, -1))
    edges = filled("i2", -1)[..., 0]
    np.testing.assert_equal(
        analysis.adjacency(LABELS, edge_map=edges, nodata=-1),
        analysis.adjacency(KEPT, edge_map=edges, count=30),
    )


def test_missing_readings_are_left_out():
    depth = np.where(HIDDEN, np.array([0, -1, np.nan, np.inf])[ROWS % 4], 900.0 + ROWS)
    assert np.array_equal(analysis.mask_missing_depth(LABELS, depth), KEPT)
    for call in CALLS:
        np.testing.assert_equal(call(LABELS, depth_map=depth), call(KEPT, depth, count=30))
    with pytest.raises(ValueError, match="both are given"):
        analysis.statistics(LABELS, PHOTO, depth_map=depth)


def test_planes_agree_with_a_singular_value_decomposition():
    noise = np.random.default_rng(0).normal(0, 3, LABELS.shape)
    depth = np.where(HIDDEN, 0, 900 + 4 * ROWS + COLUMNS + noise).astype(np.uint16)
    found = analysis.planes(LABELS, depth, (100, 110, 60, 45))
    points = np.dstack([(COLUMNS - 60) / 100 * depth, (ROWS - 45) / 110 * depth, depth])
    assert np.array_equal(found.readings, np.bincount(KEPT[~HIDDEN], minlength=30))
    assert not found.centroid[found.readings == 0].any()
    for region in np.flatnonzero(found.readings > 50):
        own = points[np.equal(KEPT, region)]
        _, spreads, axes = np.linalg.svd(own - own.mean(axis=0), full_matrices=False)
        assert np.allclose(found.centroid[region], own.mean(axis=0))
        assert np.allclose(found.normal[region], -np.sign(axes[2] @ own.mean(axis=0)) * axes[2])
        assert np.isclose(found.error[region], spreads[2] / np.sqrt(len(own)))
    matrix = [[100, 0, 60], [0, 110, 45], [0, 0, 1]]
    np.testing.assert_equal(analysis.planes(LABELS, depth, matrix), found)


@pytest.mark.parametrize(
    ("depth", "intrinsics", "message"),
    [
        (ROWS[1:], (1, 1, 0, 0), r"depth map has shape \(95, 120\)"),
        (ROWS, (1, 1, 0), "intrinsics must be"),
        (ROWS, [[9, 0, 0], [0, 9, 0], [5, 5, 1]], "intrinsics must be"),
        (ROWS, (0, 1, 0, 0), "fx and fy not 0"),
    ],
)
def test_planes_name_what_they_refuse(depth, intrinsics, message):
    with pytest.raises(ValueError, match=message):
        analysis.planes(LABELS, depth, intrinsics)
