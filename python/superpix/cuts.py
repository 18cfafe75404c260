"""The `cuts` method: regular regions of even size, by recursive minimum cuts."""

from typing import Unpack

from numpy.typing import ArrayLike

from . import _interruptible
from ._arrays import Labels
from ._problem import describe
from ._settings import CutsSettings

__all__ = ["cuts"]


def cuts(image: ArrayLike, count: float | None = None, **settings: Unpack[CutsSettings]) -> Labels:
    """As `superpix.segment` with `method="cuts"`.

    Its own keywords are `terminal_pairs`, `random_seed`, `colour_weight` and `normalise_width`.
    """
    return _interruptible.segment(describe(image, count, "cuts", settings))[0]
