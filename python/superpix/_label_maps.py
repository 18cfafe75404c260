"""Label maps, and the values that go with them, as the native calls take them."""

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import INT32, SAMPLE_TYPES, Array, Hidden, Labels


def read_labels(given: ArrayLike, name: str = "labels") -> Labels:
    """Dense int32, with -1 where they are masked."""
    if type(given) is np.ndarray and given.dtype is INT32 and 2 <= given.ndim <= 3:
        flags = given.flags
        if flags.c_contiguous and flags.aligned:
            return given
    labels = _arrays.filled(name, given, -1)
    if not 2 <= labels.ndim <= 3:
        raise ValueError(f"{name} must be a 2-D or 3-D array, but has shape {labels.shape}")
    return _arrays.as_int32(name, labels)


def read_values(
    name: str, given: ArrayLike, axes: int, channel_axis: int | None
) -> tuple[Array, Hidden]:
    """Samples with any channels after the `axes` spatial ones, and the pixels that are masked."""
    values, hidden = _arrays.unmask(name, _arrays.shown(given))
    values = _arrays.as_samples(values)
    if values.ndim > axes:
        if channel_axis is None:
            raise ValueError(
                f"{name} of shape {values.shape} needs a channel_axis beside {axes}-D labels"
            )
        values = _arrays.channels_last(values, channel_axis)
        hidden = None if hidden is None else np.asarray(hidden.any(axis=channel_axis))
    return values, hidden


def with_values(
    labels: ArrayLike,
    name: str,
    given: ArrayLike,
    channel_axis: int | None,
    count: float | None,
    nodata: float | None = None,
) -> tuple[Labels, Array, float | None]:
    """The labels, values for each of their pixels, and the count. Masked values and
    `nodata` are left out."""
    regions = read_labels(labels)
    axes, hidden = regions.ndim, None
    if type(given) is np.ndarray and given.dtype in SAMPLE_TYPES and channel_axis == -1:
        values = given
    else:
        values, hidden = read_values(name, given, axes, channel_axis)
    if values.shape[:axes] != regions.shape or values.ndim > axes + 1:
        raise misfit(name, values.shape, regions, channel_axis)
    if hidden is not None:
        regions, count = leave_out(regions, hidden, count)
    if nodata is not None:
        regions, count = without_nodata(regions, values, _arrays.as_stored(nodata, given), count)
    return regions, values, count


def read_depth_map(labels: Labels, given: ArrayLike) -> Array:
    """A reading for each of the labels."""
    depths = _arrays.as_depth_map("the depth map", given)
    if depths.shape != labels.shape:
        raise ValueError(f"the depth map has shape {depths.shape}, but must have {labels.shape}")
    return depths


def with_image_or_depth(
    labels: ArrayLike,
    image: ArrayLike | None,
    depth_map: ArrayLike | None,
    channel_axis: int | None,
    count: float | None,
    nodata: float | None,
) -> tuple[Labels, Array | None, float | None]:
    """As `with_values`, for whichever of the two is given. Missing readings are left out."""
    regions = read_labels(labels)
    if depth_map is not None:
        if image is not None:
            raise ValueError("the values are an image or a depth map, but both are given")
        image, count = read_depth_map(regions, depth_map), _counted(regions, count)
        regions = _native.mask_missing_depth(regions, image)
    if image is None:
        return regions, None, count
    return with_values(regions, "an image", image, channel_axis, count, nodata)


def misfit(
    name: str, shape: tuple[int, ...], labels: Labels, channel_axis: int | None
) -> ValueError:
    """The error for values of another shape than the labels'."""
    return ValueError(
        f"{name} of shape {shape}, with channel_axis={channel_axis} put last, does not fit labels"
        f" of shape {labels.shape}"
    )


def leave_out(labels: Labels, hidden: Array, count: float | None) -> tuple[Labels, float]:
    """Masks more pixels. A region that loses them all keeps its place in the count."""
    return _arrays.dense(np.where(hidden, np.int32(-1), labels)), _counted(labels, count)


def without_nodata(
    labels: Labels, values: Array, nodata: float, count: float | None
) -> tuple[Labels, float]:
    """Likewise where values of any resolution are `nodata`."""
    return _native.mask_nodata(labels, values, nodata), _counted(labels, count)


def with_features(
    labels: ArrayLike,
    given: ArrayLike,
    channel_axis: int | None,
    count: float | None,
    nodata: float | None,
) -> tuple[Labels, Array, float | None]:
    """As `with_values`, for values that cover the same picture at any resolution."""
    regions = read_labels(labels)
    if channel_axis is None and np.shape(given)[:-1] == regions.shape:
        channel_axis = -1
    values, hidden = read_values("a feature map", given, regions.ndim, channel_axis)
    if not 0 <= values.ndim - regions.ndim <= 1:
        raise misfit("a feature map", values.shape, regions, channel_axis)
    if hidden is not None:
        sides = zip(regions.shape, hidden.shape, strict=True)
        under = [(2 * np.arange(pixels) + 1) * cells // (2 * pixels) for pixels, cells in sides]
        regions, count = leave_out(regions, hidden[np.ix_(*under)], count)
    if nodata is not None:
        regions, count = without_nodata(regions, values, _arrays.as_stored(nodata, given), count)
    return regions, values, count


def read_classes(given: ArrayLike, nodata: float | None) -> Labels:
    """As `read_labels`, and with -1 for `nodata` and, with it, for NaN."""
    if nodata is not None:
        classes = _arrays.filled("classes", given, -1)
        given = np.ma.array(classes, mask=(classes == nodata) | np.isnan(classes))
    return read_labels(given, "classes")


def _counted(labels: Labels, count: float | None) -> float:
    return _native.count_regions(labels) if count is None else count


def read_markers(markers: ArrayLike) -> Labels:
    """Scribbles: labels from 0, and -1 elsewhere."""
    return _arrays.as_int32("markers", _arrays.filled("markers", markers, -1))


def refuse_full_markers(dense: Labels) -> None:
    if dense.size and dense.flat[0] >= 0 and dense.min() >= 0:
        raise ValueError(
            "the markers label every pixel, so nothing is left to grow; an unlabelled pixel is -1"
            " here, where scikit-image has 0, so pass its markers as markers.astype(int) - 1"
        )
