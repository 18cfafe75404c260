"""The calls on label maps, against scikit-image and OpenCV."""

# mypy: allow-untyped-calls

from collections.abc import Callable

import cv2
import numpy as np
import pytest
from skimage import data, draw, graph, measure, segmentation

import superpix
from superpix import Array, analysis

PHOTO = data.coffee()[100:260, 150:350]
VOLUME = np.stack([PHOTO[z : z + 40, 3 * z : 3 * z + 50] for z in range(12)])
RANDOM = np.random.default_rng(0)


def segmented(image: Array) -> Array:
    return superpix.segment(image, 60, mask=image[..., 0] > 20, min_island_area=50)


@pytest.mark.parametrize("image", [PHOTO, VOLUME, PHOTO[::-1, ::2, ::-1], PHOTO / 7.0])
def test_statistics_agree_with_regionprops(image: Array) -> None:
    labels = segmentation.slic(image, 50, start_label=0)
    labels[..., :9] = -1
    ours, axes = analysis.statistics(labels, image), labels.ndim
    for region in measure.regionprops(labels + 1, image):
        index, moments = region.label - 1, ours.moments[region.label - 1]
        assert (ours.area[index], (*ours.start[index], *ours.end[index])) == (
            region.area,
            region.bbox,
        )
        np.testing.assert_allclose(ours.centroid[index], region.centroid)
        inertia = np.trace(moments) * np.eye(axes) - moments
        np.testing.assert_allclose(inertia, region.inertia_tensor, atol=1e-9)
        np.testing.assert_allclose(ours.means[index], region.intensity_mean)
        np.testing.assert_allclose(ours.variances[index], region.intensity_std**2, atol=1e-9)
        assert np.array_equal(ours.minima[index], region.intensity_min)
        assert np.array_equal(ours.maxima[index], region.intensity_max)


def borders(labels: Array, edges: Array) -> dict[tuple[int, int], tuple[int, float]]:
    ours = analysis.adjacency(labels, edge_map=edges)
    regions = np.repeat(np.arange(len(ours.offsets) - 1), np.diff(ours.offsets))
    entries = zip(regions, ours.neighbours, ours.lengths, ours.contrasts, strict=True)
    return {(int(a), int(b)): (length, contrast) for a, b, length, contrast in entries if a < b}


@pytest.mark.parametrize("image", [PHOTO, VOLUME])
def test_neighbours_agree_with_the_region_adjacency_graph(image: Array) -> None:
    labels = superpix.segment(image, 60)
    theirs = graph.RAG(labels, connectivity=1)
    assert borders(labels, image[..., 0]).keys() == {tuple(sorted(edge)) for edge in theirs.edges}


def test_borders_agree_with_rag_boundary() -> None:
    # It counts pixels and we count pairs, which is the same where no pixel is in two pairs.
    labels = np.tile(np.repeat(RANDOM.permutation(20), 3), (30, 1))
    for turned in (labels, labels.T, np.stack([labels] * 4).T):
        edges = RANDOM.random(turned.shape)
        ours, theirs = borders(turned, edges), graph.rag_boundary(turned, edges, connectivity=1)
        assert len(ours) == len(theirs.edges)
        for pair, (length, contrast) in ours.items():
            assert 2 * length == theirs.edges[pair]["count"]
            assert contrast == pytest.approx(theirs.edges[pair]["weight"])


def test_noise_has_more_neighbours_than_the_first_guess() -> None:
    labels = RANDOM.integers(0, 50, (200, 200))
    assert len(analysis.adjacency(labels).neighbours) == 50 * 49


@pytest.mark.parametrize("image", [PHOTO, VOLUME])
def test_outlines_paint_and_members_agree_with_numpy(image: Array) -> None:
    labels = segmented(image)
    outline = segmentation.find_boundaries(labels)
    assert np.array_equal(analysis.boundary_mask(labels, "thick"), 255 * outline)
    drawn = analysis.overlay(labels, image, (1, 2, 3), "thick")
    assert np.array_equal(drawn, np.where(outline[..., None], (1, 2, 3), image))

    means = analysis.statistics(labels, image).means
    painted = np.vstack([means, [-1, -1, -1]])[labels]
    assert np.array_equal(analysis.paint(labels, means, background=-1), painted)
    offsets, pixels = analysis.members(labels)
    assert np.array_equal(pixels[offsets[7] : offsets[8]], np.flatnonzero(labels == 7))

    classes = image[..., 1] // 64
    winners = np.array([np.bincount(classes[labels == region]).argmax() for region in range(60)])
    assert np.array_equal(analysis.majority(labels, classes), winners)
    assert np.array_equal(analysis.majority(labels, classes * np.int32(9000)), winners * 9000)
    assert np.array_equal(analysis.snap(labels, classes), np.append(winners, -1)[labels])


@pytest.mark.parametrize("style", ["opencv_thin", "opencv_thick"])
def test_the_contour_mask_is_opencvs(style: str) -> None:
    slic = cv2.ximgproc.createSuperpixelSLIC(PHOTO, cv2.ximgproc.SLIC, 15, 10)
    slic.iterate(3)
    theirs = slic.getLabelContourMask(thick_line=style == "opencv_thick")
    assert np.array_equal(analysis.boundary_mask(slic.getLabels(), style), theirs)


def test_polygons_rasterise_to_the_same_labels() -> None:
    labels = segmented(PHOTO)
    labels[RANDOM.random(labels.shape) < 0.002] = 3
    drawn, polygons = np.full_like(labels, -1), analysis.polygons(labels)
    for polygon in polygons:
        inside = np.zeros(labels.shape, bool)
        for ring in (polygon.outside, *polygon.holes):
            inside ^= draw.polygon2mask(labels.shape, ring[:, ::-1] - 0.5)
        drawn[inside] = polygon.region
    assert any(polygon.holes for polygon in polygons)
    assert np.array_equal(drawn, labels)


def test_repair_finds_the_pieces_and_merges_the_small() -> None:
    labels = segmentation.slic(PHOTO, 80, 1, enforce_connectivity=False, start_label=0)
    pieces = measure.label(labels, background=-1, connectivity=1) - 1
    assert np.array_equal(analysis.repair(labels), pieces)
    assert np.bincount(analysis.repair(labels, 40).ravel()).min() >= 40


def test_a_map_with_nothing_in_it_has_no_regions() -> None:
    labels = np.full((3, 4), -1)
    assert analysis.statistics(labels, np.full((3, 4), np.nan)).means.shape == (0,)
    assert analysis.adjacency(labels).offsets.tolist() == [0]
    assert analysis.polygons(labels) == []
    assert np.array_equal(analysis.repair(labels, 5, min_percent=50), labels)


SQUARE = np.arange(4).reshape(2, 2)


@pytest.mark.parametrize(
    ("bad_call", "message"),
    [
        (lambda: analysis.statistics(SQUARE, count=3), r"out of range \(4 needed\)"),
        (lambda: analysis.adjacency(SQUARE, count=3), r"out of range \(4 needed\)"),
        (lambda: analysis.paint(SQUARE, np.zeros(3)), r"out of range \(4 needed\)"),
        (lambda: analysis.members(SQUARE - 2), r"only a masked pixel is -1\); got -2"),
        (lambda: analysis.members(SQUARE << 32), "fit 32 bits"),
        (lambda: analysis.members(SQUARE, count=1 << 60), "limits"),
        (lambda: analysis.members(SQUARE + 0.5), "whole numbers"),
        (lambda: analysis.statistics(SQUARE, PHOTO), "does not fit"),
        (
            lambda: analysis.statistics(SQUARE, SQUARE * 1j),
            "real numbers, but is an array of complex",
        ),
        (lambda: analysis.pool(SQUARE, np.zeros((8, 1, 1))), "needs a channel_axis"),
        (lambda: analysis.repair(SQUARE, min_percent=101), "min_percent=101"),
        (lambda: analysis.statistics(SQUARE, np.full((2, 2), np.inf)), "infinite"),
        (lambda: analysis.boundary_mask(SQUARE, "dotted"), "thin, thick, .* but is 'dotted'"),
        (lambda: analysis.polygons(np.stack([SQUARE] * 2)), "2-D"),
        (lambda: analysis.repair(SQUARE[:0]), "side of zero"),
    ],
)
def test_bad_input_is_named(bad_call: Callable[[], object], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        bad_call()


def test_pooling_equals_that_of_the_enlarged_map():
    labels, features = segmented(PHOTO), RANDOM.normal(size=(1500, 8, 10)).astype(np.float32)
    means = analysis.pool(labels, features, channel_axis=0)
    maxima = analysis.pool(labels, features, "max", channel_axis=0)
    assert means.shape == (60, 1500) and means.dtype == np.float32
    for region in (0, 31, 59):
        y, x = np.nonzero(labels == region)
        under = features[:, y // 20, x // 20]
        np.testing.assert_allclose(means[region], under.mean(axis=1, dtype=float), atol=1e-6)
        assert np.array_equal(maxima[region], under.max(axis=1))
    assert np.array_equal(analysis.pool(labels, features[7]), means[:, 7])
    np.testing.assert_allclose(
        analysis.pool(labels, PHOTO), analysis.statistics(labels, PHOTO).means, 1e-6
    )


def test_the_edge_index_lists_each_border_both_ways():
    edges = analysis.edge_index([[0, 0, 1], [3, -1, 1]])
    assert edges.dtype == np.int64 and edges.tolist() == [[0, 0, 1, 3], [1, 3, 0, 0]]
    assert analysis.edge_index([[-1]]).shape == (2, 0)


def test_channels_may_come_first():
    labels, planar = segmented(PHOTO), PHOTO.transpose(2, 0, 1).copy()
    for call in (analysis.statistics, analysis.adjacency, superpix.metrics.explained_variation):
        np.testing.assert_equal(call(labels, planar, channel_axis=0), call(labels, PHOTO))
    drawn = analysis.overlay(labels, planar, (1, 2, 3), channel_axis=0)
    assert np.array_equal(drawn.transpose(1, 2, 0), analysis.overlay(labels, PHOTO, (1, 2, 3)))


def test_an_overlay_can_be_drawn_in_place():
    labels, picture = segmented(PHOTO), PHOTO.copy()
    expected = analysis.overlay(labels, picture, 255)
    assert np.array_equal(picture, PHOTO)
    assert analysis.overlay(labels, picture, 255, in_place=True) is picture
    assert np.array_equal(picture, expected)


def test_a_background_may_be_a_picture():
    labels = segmented(PHOTO)
    painted = analysis.paint(labels, np.ones((60, 3), np.uint8), background=PHOTO)
    assert np.array_equal(painted, np.where(labels[..., None] < 0, PHOTO, 1))
