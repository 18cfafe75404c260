#!/usr/bin/env python3
"""Train the boundary model on BSDS500, and write its weights and its test fixture."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import skimage.data
import torch
from dataset import load
from features import colour_planes
from fit import fit
from integer import IntegerLayer, predict, quantise, serialise
from report import report

WEIGHTS = Path("src/boundary/model/weights.bin")
FIXTURE = Path("tests/fixtures/model.pgm")
PRECISIONS = {"bfloat16": torch.bfloat16, "float32": torch.float32}


def fixture(layers: list[IntegerLayer]) -> bytes:
    """A PGM whose rows hold a CC0 photo's three feature planes, then the two outputs."""
    rgb = skimage.data.coffee()  # type: ignore[no-untyped-call]
    planes = colour_planes(cv2.resize(rgb, (101, 70), interpolation=cv2.INTER_AREA))
    picture = np.hstack([*planes, *predict(layers, planes)])
    return f"P5 {picture.shape[1]} {picture.shape[0]} 255\n".encode() + picture.tobytes()


def export(layers: list[IntegerLayer], root: Path) -> None:
    for path, contents in ((WEIGHTS, serialise(layers)), (FIXTURE, fixture(layers))):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(contents)
        print(f"{root / path}: {len(contents)} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds500", type=Path, help="the folder with images/ and groundTruth/")
    parser.add_argument("--steps", type=int, default=70_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument(
        "--precision",
        choices=PRECISIONS,
        default="bfloat16",
        help="choose float32 on a processor without bfloat16 instructions",
    )
    parser.add_argument(
        "--root",
        type=Path,
        default=Path(__file__).resolve().parents[2],
        help="the source tree to write into",
    )
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    cv2.setNumThreads(0)

    training, validation = (load(arguments.bsds500, split) for split in ("train", "val"))
    network = fit(training, arguments.steps, arguments.seed, PRECISIONS[arguments.precision])
    layers = quantise(network)
    export(layers, arguments.root)
    report(network, layers, validation)


if __name__ == "__main__":
    main()
