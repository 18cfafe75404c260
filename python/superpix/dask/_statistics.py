"""Measures the regions in each chunk, and joins the parts of those that seams cut."""

import itertools
import uuid
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from dask.array import Array as DaskArray
from dask.array import from_array
from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import List, Task, TaskRef

from .. import _arrays, analysis
from .._arrays import Array
from . import _inputs
from ._runs import Runs
from ._sources import Graph, chunk_box

_MOMENTS = {2: ("xx", "yy", "xy"), 3: ("xx", "yy", "zz", "xy", "yz", "zx")}


class _Part(NamedTuple):
    """The regions of one chunk."""

    labels: Array
    found: analysis.Statistics


def statistics(
    labels: Any, image: Any = None, *, nodata: float | None = None, channel_axis: int | None = -1
) -> Delayed:
    """Measures each region, and the image on it. Computing the result gives a pandas `DataFrame`.

    It has a row for each label, and the figures of `superpix.analysis.statistics` as columns:
    `area`; `centroid_x`, `start_x`, `end_x` and so on for each axis; `moment_xx` and so on; and for
    each channel `mean_0`, `variance_0`, `minimum_0` and `maximum_0`. The arrays may be of any kind
    that `segment` takes, in any chunks. The table must fit in memory.
    """
    regions = _inputs.aligned(labels, image)
    if not isinstance(regions, DaskArray):
        regions = from_array(regions, name=False)
    if not 2 <= regions.ndim <= 3:
        raise ValueError(f"labels must be a 2-D or 3-D array, but has shape {regions.shape}")
    name, graph, read = f"superpix-statistics-{uuid.uuid4().hex}", Graph(), None
    if image is not None:
        channel_axis = _inputs.named_channel_axis(image).get("channel_axis", channel_axis)
        has_channels = len(_inputs.as_sliceable(image).shape) > regions.ndim
        source = _inputs.image_source(image, channel_axis if has_channels else None)
        if source.shape != regions.shape:
            raise ValueError(
                f"an image of shape {source.array.shape}, with channel_axis={channel_axis}, does"
                f" not fit labels of shape {regions.shape}"
            )
        nodata = _inputs.stated_nodata(image) if nodata is None else nodata
        read = source.reader(graph, f"read-{name}")

    parts = []
    edges = [[0, *itertools.accumulate(along)] for along in regions.chunks]
    for index in np.ndindex(regions.numblocks):
        box = chunk_box(edges, index)
        if all(along.start < along.stop for along in box):
            key, corner = (f"part-{name}", *index), [along.start for along in box]
            chunk = TaskRef((regions.name, *index))
            values = read(box, chunk) if read else None
            graph[key] = Task(key, _measure, chunk, values, corner, nodata)
            parts.append(TaskRef(key))
    graph[name] = Task(name, _tabulate, List(*parts))
    return Delayed(name, HighLevelGraph.from_collections(name, graph, dependencies=[regions]))


def _measure(chunk: Array, values: Array | None, corner: list[int], nodata: float | None) -> _Part:
    chunk = _arrays.filled("labels", chunk, -1)
    if chunk.dtype not in (np.int32, np.int64):
        chunk = chunk.astype(np.int64) if chunk.dtype.kind != "f" else _whole(chunk)
    runs = Runs.pack(_arrays.dense(chunk))
    if (lowest := runs.palette.min()) < -1:
        raise ValueError(f"labels start at 0, and only a masked pixel is -1, but one is {lowest}")
    is_region = runs.palette >= 0
    numbers = np.where(is_region, np.cumsum(is_region) - 1, -1)
    local = runs.painted(numbers).unpack(np.empty(chunk.shape, np.int32))
    if values is not None and values.ndim == local.ndim:
        values = values[..., np.newaxis]
    count = max(int(is_region.sum()), 1)
    found = analysis.statistics(local, values, nodata=nodata, count=count)
    found = analysis.Statistics._make(column[: is_region.sum()] for column in found)
    shifted = {name: getattr(found, name) + corner for name in ("start", "end", "centroid")}
    return _Part(runs.palette[is_region], found._replace(**shifted))


def _whole(chunk: Array) -> Array:
    """Labels that a file has given as floats, with NaN where they are masked."""
    chunk = np.where(np.isnan(chunk), -1, chunk)
    if (chunk != np.floor(chunk)).any():
        raise ValueError("labels must be whole numbers")
    return chunk.astype(np.int64)


def _tabulate(parts: list[_Part]) -> pd.DataFrame:
    count = max(part.labels.max(initial=-1) for part in parts) + 1
    total = analysis.Statistics._make(
        np.zeros((count, *column.shape[1:]), column.dtype) for column in parts[0].found
    )
    for labels, found in parts:
        is_new = total.area[labels] == 0
        is_shared = ~is_new & (found.area > 0)
        joined = _join(_rows(total, labels[is_shared]), _rows(found, is_shared))
        is_new &= found.area > 0
        for field in range(len(total)):
            column, own, shared = total[field], found[field], joined[field]
            column[labels[is_new]], column[labels[is_shared]] = own[is_new], shared

    axes = {name: -1 - axis for axis, name in enumerate("xyz"[: total.start.shape[1]])}
    columns: dict[str, Array] = {"area": total.area}
    for name in ("centroid", "start", "end"):
        columns |= {f"{name}_{axis}": getattr(total, name)[:, at] for axis, at in axes.items()}
    for one, other in map(tuple, _MOMENTS[len(axes)]):
        columns[f"moment_{one}{other}"] = total.moments[:, axes[one], axes[other]]
    for name, values in zip(("mean", "variance", "minimum", "maximum"), total[-4:], strict=True):
        columns |= {f"{name}_{channel}": column for channel, column in enumerate(values.T)}
    return pd.DataFrame(columns, pd.RangeIndex(count, name="label"), copy=False)


def _rows(table: analysis.Statistics, rows: Array) -> analysis.Statistics:
    return analysis.Statistics._make(column[rows] for column in table)


def _join(one: analysis.Statistics, other: analysis.Statistics) -> analysis.Statistics:
    """The spread of the whole is that within the two, and that between them."""
    area = one.area + other.area
    share = (other.area / area)[:, np.newaxis]
    shift, step = other.centroid - one.centroid, other.means - one.means
    between = (1 - share[..., np.newaxis]) * shift[:, np.newaxis] * shift[..., np.newaxis]
    return analysis.Statistics(
        area=area,
        start=np.minimum(one.start, other.start),
        end=np.maximum(one.end, other.end),
        centroid=one.centroid + share * shift,
        moments=one.moments + share[..., np.newaxis] * (other.moments - one.moments + between),
        means=one.means + share * step,
        variances=one.variances + share * (other.variances - one.variances + (1 - share) * step**2),
        minima=np.minimum(one.minima, other.minima),
        maxima=np.maximum(one.maxima, other.maxima),
    )
