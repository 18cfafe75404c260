"""Rasters larger than memory, without seams. It needs the extra `superpix[dask]`.

    labels = superpix.dask.segment(zarr.open("slide.zarr"), region_size=20)
    labels.to_zarr("labels.zarr")

Both calls only build a task graph, which any of Dask's schedulers runs.
"""

from importlib.util import find_spec

if not (find_spec("dask") and find_spec("pandas")):
    raise ModuleNotFoundError("superpix.dask needs Dask and pandas: pip install 'superpix[dask]'")

from ._segment import segment
from ._sources import ReadError
from ._statistics import statistics

__all__ = ["ReadError", "segment", "statistics"]
