"""The figures of docs/large.md: superpix.dask on a mosaic of photos, and on a volume of cells.

usage: large.py BSDS500_FOLDER [quality | time | workers | graph | memory]...

All but `memory` run by default. That takes ten minutes and 10 GB of the temporary folder, and needs
Linux. `workers` needs two idle cores.
"""

import math
import multiprocessing
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import dask
import dask.order
import numpy as np
import zarr
from common import Array, load_bsds, table
from distributed import Client
from scipy import ndimage

import superpix
import superpix.dask
from superpix import metrics

Rows = Iterator[Sequence[object]]


class Scene(NamedTuple):
    """A pattern that is repeated to any size."""

    name: str
    image: Array
    truth: Array
    chunk: int
    region_size: int

    @property
    def options(self) -> dict[str, Any]:
        channel_axis = -1 if self.image.ndim > self.truth.ndim else None
        return {"region_size": self.region_size, "channel_axis": channel_axis}

    def along_axes(self, side: int) -> tuple[int, ...]:
        return (side,) * self.truth.ndim + self.image.shape[self.truth.ndim :]

    def in_memory(self, side: int) -> Array:
        more = np.subtract(self.along_axes(side), self.image.shape)
        return np.pad(self.image, [(0, length) for length in more], "wrap")

    def on_disk(self, side: int, folder: Path) -> Path:
        """A Zarr array, whose repeated chunks are links to one file."""
        path, axes = folder / "image.zarr", self.truth.ndim
        stored = zarr.create_array(
            path,
            shape=self.along_axes(side),
            chunks=self.along_axes(self.chunk),
            dtype=self.image.dtype,
            chunk_key_encoding={"name": "v2", "separator": "."},
        )
        stored[tuple(map(slice, self.image.shape))] = self.image
        period = len(self.image) // self.chunk
        for index in np.ndindex(stored.cdata_shape):
            if max(index[:axes]) >= period:
                first = ".".join(str(at % period) for at in index)
                os.link(path / first, path / ".".join(map(str, index)))
        return path


def mosaic(folder: Path) -> Scene:
    """The val photos, each with its first segmentation."""
    samples = load_bsds(folder)
    image, truth = np.empty((4173, 4329, 3), np.uint8), np.empty((4173, 4329), np.int32)
    for number, (row, column) in enumerate(np.ndindex(13, 9)):
        photo, (regions, *_) = samples[number % len(samples)]
        box, turns = np.s_[321 * row :, 481 * column :], int(len(photo) > 321)
        image[box][:321, :481] = np.rot90(photo, turns)
        truth[box][:321, :481] = np.rot90(regions, turns) + 256 * number
    return Scene("RGB", image[:4096, :4096].copy(), truth[:4096, :4096].copy(), 1024, 20)


def cells() -> Scene:
    """A warped lattice, with a brightness for each cell, and blur and noise, in 16 bits."""
    rng, side = np.random.default_rng(0), 512
    shades = rng.uniform(1000, 3000, 32**3).astype(np.float32)
    image, truth = np.empty((side,) * 3, np.uint16), np.empty((side,) * 3, np.int32)
    y, x = np.ogrid[:side, :side]
    for z in range(side):
        i, j, k = (
            (a + 0.4 * b - 0.3 * c + 9 * np.sin(b / 19) + 9 * np.sin(c / 23)).astype(np.float32)
            / 43
            for a, b, c in ((x, y, z), (y, z, x), (z, x, y))
        )
        truth[z] = 1024 * np.floor(i + 8) + 32 * np.floor(j + 8) + np.floor(k + 8)
        image[z] = ndimage.gaussian_filter(shades[truth[z]], 1) + rng.normal(0, 60, (side, side))
    return Scene("Volume", image, truth, 128, 10)


def seam_ratio(labels: Array, tile_size: int) -> float:
    """Along the worst axis: how often a seam is a border, against all lines or planes."""
    ratios = []
    for axis in range(labels.ndim):
        borders = np.moveaxis(np.diff(labels, axis=axis) != 0, axis, 0)
        ratios.append(float(borders[tile_size - 1 :: tile_size].mean() / borders.mean()))
    return max(ratios)


def quality(picture: Scene, volume: Scene) -> Rows:
    yield "Scene", "Method", "Tiles", "ASA of one call", "ASA in tiles", "Seam over any line"
    for scene, side, tile_size, methods in (
        (picture, 4096, 2048, ("fast", "accurate")),
        (picture, 2048, 512, ("fast", "accurate", "ergc", "cuts")),
        (volume, 512, 256, ("fast",)),
        (volume, 256, 128, ("accurate", "ergc")),
    ):
        box = (slice(side),) * scene.truth.ndim
        image, truth = scene.image[box], scene.truth[box]
        for method in methods:
            options: dict[str, Any] = scene.options | {"method": method}
            whole = superpix.segment(image, **options)
            tiled = superpix.dask.segment(image, tile_size=tile_size, **options).compute()
            scores = [f"{metrics.agreement(it, truth).accuracy:.4f}" for it in (whole, tiled)]
            yield scene.name, method, tile_size, *scores, f"{seam_ratio(tiled, tile_size):.2f}"


def discard(labels: Any) -> None:
    """Computes every chunk, and keeps none."""
    corner = (slice(1),) * labels.ndim
    labels.map_blocks(lambda chunk: chunk[corner].copy(), chunks=(1,) * labels.ndim).compute()


def least_seconds(clock: Callable[[], float], *calls: Callable[[], object]) -> Array:
    """Of three rounds, in which the calls take turns."""
    times = np.empty((3, len(calls)))
    for round_, turn in np.ndindex(times.shape):
        start = clock()
        calls[turn]()
        times[round_, turn] = clock() - start
    return np.asarray(times.min(axis=0))


def time_(picture: Scene, volume: Scene) -> Rows:
    def compare(scene: Scene, side: int, nodata: int | None = None) -> Sequence[object]:
        image = scene.in_memory(side)
        options: dict[str, Any] = scene.options | {"nodata": nodata}
        if nodata is not None:
            np.maximum(image, nodata + 1, out=image)
            image[np.tri(side, side, -side // 2, bool)] = nodata
        with dask.config.set(num_workers=1):
            seconds = least_seconds(
                time.process_time,
                lambda: superpix.segment(image, **options),
                lambda: discard(superpix.dask.segment(image, **options)),
            )
        whole, tiled = 1e9 * seconds / side**scene.truth.ndim
        name = scene.name if nodata is None else f"{scene.name}, with a corner of nodata"
        return name, side, f"{whole:.2f}", f"{tiled:.2f}", f"{tiled / whole:.2f}"

    yield "Scene", "Side", "One call, ns of CPU a pixel", "In tiles", "Ratio"
    yield compare(picture, 4096)
    yield compare(picture, 8192)
    yield compare(picture, 8192, nodata=0)
    yield compare(volume, 512)


def convert(source: Path, options: dict[str, Any]) -> None:
    labels = superpix.dask.segment(zarr.open_array(source), **options)
    labels.to_zarr(source.with_name("labels.zarr"), mode="w")


def workers(picture: Scene, volume: Scene) -> Rows:
    def seconds(source: Path, scene: Scene, count: int) -> float:
        with Client(
            n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as client:
            # Zarr's own threads would give a lone worker the second core.
            for address, core in zip(client.nthreads(), os.sched_getaffinity(0), strict=False):
                client.run(pin, core, workers=[address])
            return float(least_seconds(time.monotonic, lambda: convert(source, scene.options))[0])

    yield "Scene", "Side", "One worker, s from Zarr to Zarr", "Two", "Ratio"
    for scene, side in ((picture, 20480), (volume, 768)):
        with tempfile.TemporaryDirectory() as folder:
            source = scene.on_disk(side, Path(folder))
            one, two = (seconds(source, scene, count) for count in (1, 2))
        yield scene.name, side, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}"


def pin(core: int) -> None:
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), {core})


def peak_gibibytes() -> float:
    """Unlike `getrusage`, this inherits nothing from the parent process."""
    kibibytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return int(kibibytes) / 2**20


def in_new_process(call: Callable[..., Sequence[object]], *arguments: object) -> Sequence[object]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(call, *arguments).result()


def measure_graph(side: int) -> Sequence[object]:
    image = zarr.create_array({}, shape=(side, side, 3), chunks=(2048, 2048, 3), dtype="u1")
    start = time.process_time()
    labels = superpix.dask.segment(image, 20)
    tasks, seconds = len(dask.order.order(dict(labels.dask))), time.process_time() - start
    return math.prod(labels.numblocks), tasks, f"{seconds:.1f}", f"{peak_gibibytes():.2f}"


def graph(*_: Scene) -> Rows:
    yield "Gigapixels", "Tiles", "Tasks", "Seconds to build and order", "GiB"
    for gigapixels in (2, 8, 100):
        yield gigapixels, *in_new_process(measure_graph, math.isqrt(gigapixels * 10**9))


def measure_conversion(source: Path, options: dict[str, Any]) -> Sequence[object]:
    start = time.monotonic()
    with dask.config.set(num_workers=2):
        convert(source, options)
    return f"{peak_gibibytes():.2f}", f"{time.monotonic() - start:.0f}"


def memory(picture: Scene, volume: Scene) -> Rows:
    yield "Scene", "Side", "Gigapixels", "Peak GiB, from Zarr to Zarr on two threads", "Seconds"
    for scene, side in ((picture, 45056), (picture, 90112), (volume, 1024), (volume, 1664)):
        with tempfile.TemporaryDirectory() as folder:
            source = scene.on_disk(side, Path(folder))
            figures = in_new_process(measure_conversion, source, scene.options)
        yield scene.name, side, f"{side**scene.truth.ndim / 1e9:.1f}", *figures


def main(folder: str, *names: str) -> None:
    known = {it.__name__.rstrip("_"): it for it in (quality, time_, workers, graph, memory)}
    if not known.keys() >= set(names):
        sys.exit(__doc__)
    scenes = mosaic(Path(folder)), cells()
    for name in names or list(known)[:-1]:
        header, *rows = known[name](*scenes)
        print(table(list(map(str, header)), rows), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
