"""The programs of docs/large.md. SUPERPIX_LIBRARY names the shared C library of a CMake build."""

import os
import subprocess
from pathlib import Path

import geopandas as gpd
import geotiff_regions
import numpy as np
import pytest
import rasterio
import rasterio.features
import zarr
import zarr_volume
from test_dask import PHOTO, assert_promises, blobs, seam_ratio

import superpix
import superpix.dask


@pytest.mark.parametrize(("dtype", "nodata"), [("uint16", 0), ("float32", np.nan)])
def test_a_geotiff_becomes_labels_and_polygons(tmp_path, monkeypatch, dtype, nodata):
    bands = (np.tile(np.moveaxis(PHOTO[:90], -1, 0), 8) + 1.0).astype(dtype) * 40
    y, x = np.indices(bands.shape[1:])
    valid = (x > 3 * y + 100) & ((x - 2048) ** 2 + (y - 40) ** 2 > 20**2)
    bands[:, ~valid] = nodata
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(10, 0, 5e5, 0, -10, 4e6)}
    sizes = {"count": 3, "height": 90, "width": 4800}
    monkeypatch.chdir(tmp_path)
    with rasterio.open("scene.tif", "w", dtype=dtype, nodata=nodata, **sizes, **place) as scene:
        scene.write(bands)
    Path("regions.gpkg").write_text("from an earlier run")
    geotiff_regions.main("scene.tif", "15", "labels.tif", "regions.gpkg")

    with rasterio.open("labels.tif") as raster:
        assert (raster.crs, raster.transform, raster.nodata) == (*place.values(), -1)
        labels = assert_promises(raster.read(1), valid)
    regions = gpd.read_file("regions.gpkg").sort_values("label")
    assert regions.crs == place["crs"] and regions.is_valid.all()
    shapes = zip(regions.geometry, regions.label, strict=True)
    drawn = rasterio.features.rasterize(shapes, labels.shape, -1, transform=place["transform"])
    assert np.array_equal(drawn, labels)
    whole = superpix.analysis.statistics(labels, bands, channel_axis=0)
    np.testing.assert_allclose(regions.geometry.area, 100 * whole.area)
    np.testing.assert_allclose(regions[["mean_0", "mean_1", "mean_2"]], whole.means)


def test_a_zarr_volume_becomes_zarr_labels(tmp_path):
    volume = (1000 + 200 * blobs((30, 70, 50), 3)).astype(np.uint16)
    stored = zarr.create_array(tmp_path / "volume", data=volume, chunks=(16, 32, 32))
    zarr_volume.main(str(tmp_path / "volume"), "6", str(tmp_path / "labels"), "2.5", "1", "1")
    labels = zarr.open_array(tmp_path / "labels")
    assert labels.chunks == stored.chunks
    expected = superpix.segment(volume, region_size=6, spacing=(2.5, 1, 1))
    assert np.array_equal(labels[...], expected)


@pytest.mark.skipif("SUPERPIX_LIBRARY" not in os.environ, reason="needs the CMake build")
def test_cpp_streams_a_picture_through_in_strips(tmp_path):
    program = Path(os.environ["SUPERPIX_LIBRARY"]).parent / "examples/cpp/strips"

    def run(width, size):
        command = [program, str(width), str(size), "picture.rgb", "labels.i32"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    # The strips have 222 rows.
    for picture in (PHOTO[:1], PHOTO[:223], np.concatenate([PHOTO, PHOTO[::-1], PHOTO])[:1110]):
        picture.tofile(tmp_path / "picture.rgb")
        printed = run(600, 9).stdout
        labels = np.fromfile(tmp_path / "labels.i32", np.int32).reshape(picture.shape[:2])
        assert printed == f"{assert_promises(labels).max() + 1} regions\n"
    assert labels.max() + 1 == pytest.approx(labels.size / 81, abs=3)
    assert seam_ratio(labels, 222, axes=[0]) < 1.3
    assert "whole rows" in run(601, 9).stderr and "region size" in run(600, "x").stderr
