"""What the benchmarks share: data, scores, timing and tables."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.io import loadmat

from superpix import metrics

ROOT = Path(__file__).resolve().parent.parent

Array = NDArray[Any]
Figures = dict[str, float]


class Sample(NamedTuple):
    """A photo, and each person's segmentation of it."""

    image: Array
    truths: list[Array]


def read_rgb(path: Path, size: tuple[int, int] | None = None) -> Array:
    """A photo, resized to (width, height) if that is given."""
    photo = Image.open(path).convert("RGB")
    return np.array(photo.resize(size, Image.Resampling.LANCZOS) if size else photo)


def load_bsds(folder: Path, split: str = "val") -> list[Sample]:
    samples = []
    for path in sorted((folder / "images" / split).glob("*.jpg")):
        truths = loadmat(folder / "groundTruth" / split / f"{path.stem}.mat")["groundTruth"][0]
        maps = [np.ascontiguousarray(truth["Segmentation"][0, 0], np.int32) for truth in truths]
        samples.append(Sample(read_rgb(path), maps))
    if not samples:
        sys.exit(f"no images in {folder / 'images' / split}")
    return samples


def score(labels: Array, truths: Sequence[Array]) -> Figures:
    """count, asa, recall, density, compact, largest and smallest; each a mean over the truths."""
    labels = np.ascontiguousarray(labels, np.int32)
    shapes = metrics.regularity(labels)
    agreements = [metrics.agreement(labels, truth) for truth in truths]
    recalls = [agreed.boundary_recall for agreed in agreements if agreed.truth_boundary]
    return {
        "count": shapes.regions,
        "asa": float(np.mean([agreed.accuracy for agreed in agreements])),
        "recall": float(np.mean(recalls or [1])),
        "density": shapes.contour_density,
        "compact": shapes.compactness,
        "largest": shapes.largest,
        "smallest": shapes.smallest,
    }


def mean_figures(rows: Sequence[Figures]) -> Figures:
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}


def best_time(call: Callable[[], object], repeats: int = 3) -> float:
    """The least wall time of a call, in milliseconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def least(timed: Callable[[], float], budget: float = 100) -> float:
    """The least of the milliseconds that a call reports: of as many runs as fit in the budget,
    and of three unless it is very slow."""
    times = [timed()]
    while sum(times) < (budget if len(times) >= 3 else 3000):
        times.append(timed())
    return min(times)


def least_time(call: Callable[[], object], budget: float = 100) -> float:
    return least(lambda: best_time(call, 1), budget)


def milliseconds(time: float) -> str:
    """Three digits, and no exponent."""
    return f"{time:.3g}" if time < 100 else f"{time:.0f}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
