"""Times the tool's reading of a 100-megapixel tiled GeoTIFF beside rasterio's.

usage: files.py BSDS500_FOLDER [WORD...]
Builds the tool, unless SUPERPIX_TOOL names it. Words pick the files whose titles contain them.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from common import ROOT, Array, best_time, milliseconds, read_rgb, table

SIDE = 10_000
PHOTO = 320
REPEATS = 3
FILES: dict[str, dict[str, Any]] = {
    "RGB, uncompressed": {},
    "RGB, Deflate": {"compress": "deflate", "predictor": 2},
    "RGB, Deflate, separate bands": {"compress": "deflate", "predictor": 2, "interleave": "band"},
    "RGB, LZW": {"compress": "lzw"},
    "RGB, ZSTD": {"compress": "zstd", "predictor": 2, "zstd_level": 3},
    "RGB, JPEG": {"compress": "jpeg", "photometric": "ycbcr"},
    "One 16-bit band, Deflate": {"compress": "deflate", "predictor": 2, "dtype": "uint16"},
}


def build_tool() -> str:
    work = ROOT / "target" / "bench"
    command = ["cargo", "build", "--quiet", "--release", "--features", "cli", "--target-dir"]
    subprocess.run([*command, str(work)], cwd=ROOT, check=True)
    return str(work / "release" / "superpix")


def mosaic(folder: Path) -> Array:
    """Photos side by side, with the bands first."""
    photos = [read_rgb(path)[:PHOTO, :PHOTO] for path in sorted(folder.glob("images/val/*.jpg"))]
    count = -(-SIDE // PHOTO)
    rows = [[photos[(y * count + x) % len(photos)] for x in range(count)] for y in range(count)]
    return np.moveaxis(np.vstack([np.hstack(row) for row in rows])[:SIDE, :SIDE], 2, 0)


def save(path: Path, bands: Array, options: dict[str, Any]) -> None:
    if options.get("dtype") == "uint16":
        bands = bands.sum(axis=0, dtype=np.uint16, keepdims=True)
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(10, 0, 500_000, 0, -10, 4_650_000)}
    layout = {"tiled": True, "dtype": "uint8", "num_threads": "all_cpus"}
    with rasterio.open(
        path, "w", "GTiff", SIDE, SIDE, len(bands), **place | layout | options
    ) as file:
        file.write(bands)


def tool_time(tool: str, path: Path, *words: str) -> float:
    """What the tool itself reports."""
    command = [tool, str(path), "--write", "stats", "--output", str(path.parent), *words]
    said = (subprocess.check_output(command, text=True) for _ in range(REPEATS))
    return min(float(re.findall(r"read in ([\d.]+) ms", text)[0]) for text in said)


def rasterio_time(path: Path) -> float:
    def read() -> None:
        with rasterio.open(path) as file:
            file.read()

    return best_time(read, REPEATS)


def main(folder: Path, words: list[str]) -> None:
    tool, bands, rows = os.environ.get("SUPERPIX_TOOL") or build_tool(), mosaic(folder), []
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "scene.tif"
        for title, options in FILES.items():
            if not words or any(word in title for word in words):
                save(path, bands, options)
                ours, theirs = tool_time(tool, path), rasterio_time(path)
                alone = tool_time(tool, path, "--threads", "1")
                times = map(milliseconds, (ours, theirs))
                rows.append((title, *times, f"{ours / theirs:.2f}", f"{alone / theirs:.2f}"))
    print(table(("File", "The tool, ms", "rasterio, ms", "Ratio", "On one thread"), rows))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
