"""The calls on one picture."""

from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _interruptible, _native
from ._arrays import Labels
from ._problem import describe
from ._settings import Common, Settings


def segment(
    image: ArrayLike,
    count: float | None = None,
    *,
    method: str = "fast",
    **settings: Unpack[Settings],
) -> Labels:
    """Returns the region of each pixel, from 0 to `count - 1`, and -1 where it is left out.

    Args:
        image: A picture or volume of any real type: an array, a masked array, a CPU tensor, a PIL
            picture or nested lists.
        count: The number of regions. A float is rounded.
        region_size: In place of a count, the side of a mean region in pixels.
        method: fast; accurate, for the best boundaries; ergc; or cuts, for regular shapes.
        channel_axis: The axis of the channels, or None for a grey volume. A 2-D array needs none,
            and nor does a last axis of up to 4 channels.
        compactness: From 0, which hugs contours, to 1, which gives near squares.
        mask: 0 where a pixel is left out.
        nodata: A value, or NaN, that leaves a pixel out.
        spacing: The size of a pixel along (z,) y, x.
        threads: The most threads to use; 1 by default. They change no label.
        **settings: The further keywords of `superpix.Settings`.

    Raises:
        ValueError: For bad input, with the cause.
    """
    return _interruptible.segment(describe(image, count, method, settings))[0]


def objects(
    image: ArrayLike,
    detail: float = 0.5,
    *,
    method: str = "accurate",
    count: float | None = None,
    **settings: Unpack[Settings],
) -> Labels:
    """Returns as many connected regions as the picture needs, from 0, and -1 where it is left out.

    Args:
        image: A picture or volume, as for `segment`.
        detail: From 0, which gives one region, to 1, which joins only flat areas. A half comes
            closest to what people draw.
        method: The method of the superpixels that are merged.
        count: The most regions; 400 by default. They are merged from that many superpixels, or
            from 400 if that is more. Raise it for a picture of many small things.
        **settings: The further keywords of `segment`.
    """
    if count is None and settings.get("region_size") is None:
        count = _native.DEFAULT_MOST_OBJECTS
    problem = _, _, keywords = describe(image, count, method, settings)
    keywords["detail"] = detail
    return _interruptible.run(problem, _native.objects)


def most_regions(
    image: ArrayLike,
    count: float | None = None,
    *,
    method: str = "fast",
    **settings: Unpack[Settings],
) -> int:
    """The most regions that `segment` can make: the count, or what a `region_size` comes to with
    no pixel left out."""
    return _native.most_regions(describe(image, count, method, settings))


def edge_map(
    image: ArrayLike, *, pairs: bool = False, **settings: Unpack[Common]
) -> NDArray[np.float32]:
    """The chance that each pixel is on a boundary, which guides the accurate method.

    With `pairs`, a last axis has the chance before the next pixel along x, y (and z). The other
    keywords are those of `segment`.
    """
    return _native.edge_map(
        describe(image, 1, "accurate", settings | {"region_size": None}), bool(pairs)
    )
