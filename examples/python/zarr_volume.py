"""Segments a grey Zarr volume of any size into supervoxels, on worker processes.

usage: zarr_volume.py VOLUME.zarr REGION_SIZE LABELS.zarr [SPACING_Z SPACING_Y SPACING_X]
Needs superpix[dask], Zarr and distributed.
"""

import sys

import zarr
from distributed import Client

import superpix.dask


def main(source: str, region_size: str, target: str, *spacing: str) -> None:
    volume = zarr.open_array(source, mode="r")
    steps = [float(step) for step in spacing] or None
    labels = superpix.dask.segment(volume, float(region_size), channel_axis=None, spacing=steps)
    labels.to_zarr(target, fill_value=-1)


if __name__ == "__main__":
    if len(sys.argv) not in (4, 7):
        sys.exit(__doc__)
    # Give the client a scheduler's address to use a cluster. Without a client, threads do the work.
    with Client(dashboard_address=None):
        main(*sys.argv[1:])
