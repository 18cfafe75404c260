"""What people hold, as sources: Dask, Zarr and NumPy arrays, and xarray's `DataArray`."""

import math
import sys
from typing import Any

import numpy as np
from dask.array import Array as DaskArray

from .. import _arrays
from ._sources import Source

_CHANNEL_NAMES = {"band", "bands", "c", "channel", "channels", "rgb", "variable", "wavelength"}
_NODATA_NAMES = ("_FillValue", "missing_value", "fill_value", "nodata")
_PLACE_NAMES = ("AREA_OR_POINT", "crs", "grid_mapping", "res", "transform")
"""The attributes that say where the pixels lie, and so hold for the labels too."""


def is_labelled(given: Any) -> bool:
    """Whether it is a `DataArray`."""
    return (xarray := sys.modules.get("xarray")) is not None and isinstance(given, xarray.DataArray)


def as_sliceable(given: Any) -> Any:
    """Leaves on disk what is there."""
    if is_labelled(given):
        return given.variable if given.chunks is None else given.data
    is_array = isinstance(getattr(given, "dtype", None), np.dtype) and hasattr(given, "__getitem__")
    return given if is_array else _arrays.as_array(_arrays.shown(given))


def named_channel_axis(image: Any) -> dict[str, int | None]:
    """The `channel_axis` that the names of a `DataArray`'s dimensions settle, if they do."""
    names = [str(name).lower() for name in image.dims] if is_labelled(image) else []
    channels = [axis for axis, name in enumerate(names) if name in _CHANNEL_NAMES]
    if len(channels) == 1:
        return {"channel_axis": channels[0]}
    return {"channel_axis": None} if sorted(names) == ["x", "y", "z"] else {}


def stated_nodata(image: Any) -> float | None:
    """That of a `DataArray`, where NaN always stands for a missing value."""
    if not is_labelled(image):
        return None
    stated = [image.attrs.get(name) for name in _NODATA_NAMES]
    stated += image.attrs.get("nodatavals", ())
    usual = math.nan if image.dtype.kind == "f" else None
    return next((float(value) for value in stated if value is not None), usual)


def image_source(image: Any, channel_axis: Any) -> Source:
    if is_labelled(image) and isinstance(channel_axis, str):
        channel_axis = image.get_axis_num(channel_axis)
    array = as_sliceable(image)
    axes = len(array.shape)
    if axes <= 2:
        channel_axis = None
    if channel_axis is not None and not -axes <= channel_axis < axes:
        raise ValueError(
            f"channel_axis={channel_axis} is not an axis of an array of shape {array.shape}"
        )
    source = Source("the image", array, None if channel_axis is None else channel_axis % axes)
    if not 2 <= len(source.shape) <= 3 or 0 in array.shape:
        raise ValueError(
            "an image needs 2 or 3 spatial axes besides its channel_axis, and none of length 0,"
            f" but has shape {array.shape}"
        )
    return source


def aligned(given: Any, image: Any) -> Any:
    """A map in the order of the image's dimensions, and without a band of its own."""
    if is_labelled(given):
        for axis in named_channel_axis(given).values():
            if axis is not None and given.shape[axis] == 1:
                given = given.squeeze(given.dims[axis], drop=True)
        if is_labelled(image) and set(given.dims) <= set(image.dims):
            given = given.transpose(*(name for name in image.dims if name in given.dims))
    return as_sliceable(given)


def dressed(labels: DaskArray, image: Any, channel_axis: int | None) -> Any:
    """For a `DataArray`, the labels with its coordinates and its CRS."""
    if not is_labelled(image):
        return labels
    dims = [name for axis, name in enumerate(image.dims) if axis != channel_axis]
    coords = {name: coord for name, coord in image.coords.items() if set(coord.dims) <= set(dims)}
    attrs = {name: image.attrs[name] for name in _PLACE_NAMES if name in image.attrs}
    result = sys.modules["xarray"].DataArray(
        labels, coords, dims, "labels", attrs | {"_FillValue": labels.dtype.type(-1)}
    )
    if "grid_mapping" in image.encoding:
        result.encoding["grid_mapping"] = image.encoding["grid_mapping"]
    return result
