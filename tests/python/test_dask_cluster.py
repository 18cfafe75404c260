"""superpix.dask, on a cluster of processes on loopback."""

import os
import signal
import time

import dask.array as da
import numpy as np
import pytest
import xarray as xr
import zarr
from distributed import Client
from skimage import data

from superpix.dask import ReadError, segment, statistics

PHOTO = data.coffee()[:200, :300]
OPTIONS = {"region_size": 6, "tile_size": 100, "nodata": 0}


@pytest.fixture(scope="module")
def client():
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as it:
        yield it


@pytest.fixture(scope="module")
def expected():
    return segment(PHOTO, **OPTIONS).compute(scheduler="sync")


def test_a_cluster_gives_the_labels_and_the_table_of_one_thread(client, expected, tmp_path):
    stored = zarr.create_array(tmp_path / "image", data=PHOTO, chunks=(100, 100, 3))
    lazy = da.from_zarr(stored)
    shuffled = da.from_array(PHOTO, (50, -1, 3)).rechunk((100, 100, 3), method="p2p")
    for image in (stored, lazy.persist(), shuffled, xr.DataArray(lazy, dims=("y", "x", "band"))):
        assert np.array_equal(segment(image, **OPTIONS).compute(), expected)

    segment(lazy, **OPTIONS).to_zarr(tmp_path / "labels")
    labels = zarr.open_array(tmp_path / "labels")
    assert np.array_equal(labels[...], expected)
    table = statistics(segment(lazy, **OPTIONS), lazy)
    assert table.compute().equals(table.compute(scheduler="sync"))


def test_an_unreadable_chunk_fails_with_its_place_and_cause(client, tmp_path):
    stored = zarr.create_array(tmp_path, data=PHOTO[..., 0], chunks=(100, 100))
    (tmp_path / "c/1/2").write_bytes(b"damaged")
    with pytest.raises(ReadError, match=r"the image at \[100:200, 200:300\]: \w+: .*Zstd"):
        segment(da.from_zarr(stored), **OPTIONS).compute()


def test_killing_a_worker_in_mid_run_changes_no_label(client, expected, tmp_path):
    """The second reading of one chunk waits, so the run cannot end before the kill."""
    seen, killed = tmp_path / "seen", tmp_path / "killed"

    def read(chunk, block_id):
        if block_id == (1, 2, 0):
            while seen.exists() and not killed.exists():
                time.sleep(0.01)
            seen.touch()
        return chunk

    image = da.from_array(PHOTO, (100, 100, 3)).map_blocks(read, meta=PHOTO[:0])
    processes = client.run(os.getpid)
    labels = client.compute(segment(image, **OPTIONS))
    deadline, holders = time.monotonic() + 60, []
    while not holders and time.monotonic() < deadline:
        time.sleep(0.05)
        held = client.has_what()
        holders = [worker for worker in held if "superpix-heal" in str(list(held[worker]))]
    assert holders and not labels.done()

    os.kill(processes[holders[0]], signal.SIGKILL)
    killed.touch()
    assert np.array_equal(labels.result(timeout=120), expected)
    assert holders[0] not in client.nthreads()
