"""How well regions follow surfaces on RGB-D frames, and what depth costs in time."""

import argparse
import sys
from functools import partial
from pathlib import Path

import numpy as np
from common import Array, least_time, read_rgb, table
from PIL import Image

import superpix
from superpix import analysis

COUNT = 400
TOLERANCE = 0.03
"""A reading is off its plane if it differs from it by more than this share."""


def share_off_plane(labels: Array, depth: Array) -> float:
    """A plane's inverse depth is linear in the pixel's position, so this needs no intrinsics."""
    offsets, pixels = analysis.members(analysis.mask_missing_depth(labels, depth))
    off = 0
    for region in np.split(pixels, offsets[1:-1]):
        rows, columns = np.unravel_index(region, depth.shape)
        positions = np.column_stack([rows, columns, np.ones(len(region))])
        readings = depth[rows, columns].astype(np.float64)
        plane = np.linalg.lstsq(positions, 1 / readings, rcond=None)[0]
        off += int(np.count_nonzero(np.abs(positions @ plane * readings - 1) > TOLERANCE))
    return off / len(pixels)


def load_frames(folder: Path) -> list[tuple[Array, Array]]:
    frames = [
        (read_rgb(path), np.array(Image.open(str(path).removesuffix("colour.png") + "depth.png")))
        for path in sorted(folder.glob("*.colour.png"))
    ]
    if not frames:
        sys.exit(f"no NAME.colour.png in {folder}")
    return frames


def measure(method: str, colour: Array, depth: Array) -> list[float]:
    """The shares off their plane without and with depth, and then the two times."""
    calls = [
        partial(superpix.segment, colour, COUNT, method=method, depth_map=given)
        for given in (None, depth)
    ]
    return [share_off_plane(call(), depth) for call in calls] + [least_time(call) for call in calls]


def planes_time(colour: Array, depth: Array) -> float:
    labels, (height, width) = superpix.segment(colour, COUNT, depth_map=depth), depth.shape
    camera = (width, width, width / 2, height / 2)
    return least_time(partial(analysis.planes, labels, depth, camera, count=COUNT))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="has NAME.colour.png and NAME.depth.png")
    frames = load_frames(parser.parse_args().folder)
    rows = []
    for method in ("fast", "accurate"):
        without, with_depth, ms, depth_ms = np.mean([measure(method, *f) for f in frames], axis=0)
        shares = f"{without:.1%}", f"{with_depth:.1%}"
        rows.append(
            [f"`{method}`", *shares, f"{ms:.2f}", f"{depth_ms:.2f}", f"{depth_ms / ms:.2f}x"]
        )
    header = [
        "Method",
        "Off plane, colour",
        "with depth",
        "ms, colour",
        "with depth",
        "Time over colour",
    ]
    print(table(header, rows))
    print(f"`planes`: {np.mean([planes_time(*frame) for frame in frames]):.2f} ms")


if __name__ == "__main__":
    main()
