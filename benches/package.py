"""What the Python package costs: a call, a batch of small pictures, and the wait after Ctrl-C.

Usage: benches/run package.py PHOTO
"""

import argparse
import os
import signal
import threading
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from common import Array, best_time, read_rgb, table
from skimage import segmentation

import superpix
from superpix import analysis, metrics

PICTURES, SIDE, COUNT = 10_000, 28, 75


def fixed_table() -> str:
    """Whole calls on one pixel, so the library's own set-up is part of each."""
    image, labels = np.zeros((1, 1, 3), np.uint8), np.zeros((1, 1), np.int32)
    tree, colours = superpix.hierarchy.hierarchy(image, 1), image[0]
    calls: dict[str, Callable[[], object]] = {
        "segment": lambda: superpix.segment(image, 1),
        "statistics": lambda: analysis.statistics(labels, image),
        "pool": lambda: analysis.pool(labels, image),
        "paint": lambda: analysis.paint(labels, colours),
        "snap": lambda: analysis.snap(labels, labels),
        "adjacency": lambda: analysis.adjacency(labels, image),
        "overlay": lambda: analysis.overlay(labels, image, 255),
        "repair": lambda: analysis.repair(labels),
        "cut": lambda: tree.cut(1),
        "agreement": lambda: metrics.agreement(labels, labels),
    }
    times = [min(timeit.repeat(call, number=1000, repeat=20)) * 1000 for call in calls.values()]
    header = ["One pixel", *(f"`{name}`" for name in calls)]
    return table(header, [["Microseconds", *(f"{each:.1f}" for each in times)]])


def batch_table(photo: Array) -> str:
    """Grey patches of a photo."""
    windows = np.lib.stride_tricks.sliding_window_view(photo[..., 1], (SIDE, SIDE))
    pictures = windows[
        tuple(np.random.default_rng(0).integers(windows.shape[:2], size=(PICTURES, 2)).T)
    ]
    slic: Any = segmentation.slic
    calls: dict[str, Callable[[], object]] = {
        "scikit-image SLIC, in a loop": lambda: [
            slic(each, COUNT, 0.25, channel_axis=None) for each in pictures
        ],
        "`segment`, in a loop": lambda: [superpix.segment(each, COUNT) for each in pictures],
        "`segment_batch`": lambda: superpix.segment_batch(pictures, COUNT),
        "`segment_batch`, two threads": lambda: superpix.segment_batch(pictures, COUNT, threads=2),
    }
    times = [best_time(call) for call in calls.values()]
    rows = [
        [name, f"{ms:.0f}", f"{times[0] / ms:.1f}x"] for name, ms in zip(calls, times, strict=True)
    ]
    return table([f"{PICTURES:,} pictures of {SIDE}x{SIDE}, K = {COUNT}", "ms", "Speed-up"], rows)


def wait_after_interrupt(call: Callable[[], object], delay: float) -> float:
    """The milliseconds from a SIGINT, sent `delay` seconds into the call, to its exception."""
    start = time.perf_counter()
    try:
        threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
        while True:
            call()
    except KeyboardInterrupt:
        return 1000 * (time.perf_counter() - start - delay)


def interrupt_table(photo: Array) -> str:
    """The longest wait, of signals spread over the first 0.6 s."""
    methods, rows = ("fast", "accurate", "ergc", "cuts"), []
    for tiles, threads in ((1, 1), (1, 64), (3, 1), (3, 64)):
        image, cells = np.tile(photo, (tiles, tiles, 1)), []
        for method in methods:
            call = partial(superpix.segment, image, 2000 * tiles**2, method=method, threads=threads)
            waits = [wait_after_interrupt(call, delay) for delay in np.geomspace(0.005, 0.6, 10)]
            cells.append(f"{max(waits):.0f}")
        rows.append([f"{image.size / 3e6:.0f} megapixels, threads={threads}", *cells])
    return table(["Wait after Ctrl-C, ms", *(f"`{method}`" for method in methods)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="it is resized to 1920x1080")
    photo = read_rgb(parser.parse_args().photo, (1920, 1080))
    print(fixed_table(), batch_table(photo[::4, ::4]), interrupt_table(photo), sep="\n")


if __name__ == "__main__":
    main()
