"""Checks a caller's arguments, and builds the lazy array of labels."""

import math
import uuid
from typing import Any, Unpack

import numpy as np
from dask.array import Array as DaskArray
from dask.highlevelgraph import HighLevelGraph
from numpy.typing import DTypeLike

from .._axes import find_channel_axis
from .._problem import guess_format, read_scale
from .._segment import most_regions
from .._settings import MAPS, Settings
from . import _inputs
from ._graph import Builder
from ._plan import Job
from ._sources import Source
from ._tiling import plan_tiles, spread

_MOST_PIXELS = 1 << 30
_CAMERA_FORMATS = ("nv12", "nv21", "i420", "p010", "yuyv", "uyvy")


def segment(  # type: ignore[misc]
    image: Any,
    region_size: float,
    *,
    method: str = "fast",
    tile_size: int | None = None,
    dtype: DTypeLike | None = None,
    **settings: Unpack[Settings],
) -> Any:
    """Returns a lazy array with the region of each pixel, from 0, and -1 where it is left out.

    The labels have no gaps, each region is connected and keeps the least area, and no border
    follows the chunks. They do not depend on the scheduler. The image is read twice.

    Args:
        image: A picture or volume in any chunks: a Dask, Zarr, HDF5 or NumPy array. An xarray
            `DataArray` comes back as one, with its coordinates and CRS. Its `band` dimension holds
            the channels, or else `channel_axis` may name one. Its nodata and NaN are left out.
        region_size: The side of a mean region, in pixels.
        method: fast; accurate, for the best boundaries; ergc; or cuts, for regular shapes.
        tile_size: About the side of what one task segments. By default, 4 megapixels or 16
            megavoxels make a tile. A smaller one takes less memory, and more time.
        dtype: int32 or int64. By default, int32 unless that might be too few.
        **settings: The further keywords of `superpix.segment`. A `mask`, a `depth_map` and an edge
            map may be lazy too. For progress, use Dask's own bars.

    Raises:
        ValueError: For bad input, with the cause. Bad values show only when they are computed.
        ReadError: When computed, for a chunk that cannot be read.
    """
    keywords: dict[str, Any] = _inputs.named_channel_axis(image) | settings
    sources = _read_sources(image, keywords)
    scale = keywords.pop("scale", None)
    keywords.setdefault("nodata", _inputs.stated_nodata(image))
    job = _make_job(sources, region_size, keywords | {"method": method}, tile_size, dtype)

    builder = Builder(job, sources, uuid.uuid4().hex)
    name = builder.labels(builder.plan(None if scale is None else read_scale("scale", scale)))
    tiles = tuple(tuple(np.diff(edges).tolist()) for edges in job.tiling.edges)
    graph = HighLevelGraph.from_collections(name, builder.graph)
    labels = DaskArray(graph, name, tiles, meta=np.empty((0,) * len(tiles), job.dtype))
    labels = labels.rechunk(job.tiling.chunks(sources["image"].chunks), method="tasks")
    return _inputs.dressed(labels, image, sources["image"].channel_axis)


def _read_sources(image: Any, keywords: dict[str, Any]) -> dict[str, Source]:
    """Takes the maps and the channel axis out of the keywords."""
    maps = {
        name: _inputs.aligned(keywords.pop(name), image)
        for name in MAPS
        if not isinstance(keywords.get(name), str | None)
    }
    shape = _inputs.as_sliceable(image).shape
    if "channel_axis" not in keywords and len(shape) in (3, 4):
        lists = [name for name in ("spacing", "weights") if keywords.get(name) is not None]
        hints = maps | {name: np.asarray(keywords[name]) for name in lists}
        keywords["channel_axis"] = find_channel_axis(shape, hints)
    sources = {"image": _inputs.image_source(image, keywords.pop("channel_axis", None))}
    sides = sources["image"].shape
    for name, array in maps.items():
        has_pairs = name == "boundaries" and array.shape == (*sides, len(sides))
        sources[name] = Source(name, array, len(sides) if has_pairs else None)
        if sources[name].shape != sides:
            raise ValueError(f"{name} has shape {array.shape}, but must have {sides}")
    return sources


def _make_job(
    sources: dict[str, Source],
    region_size: float,
    keywords: dict[str, Any],
    tile_size: int | None,
    dtype: DTypeLike | None,
) -> Job:
    image = sources["image"]
    keywords = {name: value for name, value in keywords.items() if value is not None}
    keywords.setdefault("format", guess_format(image.channels, keywords))
    if "progress" in keywords:
        raise TypeError("a lazy array takes no progress; use Dask's own progress bars")
    if str(keywords["format"]).startswith(_CAMERA_FORMATS):
        raise ValueError(f"format={keywords['format']} cannot be cut into chunks")
    if tile_size is not None and not tile_size >= 1:
        raise ValueError(f"tile_size must be at least 1, but is {tile_size}")
    # The library checks the rest on a few pixels of the same kind.
    few = np.zeros((*(min(side, 2) for side in image.shape), image.channels), image.array.dtype)
    most_regions(few, region_size=region_size, channel_axis=-1, **keywords)

    mean_area = float(region_size) ** (3 if len(image.shape) == 3 and image.shape[0] > 1 else 2)
    min_area, nodata = keywords.pop("min_area", None), keywords.pop("nodata", None)
    if min_area is not None and (min_area := round(min_area)) > max(mean_area / 2, 1):
        raise ValueError(
            "min_area must not exceed half the mean area of a region"
            f" (at most {mean_area // 2:.0f}); got min_area={min_area}, region_size={region_size}"
        )
    steps = np.asarray(keywords.get("spacing", np.ones(len(image.shape))), float)
    sides = spread(mean_area, image.shape, (1 / steps).tolist())
    pixel_bytes = sum(it.channels * it.array.dtype.itemsize for it in sources.values())
    tiling = plan_tiles(
        image.shape, image.chunks, sides, keywords["method"], pixel_bytes, tile_size
    )
    largest = tuple(int(np.diff(edges).max()) for edges in tiling.edges)
    if math.prod(largest) > _MOST_PIXELS:
        raise ValueError(
            f"tiles of shape {largest} are too large for one call; lower region_size or tile_size"
        )

    is_masked = "mask" in sources or nodata is not None or image.is_masked
    # Each piece of a mask takes a region, however small it is.
    most = math.prod(image.shape) / mean_area * (2 if is_masked else 1) + math.prod(tiling.grid)
    least_type = np.dtype(np.int32 if most <= np.iinfo(np.int32).max else np.int64)
    if dtype is not None and np.dtype(dtype) not in (least_type, np.int64):
        raise ValueError(f"dtype must be {least_type} or wider, up to int64, but is {dtype}")
    return Job(
        tiling=tiling,
        region_size=region_size,
        mean_area=mean_area,
        min_area=min_area,
        min_island_area=round(keywords.pop("min_island_area", 0)) if is_masked else 0,
        nodata=nodata,
        is_masked=is_masked,
        dtype=least_type if dtype is None else np.dtype(dtype),
        settings=keywords,
    )
