"""Redraws the ERGC paper's figures 5, 6 and 11 and its table 1 on BSDS500 val.

usage: ergc_paper.py BSDS500_FOLDER
Writes docs/ergc-results.md and docs/images/ergc-figure-*.png.
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from common import ROOT, Array, Figures, Sample, load_bsds, mean_figures, table
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from peers import PEERS, Method, timed
from PIL import Image

import superpix

COUNTS = (100, 200, 400, 1200)
TITLES = {
    "recall": "Boundary recall",
    "error": "Corrected undersegmentation error",
    "asa": "Achievable segmentation accuracy",
    "compact": "Compactness",
}
SHORT_TITLES = {"recall": "Recall", "asa": "ASA", "compact": "Compactness"}
PAPER_TIMES = {"GrB": 0.95, "ERGC": 1, "ERGC(e)": 2.8, "ERGC(i)": 11, "ERGC(ie)": 13.8}
PAPER_TIMES |= {name: 0.94 for name in PEERS if name.endswith("SLIC")}


def variant(**settings: Any) -> Method:
    return lambda image, count: timed(lambda: superpix.ergc.ergc(image, count, **settings).labels)


def grid(image: Array, count: int) -> tuple[Array, float]:
    height, width = image.shape[:2]
    rows = round(np.sqrt(count * height / width))
    columns, (y, x) = round(count / rows), np.ogrid[:height, :width]
    return timed(lambda: y * rows // height * columns + x * columns // width)


VARIANTS = {
    "ERGC(a)": ("one pass from a grid", variant(add_seeds=False, move_seeds=False)),
    "ERGC(b)": ("a tenth of the seeds added", variant(move_seeds=False)),
    "ERGC": ("the default", variant()),
    "ERGC(m)": ("the spatial constraint at m = 10", variant(compactness=0.5)),
    "ERGC(e)": ("edges from the built-in model", variant(boundaries="model")),
    "ERGC(i)": ("10 iterations", variant(iterations=10)),
    "ERGC(ie)": ("both", variant(iterations=10, boundaries="model")),
    "GrB": (
        "one pass with the gradient potential",
        variant(potential="gradient", add_seeds=False, move_seeds=False),
    ),
    "GRID": ("plain rectangles", grid),
}
METHODS = {name: method for name, (_, method) in VARIANTS.items()} | PEERS


def paper_compactness(labels: Array) -> float:
    """Equation 11: the plain mean over the regions of 4 pi area / perimeter^2.

    Crofton's formula gives the length of an outline from how often it crosses the lines of pixels
    in four directions, so that a disc scores 1.
    """
    framed = np.pad(labels.astype(np.int64) + 1, 1)
    areas = np.bincount(framed.ravel())
    crossings = np.zeros(len(areas))
    for step in ((0, 1), (1, 0), (1, 1), (1, -1)):
        leaving = framed[framed != np.roll(framed, step, axis=(0, 1))]
        # A line that leaves a region has also entered it. Diagonal lines lie closer together.
        crossings += 2 * np.bincount(leaving, minlength=len(areas)) / np.hypot(*step)
    used = np.flatnonzero(areas[1:]) + 1
    perimeters = np.pi / 8 * crossings[used]
    return float(np.mean(4 * np.pi * areas[used] / perimeters**2))


def evaluate(method: Method, sample: Sample, count: int) -> Figures:
    start = time.thread_time()
    labels, own_time = method(sample.image, count)
    # CPU time leaves out other programs, and a peer's own figure leaves out its wrapper.
    elapsed = min(own_time, 1000 * (time.thread_time() - start))
    fits = [superpix.metrics.agreement(labels, truth) for truth in sample.truths]
    return {
        "count": superpix.metrics.regularity(labels).regions,
        "recall": float(np.mean([fit.boundary_recall for fit in fits if fit.truth_boundary])),
        "error": float(np.mean([fit.corrected_undersegmentation for fit in fits])),
        "asa": float(np.mean([fit.accuracy for fit in fits])),
        "compact": paper_compactness(labels),
        "ms": elapsed,
    }


class Results:
    """For each method, its mean scores and median time at each count asked for."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.curves: dict[str, list[Figures]] = {name: [] for name in METHODS}
        for count in COUNTS:
            # The methods take turns on each image, so that a busy spell slows them alike.
            rows = [{n: evaluate(m, s, count) for n, m in METHODS.items()} for s in samples]
            for name, curve in self.curves.items():
                median = float(np.median([row[name]["ms"] for row in rows]))
                curve.append(mean_figures([row[name] for row in rows]) | {"ms": median})

    def series(self, name: str, figure: str) -> Array:
        return np.array([point[figure] for point in self.curves[name]])

    def at(self, name: str, figure: str, count: int = 400) -> float:
        """A score at exactly `count`: on the line, in log count, through the nearest two points."""
        made, scores = np.log(self.series(name, "count")), self.series(name, figure)
        first = int(np.clip(np.searchsorted(made, np.log(count)) - 1, 0, len(made) - 2))
        slope = (scores[first + 1] - scores[first]) / (made[first + 1] - made[first])
        return float(scores[first] + slope * (np.log(count) - made[first]))

    def time(self, name: str, count: int) -> float:
        return self.curves[name][COUNTS.index(count)]["ms"]

    def best_peer(self, figure: str) -> str:
        return max(PEERS, key=lambda name: self.at(name, figure))


def plot(results: Results, number: int, names: Sequence[str], panels: int) -> str:
    """Draws a figure of the paper, and returns the Markdown that shows it."""
    figure = Figure(figsize=(3.2 * panels, 3.6), layout="constrained")
    for axes, (score, title) in zip(figure.subplots(1, panels), TITLES.items(), strict=False):
        for name in names:
            style = ".-" if name.startswith("ERGC") else ".--"
            axes.semilogx(results.series(name, "count"), results.series(name, score), style)
        axes.set_title(title, fontsize=10)
        axes.set_xticks(COUNTS, [str(count) for count in COUNTS])
        axes.set_xlabel("Superpixels")
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    figure.legend(names, loc="outside lower center", ncols=len(names), frameon=False)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    path = f"images/ergc-figure-{number}.png"
    picture = Image.frombytes("RGBA", size, pixels).convert("RGB")
    picture.quantize(64, Image.Quantize.FASTOCTREE).save(ROOT / "docs" / path, optimize=True)
    return f"![Figure {number}: {', '.join(names)}]({path})"


def claims(results: Results) -> str:
    def above(figure: str, better: str, *others: str) -> tuple[str, str]:
        def gap(count: int) -> float:
            return results.at(better, figure, count) - max(
                results.at(o, figure, count) for o in others
            )

        gaps = [gap(count) for count in COUNTS]
        holds = [str(count) for count, lead in zip(COUNTS, gaps, strict=True) if lead > 0]
        verdict = (
            "yes" if len(holds) == len(COUNTS) else f"at K = {', '.join(holds)}" if holds else "no"
        )
        return verdict, f"{SHORT_TITLES[figure]} {' / '.join(f'{lead:+.4f}' for lead in gaps)}"

    def alike(figure: str, first: str, second: str) -> tuple[str, str]:
        a, b = results.at(first, figure), results.at(second, figure)
        return "yes" if abs(a / b - 1) < 0.1 else "no", f"{a:.3f} against {b:.3f} at K = 400"

    def as_fast(peer: str) -> tuple[str, str]:
        ratio = results.time("ERGC", 100) / results.time(peer, 100)
        return "yes" if ratio < 1.1 else "no", f"{ratio:.2f} times its time at K = 100"

    rows = {
        "The colour potential beats the gradient (2.2)": above("asa", "ERGC(a)", "GrB"),
        "Adding seeds helps (2.5)": above("asa", "ERGC(b)", "ERGC(a)"),
        "Moving seeds helps (2.6)": above("asa", "ERGC", "ERGC(b)"),
        "ERGC has a better ASA and error than SLIC (3.2, 3.3)": above("asa", "ERGC", *PEERS),
        "ERGC has a better recall than SLIC (3.1)": above("recall", "ERGC", *PEERS),
        "The constraint makes regions more compact (4.2)": above("compact", "ERGC(m)", "ERGC"),
        "The constraint costs accuracy (4.2)": above("asa", "ERGC", "ERGC(m)"),
        "With it, ASA still beats every SLIC's (3.4)": above("asa", "ERGC(m)", *PEERS),
        "With it, ASA still beats OpenCV SLIC's (3.4)": above("asa", "ERGC(m)", "OpenCV SLIC"),
        "With it, recall still beats that too (3.4)": above("recall", "ERGC(m)", "OpenCV SLIC"),
        "Edges help (4.3)": above("asa", "ERGC(e)", "ERGC"),
        "Edges leave compactness within a tenth (4.3)": alike("compact", "ERGC(e)", "ERGC"),
        "Iterating helps (4.4)": above("asa", "ERGC(i)", "ERGC"),
        "Both together are best (4.4)": above("asa", "ERGC(ie)", "ERGC(e)", "ERGC(i)"),
    }
    rows |= {f"ERGC is at least as fast as {peer} (table 1)": as_fast(peer) for peer in PEERS}
    return table(("Claim", "Holds", "Margin"), [(claim, *row) for claim, row in rows.items()])


def scores(results: Results) -> str:
    def row(name: str) -> tuple[str, ...]:
        asa = " / ".join(f"{results.at(name, 'asa', count):.4f}" for count in COUNTS)
        others = (f"{results.at(name, figure):.3f}" for figure in ("recall", "compact"))
        return name, VARIANTS[name][0], asa, *others

    header = "Method", "What it is", "ASA", "Recall at 400", "Compactness at 400"
    return table(header, (row(name) for name in VARIANTS if name != "ERGC"))


def times(results: Results) -> str:
    def row(name: str) -> tuple[object, ...]:
        factor = results.time(name, 100) / results.time("ERGC", 100)
        spent = (f"{results.time(name, count):.1f}" for count in (100, 400, 1200))
        return name, PAPER_TIMES.get(name, ""), f"{factor:.2f}", " / ".join(spent)

    header = "Method", "The paper's factor", "Factor here", "ms at K = 100 / 400 / 1200"
    return table(header, (row(name) for name in METHODS if name != "GRID"))


def page(results: Results, images: int) -> str:
    leaders = sorted({results.best_peer("asa"), results.best_peer("recall")})
    return f"""# The ERGC paper, reproduced

`benches/run ergc_paper.py BSDS500` writes this page. [ergc.md](ergc.md) describes the method.

Scores are the library's [metrics](metrics.md), averaged over each image's human segmentations and
then over the {images} images of BSDS500 val. The paper used all 500 images. Lists of four figures
are for K = {" / ".join(map(str, COUNTS))}. A peer that misses the count is plotted at the count
that it made, and the tables interpolate it in log count. Times are median CPU times on one
thread, through the Python binding; fast-slic's is its own native wall time.
[Benchmarks](benchmarks.md) has the scores of the default and of the peers.

Compactness alone is not the library's, but the paper's equation 11: a plain mean over the regions,
in which a disc scores 1. The paper does not say how it measures a perimeter, and its grid scores
about 0.85. Here it is by Crofton's formula in four directions, which reads a square's outline
short, so that the grid scores more than π/4.

## The paper's claims

{claims(results)}
The peers are three implementations of SLIC. The paper's comparisons with ERS, SEEDS and TurboPixels
are not repeated, and its edges came from structured forests.

## The variants

ERGC alone is the default, with seeds added and moved: the paper's ERGC(f).

{scores(results)}
## Figure 5: the refinement steps

{plot(results, 5, ["ERGC(a)", "ERGC(b)", "ERGC", "ERGC(m)", "OpenCV SLIC"], 4)}

## Figure 6: other methods

{plot(results, 6, ["ERGC", "GrB", *PEERS, "GRID"], 4)}

## Figure 11: edges and iteration

{plot(results, 11, ["ERGC", "ERGC(e)", "ERGC(i)", "ERGC(ie)", *leaders], 3)}

## Table 1: times

Factors are relative to ERGC at K = 100, which took 400 ms in the paper. Times with edges include
the model.

{times(results)}"""


def main(folder: Path) -> None:
    samples = load_bsds(folder)
    (ROOT / "docs" / "images").mkdir(parents=True, exist_ok=True)
    (ROOT / "docs" / "ergc-results.md").write_text(page(Results(samples), len(samples)))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
