"""The figures of docs/cuts.md and docs/hierarchy.md, as Markdown.

usage: cuts.py BSDS500 [PHOTOS]
PHOTOS is a folder of large JPEG photos. Without it, a BSDS500 image is enlarged.
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from common import Array, Sample, best_time, load_bsds, mean_figures, read_rgb, score, table
from peers import measure, opencv_slic, timed

from superpix import segment
from superpix.cuts import cuts
from superpix.hierarchy import hierarchy

COUNT = 400
VARIANTS: dict[str, dict[str, Any]] = {
    "Defaults": {},
    "One terminal pair": {"terminal_pairs": 1},
    "No width normalisation": {"normalise_width": False},
    "No regulariser (compactness 0)": {"compactness": 0},
    "No colour term": {"colour_weight": 0},
    "No network (local contrast)": {"boundaries": "contrast"},
    "Compactness 0.5": {"compactness": 0.5},
    "Compactness 1": {"compactness": 1},
}
COLUMNS = {
    "asa": ("ASA", ".4f"),
    "recall": ("Recall", ".3f"),
    "compact": ("Compactness", ".3f"),
    "largest": ("Largest", ".2f"),
    "smallest": ("Smallest", ".2f"),
}


def quality(samples: Sequence[Sample]) -> str:
    def run(image: Array, count: int, **settings: Any) -> tuple[Array, float]:
        return timed(lambda: cuts(image, count, **settings))

    rows = {name: measure(partial(run, **own), samples, COUNT) for name, own in VARIANTS.items()}
    areas = [np.bincount(cuts(sample.image, COUNT).ravel()) for sample in samples]
    ratios = np.concatenate([each / each.mean() for each in areas])
    defaults = rows.pop("Defaults")
    cells = (
        [
            name,
            *(format(row[key] - defaults[key], f"+{spec}") for key, (_, spec) in COLUMNS.items()),
        ]
        for name, row in rows.items()
    )
    extremes = (
        f"\nAreas in all images lie from {ratios.min():.2f} to {ratios.max():.2f} times the mean.\n"
    )
    return (
        table([f"Change at K = {COUNT}", *(title for title, _ in COLUMNS.values())], cells)
        + extremes
    )


def speed(samples: Sequence[Sample]) -> str:
    """The calls take turns on each image, so that a busy machine slows them alike."""
    calls: dict[str, Callable[[Array, int], object]] = {
        "`cuts`": cuts,
        "`cuts` on two threads": partial(cuts, threads=2),
        "OpenCV SLIC": opencv_slic,
    }
    times = [
        [best_time(partial(call, sample.image, COUNT)) for call in calls.values()]
        for sample in samples[::4]
    ]
    medians = np.median(times, axis=0)
    rows = (
        [name, f"{ms:.1f}", f"{ms / medians[-1]:.2f}"]
        for name, ms in zip(calls, medians, strict=True)
    )
    return table([f"K = {COUNT}", "ms", "Over OpenCV SLIC"], rows)


def growth(photo: Path) -> str:
    counts, rows = (100, 400, 1600, 6400), []
    for width, height in ((481, 321), (960, 640), (1920, 1080), (3000, 2000), (5472, 3648)):
        image, pixels = read_rgb(photo, (width, height)), width * height
        times = [
            best_time(partial(cuts, image, count), 3 if pixels < 3e6 else 1) for count in counts
        ]
        each = [1e6 * ms / pixels / np.log2(count) for ms, count in zip(times, counts, strict=True)]
        rows.append([f"{pixels / 1e6:.2f}", *map("{:.0f} ({:.0f})".format, times, each)])
    return table(["Megapixels", *(f"K = {count}" for count in counts)], rows)


def levels(samples: Sequence[Sample]) -> str:
    def asa(maps: Sequence[Array]) -> float:
        scores = [score(labels, s.truths) for labels, s in zip(maps, samples, strict=True)]
        return mean_figures(scores)["asa"]

    rows = []
    for method in ("fast", "accurate", "ergc", "cuts"):
        cut = [hierarchy(sample.image, 1200, method=method).cut(100) for sample in samples]
        direct = [segment(sample.image, 100, method=method) for sample in samples]
        rows.append([f"`{method}`", f"{asa(cut) - asa(direct):+.4f}"])
    return table(["Method", "ASA at 100, cut from 1200, over a direct run"], rows)


def level_times(photo: Path) -> str:
    image = read_rgb(photo, (1920, 1080))
    tree = hierarchy(image, 1200)
    times = {
        "`fast`": best_time(lambda: segment(image, 1200), 20),
        "`fast` with its hierarchy": best_time(lambda: hierarchy(image, 1200), 20),
        "Cut at 100": best_time(lambda: tree.cut(100), 20),
        "Strength map": best_time(tree.strength, 20),
    }
    rows = ([name, f"{ms:.2f}", f"{ms / times['`fast`']:.2f}"] for name, ms in times.items())
    return table(["1080p, K = 1200", "ms", "Over `fast`"], rows)


def main(bsds: Path, photos: Path | None = None) -> None:
    samples = load_bsds(bsds)
    photo = min((photos or bsds / "images" / "val").glob("*.jpg"))
    print("## Quality on BSDS500 val\n", quality(samples), sep="\n")
    print("## Time on BSDS500 val\n", speed(samples), sep="\n")
    print("## Growth: ms (ns for each pixel and doubling of K)\n", growth(photo), sep="\n")
    print("## Levels of a hierarchy\n", levels(samples), sep="\n")
    print("## Time of a hierarchy\n", level_times(photo), sep="\n")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
