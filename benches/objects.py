"""Objects and scribbles on BSDS500 val, beside scikit-image, and what they cost in time."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from common import Array, Sample, least_time, load_bsds, milliseconds, read_rgb, table
from scipy import ndimage
from skimage import color, filters, morphology, segmentation

import superpix
from superpix.ergc import from_markers
from superpix.hierarchy import hierarchy

COUNT = 400
METHODS = ("accurate", "fast")
STYLES = ("traced", "sparse")
LEAST_OBJECT = 4000


def entropy(shares: Array) -> float:
    return float(-(shares[shares > 0] * np.log2(shares[shares > 0])).sum())


def agreement(labels: Array, truth: Array) -> tuple[float, float]:
    """The covering of the truth, and the variation of information in bits."""
    classes = int(truth.max()) + 1
    pairs = np.bincount((labels * classes + truth).ravel(), None, (labels.max() + 1) * classes)
    both = pairs.reshape(-1, classes) / truth.size
    ours, theirs = both.sum(axis=1), both.sum(axis=0)
    overlaps = both / np.maximum(ours[:, None] + theirs - both, 1 / truth.size)
    return float(theirs @ overlaps.max(axis=0)), 2 * entropy(both) - entropy(ours) - entropy(theirs)


def object_rows(samples: list[Sample], with_peers: bool) -> Iterator[list[str]]:
    calls: dict[str, Callable[[Array], Array]] = {
        f"`objects`, `{method}`": partial(superpix.objects, method=method) for method in METHODS
    }
    if with_peers:
        calls["`felzenszwalb`"] = partial(segmentation.felzenszwalb, scale=300, min_size=1000)
        calls["`quickshift`"] = partial(segmentation.quickshift, ratio=0.5, max_dist=40)
    for name, call in calls.items():
        rows = []
        for image, truths in samples:
            labels = call(image)
            rows.append(
                [*np.mean([agreement(labels, t) for t in truths], axis=0), labels.max() + 1]
            )
        covering, information, regions = np.mean(rows, axis=0)
        yield [name, f"{covering:.3f}", f"{information:.2f}", f"{regions:.0f}"]


def scribbles(truth: Array) -> Iterator[tuple[str, Array, Array]]:
    """For the largest object off the frame: each style, its markers, and the object."""
    areas = np.bincount(truth.ravel())
    areas[np.concatenate([truth[0], truth[-1], truth[:, 0], truth[:, -1]])] = 0
    if areas.max() < LEAST_OBJECT:
        return
    thing = truth == areas.argmax()
    inside, outside = (ndimage.distance_transform_edt(side) for side in (thing, ~thing))
    rows, columns = np.indices(thing.shape)
    y, x = np.unravel_index(inside.argmax(), thing.shape)
    cross = (abs(rows - y) <= 1) | (abs(columns - x) <= 1)
    margin = np.minimum.reduce([rows, rows[::-1], columns, columns[:, ::-1]])
    skeleton = morphology.skeletonize(inside > 5)  # type: ignore[no-untyped-call]
    traced = skeleton, abs(outside - 40) < 1
    sparse = cross & (inside > 4), (abs(margin - 10) <= 1) & (outside > 8)
    for style, (on, off) in zip(STYLES, (traced, sparse), strict=True):
        if on.any() and off.any():
            yield style, np.select([on, off], [1, 0], -1).astype(np.int32), thing


def watershed(image: Array, markers: Array) -> Array:
    lab = color.rgb2lab(image)
    slopes = [filters.sobel(lab[..., at]) for at in range(3)]  # type: ignore[no-untyped-call]
    gradient = np.linalg.norm(slopes, axis=0)
    labels = segmentation.watershed(gradient, markers + 1)  # type: ignore[no-untyped-call]
    return np.asarray(labels - 1)


def spread(method: str, image: Array, markers: Array) -> Array:
    return hierarchy(image, COUNT, method=method, merging="objects").spread(markers)


def scribble_rows(samples: list[Sample], with_peers: bool) -> Iterator[list[str]]:
    calls: dict[str, Callable[[Array, Array], Array]] = {
        "`from_markers`": lambda *given: from_markers(*given).labels,
        "with local contrast": lambda *given: from_markers(*given, boundaries="contrast").labels,
        "with the colour potential": lambda *given: from_markers(*given, potential="colour").labels,
        **{f"`spread`, `{method}`": partial(spread, method) for method in METHODS},
    }
    if with_peers:
        calls["`watershed`"] = watershed
    cases = [(image, *case) for image, truths in samples for case in scribbles(truths[0])]
    for name, call in calls.items():
        overlaps: dict[str, list[float]] = {style: [] for style in STYLES}
        for image, style, markers, thing in cases:
            found = call(image, markers) == 1
            overlaps[style].append((found & thing).sum() / (found | thing).sum())
        yield [name, *(f"{np.mean(overlaps[style]):.3f}" for style in STYLES)]


def time_rows(image: Array) -> Iterator[list[str]]:
    def row(name: str, call: Callable[[], object], method: str) -> list[str]:
        time = least_time(call)
        base = least_time(partial(superpix.segment, image, COUNT, method=method))
        return [name, milliseconds(time), f"{time / base:.2f} of `{method}`"]

    for method in METHODS:
        yield row("`objects`", partial(superpix.objects, image, method=method), method)
    tree = hierarchy(image, COUNT, method="accurate", merging="objects")
    markers = np.full_like(tree.labels, -1)
    markers[20:25], markers[500:505, 800:1100] = 0, 1
    yield row("`spread`", partial(tree.spread, markers), "fast")
    yield row("`nested`", partial(tree.nested, (540, 960)), "fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="BSDS500")
    parser.add_argument("photo", type=Path, help="a large photo, for the times")
    parser.add_argument("--no-peers", action="store_true", help="they take several minutes")
    given = parser.parse_args()
    samples, peers = load_bsds(given.folder), not given.no_peers
    print(table(["", "Covering", "Information", "Regions"], object_rows(samples, peers)))
    print(table(["Overlap", "Traced", "Sparse"], scribble_rows(samples, peers)))
    times = time_rows(read_rgb(given.photo, (1920, 1080)))
    print(table(["1080p, K = 400", "ms", "Over `segment`"], times))


if __name__ == "__main__":
    main()
