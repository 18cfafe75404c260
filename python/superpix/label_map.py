"""What all label maps share: integers from 0, with -1 for masked pixels, in 2-D or 3-D."""

from numpy.typing import ArrayLike

from . import _native
from ._label_maps import read_labels

__all__ = ["count_regions"]


def count_regions(labels: ArrayLike) -> int:
    """One more than the largest label. Given as `count=`, it spares other calls this pass."""
    return _native.count_regions(read_labels(labels))
