"""The time of `ergc` for each pixel, as the picture grows.

Usage: benches/run ergc_sizes.py PHOTO
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from common import best_time, read_rgb, table

import superpix

SIZES = ((548, 365), (1920, 1080), (5472, 3648))
COUNT, AREA = 400, 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a large photo")
    images = [read_rgb(parser.parse_args().photo, size) for size in SIZES]
    areas = [width * height for width, height in SIZES]
    counts = {
        f"K = {COUNT}": [COUNT] * len(SIZES),
        f"Regions of {AREA} pixels": [area // AREA for area in areas],
    }
    rows = []
    for name, asked in counts.items():
        calls = [
            partial(superpix.segment, image, count, method="ergc")
            for image, count in zip(images, asked, strict=True)
        ]
        # Taking turns spreads any drift of the machine over all the sizes.
        times = np.min([[best_time(call, 1) for call in calls] for _ in range(3)], axis=0)
        each = 1e6 * times / areas
        rows.append([name, *(f"{ns:.0f} ({ns / each[0]:.2f}x)" for ns in each)])
    print(table(["ns a pixel", *(f"{area / 1e6:.1f} megapixels" for area in areas)], rows))


if __name__ == "__main__":
    main()
