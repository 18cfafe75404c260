"""Labels as runs, in a twentieth of the memory or less, while they wait for their neighbours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._arrays import Array


class Runs(NamedTuple):
    palette: NDArray[np.int64]
    """The labels that occur. Replacing it relabels all pixels."""
    places: Array
    """In the palette, for each run whose label is not found beside it."""
    codes: NDArray[np.uint8]
    """One for each run."""

    @staticmethod
    def pack(labels: Array) -> "Runs":
        """Labels of 32 or 64 bits, whose rows are contiguous."""
        palette, places, codes = _native.pack_runs(labels)
        return Runs(palette, places.astype(np.min_scalar_type(len(palette))), codes)

    def painted(self, palette: Array) -> "Runs":
        return self._replace(palette=palette.astype(np.int64, copy=False))

    def unpack(self, labels: Array) -> Array:
        """Fills and returns an array of the shape that was packed."""
        _native.unpack_runs(self.palette, self.places.astype(np.uint32), self.codes, labels)
        return labels
