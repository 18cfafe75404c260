"""Times the calls on label maps at 1080p beside scikit-image and `fast`, and prints Markdown.

Usage: benches/run analysis.py PHOTO
"""

# mypy: allow-untyped-calls

import argparse
from collections.abc import Callable
from pathlib import Path

import common
import numpy as np
from skimage import color, filters, graph, measure, segmentation

import superpix
from superpix import analysis

SIZE, COUNT, ROUNDS = (1920, 1080), 2000, 30
PROPERTIES = ("area", "centroid", "bbox", "inertia_tensor", "intensity_mean", "intensity_std")

Call = Callable[[], object]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="it is resized to 1920x1080")
    image = common.read_rgb(parser.parse_args().photo, SIZE)
    labels = superpix.segment(image, COUNT)
    from_one, edges = labels + 1, filters.sobel(color.rgb2gray(image))
    floats = image.astype(np.float32)
    features = np.random.default_rng(0).random((768, SIZE[1] // 16, SIZE[0] // 16), np.float32)

    # Each of ours, with the call of scikit-image that does the same job.
    calls: dict[str, tuple[Call, Call | None]] = {
        "`fast`": (lambda: superpix.segment(image, COUNT), None),
        "statistics, 8-bit RGB": (
            lambda: analysis.statistics(labels, image, count=COUNT),
            lambda: measure.regionprops_table(from_one, image, PROPERTIES),
        ),
        "statistics, float RGB": (
            lambda: analysis.statistics(labels, floats, count=COUNT),
            lambda: measure.regionprops_table(from_one, floats, PROPERTIES),
        ),
        "pool, 768 channels at 1/16": (
            lambda: analysis.pool(labels, features, channel_axis=0, count=COUNT),
            None,
        ),
        "polygons": (lambda: analysis.polygons(labels, count=COUNT), None),
        "adjacency, edge map": (
            lambda: analysis.adjacency(labels, edge_map=edges, count=COUNT),
            lambda: graph.rag_boundary(labels, edges, connectivity=1),
        ),
        "boundary mask, thick": (
            lambda: analysis.boundary_mask(labels, "thick"),
            lambda: segmentation.find_boundaries(labels),
        ),
        "overlay": (
            lambda: analysis.overlay(labels, image, (255, 255, 0)),
            lambda: segmentation.mark_boundaries(image, labels),
        ),
    }
    # Taking turns spreads any drift of the machine over all of them.
    rounds = [[common.best_time(ours, 1) for ours, _ in calls.values()] for _ in range(ROUNDS)]
    times, rows = np.min(rounds, axis=0), []
    for (name, (_, peer)), time in zip(calls.items(), times, strict=True):
        theirs = peer and common.best_time(peer)
        beside = (f"{theirs:.0f}", f"{theirs / time:.0f}x") if theirs else ("", "")
        rows.append((name, f"{time:.2f}", f"{time / times[0]:.2f}", *beside))
    print(common.table(("Call", "ms", "Share of `fast`", "scikit-image, ms", "Speed-up"), rows))


if __name__ == "__main__":
    main()
