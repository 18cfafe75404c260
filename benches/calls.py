"""Each call through Python, and for those on label maps the fastest other ways to do the job."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import cc3d
import fastremap
import numpy as np
from cases import Case
from common import Array
from rasterio import features

import superpix
from superpix import analysis, graph, metrics
from superpix.hierarchy import Hierarchy, hierarchy
from superpix.video import Video

Call = Callable[[], object]
CLASSES, SCRIBBLE_STEP, REGIONS_EACH_CLUSTER = 5, 97, 10


class Regions(NamedTuple):
    """A case's regions, and what the calls take with them."""

    image: Array
    tree: Hierarchy
    classes: Array
    colours: Array
    picture: Array

    @staticmethod
    def of(case: Case) -> "Regions":
        tree = hierarchy(case.image, case.count_asked, channel_axis=-1, mask=case.mask)
        colours = np.zeros((case.count_asked, 3), np.uint8)
        # Mirrored, the top of the hierarchy is a class map whose borders cross the regions.
        classes = tree.cut(CLASSES)[..., ::-1].copy()
        return Regions(case.image, tree, classes, colours, analysis.paint(tree.labels, colours))


def picture_calls(case: Case) -> dict[str, Call]:
    """`interfaces.cpp` and `interfaces.rs` make the same calls. The video stands still."""
    given: dict[str, Any] = {"channel_axis": -1, "mask": case.mask}
    video = Video(case.count_asked, **given)
    methods: dict[str, Call] = {method: partial(case.segment, method) for method in case.methods}
    return methods | {
        "video": lambda: video.segment_frame(case.image),
        "objects": lambda: superpix.objects(case.image, **given),
        "edge_map": lambda: superpix.edge_map(case.image, **given),
        "hierarchy": lambda: hierarchy(case.image, case.count_asked, **given),
    }


def own_calls(regions: Regions) -> dict[str, Call]:
    """Likewise on label maps. The graph is that of the regions, with their means."""
    (image, tree, classes, colours, picture), labels = regions, regions.tree.labels
    count, markers = len(colours), np.full_like(labels, -1)
    markers.flat[::SCRIBBLE_STEP] = classes.flat[::SCRIBBLE_STEP]
    borders, means = analysis.adjacency(labels), analysis.statistics(labels, image).means
    links = graph.Graph(borders.offsets, borders.neighbours, features=means)
    centre = [side // 2 for side in labels.shape]
    calls: dict[str, Call] = {
        "statistics": lambda: analysis.statistics(labels, image, count=count),
        "paint": lambda: analysis.paint(labels, colours),
        "majority": lambda: analysis.majority(labels, classes, count=count),
        "snap": lambda: analysis.snap(labels, classes, count=count),
        "adjacency": lambda: analysis.adjacency(labels, count=count),
        "members": lambda: analysis.members(labels, count=count),
        "boundary_mask": lambda: analysis.boundary_mask(labels),
        "overlay": lambda: analysis.overlay(labels, picture, 255, in_place=True),
        "polygons": lambda: analysis.polygons(labels, count=count),
        "pool": lambda: analysis.pool(labels, image, channel_axis=-1, count=count),
        "planes": lambda: analysis.planes(labels, image[..., 0], (500, 500, 0, 0), count=count),
        "repair": lambda: analysis.repair(labels),
        "cut": lambda: tree.cut(CLASSES),
        "strength": tree.strength,
        "nested": lambda: tree.nested(centre),
        "spread": lambda: tree.spread(markers),
        "cluster": lambda: graph.cluster(links, count // REGIONS_EACH_CLUSTER),
        "agreement": lambda: metrics.agreement(labels, classes, count=count),
        "regularity": lambda: metrics.regularity(labels, count=count),
        "explained_variation": lambda: metrics.explained_variation(labels, image, count=count),
    }
    flat_only = ("polygons", "planes") if labels.ndim == 3 else ()
    return {name: call for name, call in calls.items() if name not in flat_only}


def peer_calls(regions: Regions) -> dict[str, dict[str, Call]]:
    """Where they differ, a peer does less: no moments, no recall, no perimeters, no checks."""
    # The peers take 0 as the background.
    labels, classes = regions.tree.labels + 1, regions.classes + 1
    flat, count = labels.ravel(), len(regions.colours) + 1
    colours, tops = np.zeros((count, 3), np.uint8), np.zeros(count, np.int32)
    narrow = flat.astype(np.min_scalar_type(count))
    faces = 2 * labels.ndim

    def channel_sums() -> list[Array]:
        planes = regions.image.reshape(flat.size, -1).T
        weights = (each for plane in planes for each in (plane, np.square(plane, dtype=float)))
        return [np.bincount(flat, each, count) for each in weights]

    def votes() -> Array:
        pairs = flat * (CLASSES + 1) + classes.ravel()
        return np.bincount(pairs, minlength=count * (CLASSES + 1)).reshape(count, -1)

    def boundary() -> Array:
        marks = np.zeros(labels.shape, bool)
        for axis in range(labels.ndim):
            along = labels.swapaxes(0, axis)
            marks.swapaxes(0, axis)[:-1] |= along[:-1] != along[1:]
        return marks

    def overlay() -> Array:
        picture = regions.picture.copy()
        picture[boundary()] = 255
        return picture

    return {
        "statistics": {"cc3d and NumPy": lambda: (cc3d.statistics(labels, True), channel_sums())},
        "paint": {"NumPy": lambda: colours.take(labels, axis=0)},
        "majority": {"NumPy": lambda: votes().argmax(axis=1)},
        "snap": {"NumPy": lambda: votes().argmax(axis=1).take(labels)},
        "adjacency": {"cc3d": lambda: cc3d.contacts(labels, faces)},
        "members": {
            "NumPy": lambda: narrow.argsort(kind="stable"),
            "fastremap": lambda: fastremap.point_cloud(labels),
        },
        "boundary_mask": {"NumPy": boundary},
        "overlay": {"NumPy": overlay},
        "polygons": {"GDAL": lambda: list(features.shapes(labels))},
        "repair": {"cc3d": lambda: cc3d.connected_components(labels, connectivity=faces)},
        "cut": {"NumPy": lambda: tops.take(labels)},
        "agreement": {"NumPy": lambda: votes().max(axis=1).sum()},
        "regularity": {"NumPy": lambda: (np.bincount(flat), boundary().mean())},
        "explained_variation": {"NumPy": channel_sums},
    }
