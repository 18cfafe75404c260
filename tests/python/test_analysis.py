"""The calls on label maps, against scikit-image and OpenCV."""

# mypy: allow-untyped-calls

import ctypes
from collections.abc import Callable

import cv2
import numpy as np
import pytest
from skimage import data, draw, graph, measure, segmentation

import superpix
import superpix_analysis as analysis
from superpix import Array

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
        (lambda: analysis.members(SQUARE - 2), "out of range"),
        (lambda: analysis.members(SQUARE << 32), "fit 32 bits"),
        (lambda: analysis.members(SQUARE, count=1 << 60), "limits"),
        (lambda: analysis.members(SQUARE + 0.5), "whole numbers"),
        (lambda: analysis.statistics(SQUARE, PHOTO), "does not fit"),
        (lambda: analysis.statistics(SQUARE, SQUARE), "sample type"),
        (lambda: analysis.statistics(SQUARE, np.full((2, 2), np.inf)), "infinite"),
        (lambda: analysis.boundary_mask(SQUARE, "dotted"), "option"),
        (lambda: analysis.polygons(np.stack([SQUARE] * 2)), "2-D"),
        (lambda: analysis.repair(SQUARE[:0]), "side of zero"),
    ],
)
def test_bad_input_is_named(bad_call: Callable[[], object], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        bad_call()


def test_c_refuses_null_and_overlap() -> None:
    labels = np.zeros(4, np.int32)
    label_map = (ctypes.c_size_t * 5)(labels.ctypes.data, 2, 2, 1, 1)
    with pytest.raises(ValueError, match="null"):
        superpix.call("spx_boundary_mask", None, 0, *superpix.buffer(labels))
    with pytest.raises(ValueError, match="overlaps"):
        superpix.call("spx_boundary_mask", label_map, 0, *superpix.buffer(labels))
