"""Quality and time of every method beside the peers, on BSDS500 val and one thread."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from common import Array, Figures, Sample, load_bsds, table
from matplotlib.figure import Figure
from peers import PEERS, Method, fast_slic, measure, measure_at, ours
from PIL import Image

COUNTS = (100, 400, 1200)
METHODS = {name: ours(method=name) for name in ("fast", "accurate", "ergc", "cuts")}


def mosaic(samples: Sequence[Sample], start: int) -> Array:
    """A 1080p frame of real detail, tiled from photos at their own scale."""
    wide = [s.image for s in samples if s.image.shape[1] > s.image.shape[0]]
    tiles = [wide[(start + index) % len(wide)] for index in range(16)]
    rows = [np.hstack(tiles[first : first + 4]) for first in range(0, 16, 4)]
    return np.ascontiguousarray(np.vstack(rows)[:1080, :1920])


def race(contenders: Sequence[Method], images: Sequence[Array], count: int) -> list[float]:
    """The median over the images of each one's best of three, taking turns."""
    times = [[[run(image, count)[1] for run in contenders] for _ in range(3)] for image in images]
    return list(np.median(np.min(times, axis=1), axis=0))


def speed_table(samples: Sequence[Sample]) -> str:
    photos, frames = [s.image for s in samples], [mosaic(samples, 16 * i) for i in range(4)]
    cases = [("481x321", photos, count) for count in COUNTS] + [("1920x1080", frames, 2000)]
    rows = []
    for size, images, count in cases:
        peer, *own = race([fast_slic, ours(), ours(vectors="avx2")], images, count)
        rows.append([size, count, f"{peer:.1f}", *(f"{ms:.2f} ({peer / ms:.1f}x)" for ms in own)])
    return table(["Image", "K", "fast-slic, ms", "`fast`, ms", "`fast` on AVX2, ms"], rows)


def quality_table(results: dict[str, list[Figures]]) -> str:
    rows = []
    for name, figures in results.items():
        shape = [f"{figures[1][key]:.3f}" for key in ("recall", "density", "compact")]
        asa = [f"{at_count['asa']:.4f}" for at_count in figures]
        rows.append([name, *asa, *shape, f"{figures[1]['largest']:.1f}", f"{figures[1]['ms']:.1f}"])
    header = ["ASA at 100", "400", "1200", "Recall", "Density", "Compactness", "Largest", "ms"]
    return table(["Method", *header], rows)


def compactness_table(samples: Sequence[Sample]) -> str:
    settings = (0, 0.25, 0.5, 0.75, 1)
    results = [measure(ours(compactness=setting), samples, 400) for setting in settings]
    rows = [["ASA", *(f"{r['asa']:.4f}" for r in results)]]
    rows.append(["Compactness", *(f"{r['compact']:.3f}" for r in results)])
    return table(["`compactness`", *map(str, settings)], rows)


def robustness_table(samples: Sequence[Sample]) -> str:
    """Pictures unlike those that the boundary model was trained on."""
    random = np.random.default_rng(0)

    def noisy(sample: Sample) -> Sample:
        values = sample.image + random.normal(0, 10, sample.image.shape)
        return Sample(values.round().clip(0, 255).astype(np.uint8), sample.truths)

    def enlarged(sample: Sample) -> Sample:
        size = 3 * sample.image.shape[1], 3 * sample.image.shape[0]
        image = np.array(Image.fromarray(sample.image).resize(size, Image.Resampling.BICUBIC))
        return Sample(image, [truth.repeat(3, 0).repeat(3, 1) for truth in sample.truths])

    changes: dict[str, Callable[[Sample], Sample]] = {
        "Grey": lambda s: Sample(np.array(Image.fromarray(s.image).convert("L")), s.truths),
        "Gaussian noise of 10 levels": noisy,
        "Enlarged 3 times": enlarged,
    }
    rows = []
    for name, change in changes.items():
        changed = [change(sample) for sample in samples]
        scores = [measure(METHODS[method], changed, 400)["asa"] for method in ("fast", "accurate")]
        rows.append([name, *(f"{asa:.4f}" for asa in scores)])
    return table(["ASA at 400", "`fast`", "`accurate`"], rows)


def plot(results: dict[str, list[Figures]], path: Path) -> None:
    figure = Figure((6.4, 3.4), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Milliseconds on one thread")
    axes.set(
        ylabel="Achievable accuracy (ASA)", title="400 regions on BSDS500 val", xlim=(0.5, 700)
    )
    for name, (_, figures, _) in results.items():
        point, colour = (figures["ms"], figures["asa"]), "grey" if name in PEERS else "tab:blue"
        axes.plot(*point, "o", color=colour)
        side, shift = ("right", -6) if name == "OpenCV SLIC" else ("left", 6)
        axes.annotate(name.strip("`"), point, (shift, -3), textcoords="offset points", ha=side)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path, help="the folder with images/ and groundTruth/")
    parser.add_argument("--plot", type=Path, help="where to draw accuracy against time")
    arguments = parser.parse_args()
    samples = load_bsds(arguments.bsds)
    print(speed_table(samples), flush=True)
    methods = {f"`{name}`": method for name, method in METHODS.items()} | PEERS
    results = {
        name: [measure_at(method, samples, count) for count in COUNTS]
        for name, method in methods.items()
    }
    print(quality_table(results), compactness_table(samples), robustness_table(samples), sep="\n")
    if arguments.plot:
        plot(results, arguments.plot)


if __name__ == "__main__":
    main()
