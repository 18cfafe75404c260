"""Tracked against fresh runs on sequences with object masks, at 400 regions."""

import argparse
from pathlib import Path

import numpy as np
from common import Array, best_time, load_bsds, read_rgb, score, table
from fast_slic.avx2 import SlicAvx2
from PIL import Image

import superpix
from superpix.video import Video

COUNT = 400
METHODS = ("fast", "accurate")


def carried_iou(labels: list[Array], objects: list[Array]) -> float:
    """The first frame's object, as the labels mostly on it, against the object ten frames on."""
    first = labels[0].ravel()
    share = np.bincount(first, objects[0].ravel() - 0.5, minlength=labels[10].max() + 1)
    carried = (share > 0)[labels[10]]
    return float((carried & objects[10]).sum() / (carried | objects[10]).sum())


def sequence_rows(folder: Path) -> list[list[str]]:
    frames = [read_rgb(path) for path in sorted((folder / "images").iterdir())]
    masks = sorted((folder / "gt").iterdir())
    objects = [(np.array(Image.open(path).convert("L")) > 0).astype(np.int32) for path in masks]
    slic = SlicAvx2(num_components=COUNT, compactness=10, num_threads=1)
    peer = carried_iou([slic.iterate(frame) for frame in frames[:11]], objects)

    def row(method: str) -> list[str]:
        def fresh() -> list[Array]:
            return [superpix.segment(frame, COUNT, method=method) for frame in frames]

        def tracked() -> list[Array]:
            video = Video(COUNT, method=method)
            return [video.segment_frame(frame)[0] for frame in frames]

        runs = fresh(), tracked()
        asa = [
            [score(*pair)["asa"] for pair in zip(run, [[o] for o in objects], strict=True)]
            for run in runs
        ]
        times = np.min([[best_time(run, 1) for run in (fresh, tracked)] for _ in range(4)], axis=0)
        return [
            f"{folder.name}, `{method}`",
            " / ".join(f"{np.mean(scores):.4f}" for scores in asa),
            " / ".join(f"{np.mean(scores[-5:]):.4f}" for scores in asa),
            " / ".join(f"{ms / len(frames):.2f}" for ms in times),
            f"{carried_iou(runs[1], objects):.2f} / {peer:.2f}",
        ]

    return [row(method) for method in METHODS]


def still_share(image: Array, method: str) -> float:
    """The share of pixels that keep their label between frames with noise of sigma 2."""
    random, video = np.random.default_rng(0), Video(COUNT, method=method)
    frames = (image + random.normal(0, 2, image.shape) for _ in range(4))
    labels = np.array(
        [video.segment_frame(f.round().clip(0, 255).astype(np.uint8))[0] for f in frames]
    )
    return float(np.mean(labels[1:] == labels[:-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path, help="the BSDS500 folder, for still scenes")
    parser.add_argument("sequences", type=Path, nargs="+", help="folders with images/ and gt/")
    arguments = parser.parse_args()
    header = ["ASA, fresh / tracked", "Last 5 frames", "ms, fresh / tracked", "IoU / fast-slic's"]
    rows = [row for folder in arguments.sequences for row in sequence_rows(folder)]
    print(table(["Sequence", *header], rows))
    samples = load_bsds(arguments.bsds)
    for method in METHODS:
        shares = [still_share(sample.image, method) for sample in samples]
        print(f"Still scenes, {method}: {np.mean(shares):.1%} kept, {min(shares):.1%} at worst")


if __name__ == "__main__":
    main()
