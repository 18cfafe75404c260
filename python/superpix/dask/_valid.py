"""Which pixels of a tile are valid."""

import numpy as np

from .. import _arrays, analysis
from .._arrays import Array
from .._problem import read_mask
from ._plan import Job

Layers = dict[str, Array]
"""A box of the image, with any channels last, and of each keyword that has a value for a pixel."""

_COLOURS = dict.fromkeys(("rgba", "bgra"), slice(0, 3)) | dict.fromkeys(
    ("argb", "abgr"), slice(1, 4)
)


def unmasked(layers: Layers) -> Array:
    """Where neither the mask nor a masked array leaves a pixel out."""
    image = layers["image"]
    valid = np.ones(image.shape[:-1], bool)
    if "mask" in layers:
        np.not_equal(read_mask("mask", layers["mask"]), 0, out=valid)
    if np.ma.is_masked(image):
        valid &= ~np.ma.getmaskarray(image).any(axis=-1)
    return valid


def find_valid(job: Job, layers: Layers, colour_only: bool) -> Array:
    """Likewise, and without `nodata`."""
    valid = unmasked(layers)
    if job.nodata is None:
        return valid
    compared = slice(0, 3) if colour_only else _COLOURS.get(job.settings["format"], slice(None))
    values = np.ma.getdata(layers["image"])[..., compared]
    nodata = _arrays.as_stored(job.nodata, values)
    # Most tiles have none, and this is quicker to see.
    may_be_nan = values.dtype.kind == "f" and np.isnan(values.max())
    if not may_be_nan and not (values[..., 0] == nodata).any():
        return valid
    labels = np.subtract(valid, 1, dtype=np.int32)
    return analysis.mask_nodata(labels, values, nodata, channel_axis=-1) >= 0


def fourth_values(layers: Layers) -> Array:
    """The lowest and the highest value of the fourth channel, or none."""
    values = np.ma.getdata(layers["image"])[..., 3][unmasked(layers)]
    return np.array([values.min(), values.max()]) if values.size else values


def are_constant(values: list[Array]) -> bool:
    every = np.concatenate(values)
    return bool((every == every[:1]).all())
