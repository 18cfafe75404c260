#!/usr/bin/env python3
"""Train the boundary model twice over, and write both sets of weights and their test fixtures.

The open set learns from nothing, on generated scenes and CC0 data. The wide set goes on from the
weights of release 0.1.0, on all data.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import skimage.data
import torch
from features import colour_planes
from fit import fit
from integer import IntegerLayer, predict, quantise, serialise
from network import Network
from pictures import read_bsds500
from recipes import OPEN, WIDE, read_mix
from report import report
from start import read_start

PRECISIONS = {"bfloat16": torch.bfloat16, "float32": torch.float32}


def fixture(layers: list[IntegerLayer]) -> bytes:
    """A PGM whose rows hold a CC0 photo's three feature planes, then the two outputs."""
    rgb = skimage.data.coffee()  # type: ignore[no-untyped-call]
    planes = colour_planes(cv2.resize(rgb, (101, 70), interpolation=cv2.INTER_AREA))
    picture = np.hstack([*planes, *predict(layers, planes)])
    return f"P5 {picture.shape[1]} {picture.shape[0]} 255\n".encode() + picture.tobytes()


def export(layers: list[IntegerLayer], name: str, root: Path) -> None:
    weights, fixtures = f"src/boundary/model/{name}.bin", f"tests/fixtures/model-{name}.pgm"
    for path, contents in ((weights, serialise(layers)), (fixtures, fixture(layers))):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(contents)
        print(f"{root / path}: {len(contents)} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds500", type=Path, help="the folder with images/ and groundTruth/")
    parser.add_argument("scenes", type=Path, help="the folder with a folder for each kind of scene")
    parser.add_argument("start", type=Path, help="weights.bin of release 0.1.0")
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

    torch.manual_seed(arguments.seed)
    validation = read_bsds500(arguments.bsds500, "val")
    runs = [(OPEN, Network()), (WIDE, read_start(arguments.start))]
    for seed, (recipe, network) in enumerate(runs, arguments.seed):
        mix = read_mix(recipe, arguments.bsds500, arguments.scenes, seed)
        fit(network, mix, recipe.schedule, seed, PRECISIONS[arguments.precision])
        layers = quantise(network)
        export(layers, recipe.name, arguments.root)
        report(network, layers, validation)


if __name__ == "__main__":
    main()
