"""Looks for slow corners: unusual sizes, counts and inputs beside a peer, and hard pictures."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from common import Array, read_rgb, table
from peers import Method, fast_slic, itk_slic, ours, skimage_slic

METHODS = ("fast", "accurate", "ergc", "cuts")


def least(method: Method, image: Array, count: int) -> float:
    """The best of as many runs as fit in a fifth of a second, and of three unless very slow."""
    times = [method(image, count)[1]]
    while len(times) < 50 and sum(times) < (200 if len(times) >= 3 else 3000):
        times.append(method(image, count)[1])
    return min(times)


def peers_table(photo: Path) -> str:
    def row(name: str, image: Array, count: int, peer: str, run: Method, **given: Any) -> list[str]:
        large, flat = image.size > 2e7, given.get("channel_axis", -1) is not None
        methods = METHODS[: 2 if large else 4 if flat else 3]
        times = [least(ours(method=method, **given), image, count) for method in methods]
        theirs = least(run, image, count)
        own = [f"{ms:.3g}" if ms < 100 else f"{ms:.0f}" for ms in times] + ["-"] * (4 - len(times))
        return [name, str(count), *own, f"{peer} {theirs:.4g}", f"{theirs / times[0]:.1f}x"]

    rows = []
    sizes = {(32, 32): (10, 64), (160, 120): (10, 100, 1200), (640, 480): (10, 800, 19200)}
    for size, counts in (sizes | {(5472, 3648): (10, 20000)}).items():
        image = read_rgb(photo, size)
        rows += [row("{}x{}".format(*size), image, k, "fast-slic", fast_slic) for k in counts]

    image, (y, x) = read_rgb(photo, (640, 480)), np.ogrid[:480, :640]
    mask, random = np.hypot(x - 320, y - 240) < 220, np.random.default_rng(0)
    masked = partial(skimage_slic, mask=mask)
    rows.append(row("640x480, masked", image, 400, "scikit-image", masked, mask=mask))
    for channels in (1, 8, 200):
        mixed = image.astype(np.float32) @ random.random((3, channels), np.float32)
        peer = partial(skimage_slic, compactness=0.1)
        rows.append(row(f"640x480, {channels} x f32", mixed, 400, "scikit-image", peer))
    volume = np.stack([image[z : z + 128, 2 * z : 2 * z + 128, 1] for z in range(64)])
    for count in (10, 2000, 38000):
        rows.append(row("128x128x64", volume, count, "ITK", itk_slic, channel_axis=None))
    header = ["Input", "K", *(f"`{method}`" for method in METHODS), "Peer", "Peer over `fast`"]
    return table(header, rows)


def hard_table(photo: Path) -> str:
    """The slowest hard picture for each method and count, against the photo."""
    image, (y, x) = read_rgb(photo, (256, 192)), np.mgrid[:192, :256]
    patterns = {
        "flat": x < 0,
        "checkerboard": (x + y) % 2 == 0,
        "stripes": x % 4 < 2,
        "spiral": np.sin(np.hypot(x - 128, y - 96) + np.arctan2(y - 96, x - 128)) > 0,
        "bright pixel": (x == 70) & (y == 50),
    }
    pictures = {name: np.dstack([on.astype(np.uint8) * 255] * 3) for name, on in patterns.items()}
    pictures["noise"] = np.random.default_rng(0).integers(0, 256, image.shape, np.uint8)
    pictures["one row"] = image.reshape(1, -1, 3)
    rows = []
    for method in METHODS:
        run, cells = ours(method=method), []
        for count in (1, 2, 100, x.size // 2, x.size):
            best = {
                name: min(run(picture, count)[1] for _ in range(2))
                for name, picture in (pictures | {"photo": image}).items()
            }
            slowest = max(best, key=best.__getitem__)
            cells.append(f"{best[slowest] / best['photo']:.1f}x, {slowest}")
        rows.append([f"`{method}`", *cells])
    return table(["Method", "K = 1", "2", "100", "N/2", "N"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a large photo")
    photo = parser.parse_args().photo
    print(hard_table(photo), flush=True)
    print(peers_table(photo))


if __name__ == "__main__":
    main()
