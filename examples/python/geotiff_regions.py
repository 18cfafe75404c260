"""Segments a GeoTIFF of any size, into a GeoTIFF of labels and a GeoPackage of polygons.

usage: geotiff_regions.py SCENE.tif REGION_SIZE LABELS.tif REGIONS.gpkg
Needs superpix[dask], rioxarray and GeoPandas.
"""

import sys
import threading
from pathlib import Path
from typing import Any

import geopandas as gpd
import rioxarray
import shapely
from dask.diagnostics.progress import ProgressBar

import superpix
import superpix.dask

SIDE = 2048
"""Of the squares that are read, and traced, at a time."""
CHUNKS = {"band": -1, "y": SIDE, "x": SIDE}


def trace(labels: Any, table: Any) -> gpd.GeoDataFrame:
    """The polygons of the table's regions, from the box that holds them all."""
    left, top = table.start_x.min(), table.start_y.min()
    box = labels[top : table.end_y.max(), left : table.end_x.max()].values
    rows = table.index.get_indexer(box.ravel()).reshape(box.shape)
    outlines = gpd.GeoSeries(
        shapely.Polygon(polygon.outside, polygon.holes)
        for polygon in superpix.analysis.polygons(rows)
    )
    place = labels.rio.transform()
    outlines = outlines.translate(left, top).affine_transform(place.to_shapely())
    return gpd.GeoDataFrame(table.reset_index(), geometry=outlines, crs=labels.rio.crs)


def main(source: str, region_size: str, raster: str, vectors: str) -> None:
    scene: Any = rioxarray.open_rasterio(source, chunks=CHUNKS, lock=False)
    lazy = superpix.dask.segment(scene, float(region_size))
    # With a lock, rioxarray writes chunk by chunk.
    lazy.rio.to_raster(
        raster, tiled=True, compress="zstd", bigtiff="if_safer", lock=threading.Lock()
    )

    # Reading the labels back spares segmenting again.
    stored: Any = rioxarray.open_rasterio(raster, chunks=CHUNKS, lock=False)
    labels = stored.squeeze("band", drop=True)
    table = superpix.dask.statistics(labels, scene).compute()

    Path(vectors).unlink(missing_ok=True)
    for _, nearby in table.groupby([table.start_y // SIDE, table.start_x // SIDE]):
        trace(labels, nearby).to_file(vectors, mode="a")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    with ProgressBar(minimum=1):
        main(*sys.argv[1:])
