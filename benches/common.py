"""What the benchmarks share: data, scores, timing and tables."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from scipy.io import loadmat

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "examples" / "python"))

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


def _outline(labels: Array) -> Array:
    across = np.diff(labels, axis=1, append=labels[:, -1:]) != 0
    outline: Array = across | (np.diff(labels, axis=0, append=labels[-1:]) != 0)
    return outline


def score(labels: Array, truths: Sequence[Array]) -> Figures:
    """count, asa, recall, density, compact, largest and smallest; each a mean over the truths."""
    labels = np.unique(labels, return_inverse=True)[1].reshape(labels.shape)
    areas, outline = np.bincount(labels.ravel()), _outline(labels)
    near = ndimage.maximum_filter(outline, 5)
    sides = np.zeros(len(areas))
    for axis in (0, 1):
        for shifted in ({"prepend": -1}, {"append": -1}):
            differs = np.diff(labels, axis=axis, **shifted) != 0
            sides += np.bincount(labels[differs], minlength=len(areas))
    best = []
    for truth in truths:
        classes = truth.max() + 1
        overlaps = np.bincount((labels * classes + truth).ravel(), minlength=len(areas) * classes)
        best.append(overlaps.reshape(-1, classes).max(axis=1).sum() / labels.size)
    return {
        "count": len(areas),
        "asa": float(np.mean(best)),
        "recall": float(
            np.mean([near[edge].mean() for edge in map(_outline, truths) if edge.any()])
        ),
        "density": float(outline.mean()),
        "compact": float(np.sum(4 * np.pi * areas**2 / sides**2) / labels.size),
        "largest": float(areas.max() / areas.mean()),
        "smallest": float(areas.min() / areas.mean()),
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


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
