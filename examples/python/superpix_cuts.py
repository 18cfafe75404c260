"""The `cuts` method with its own settings."""

import ctypes
from ctypes import addressof, byref, c_float, c_int32, c_size_t, c_uint32, sizeof
from typing import Unpack

from superpix import Array, Labels, Problem, Settings, library, size


class _CutsOptions(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("terminal_pairs", c_uint32),
        ("random_seed", c_uint32),
        ("colour_weight", c_float),
        ("normalise_width", c_int32),
    )


def cuts(
    image: Array,
    count: int,
    *,
    terminal_pairs: int | None = None,
    random_seed: int = 0,
    colour_weight: float | None = None,
    normalise_width: bool = True,
    **settings: Unpack[Settings],
) -> Labels:
    """As `superpix.segment` with `method="cuts"`. `superpix.h` explains the further keywords.

    None leaves a setting at its default. Only the low 32 bits of the seed count.
    """
    own = _CutsOptions()
    library().spx_cuts_options_init(byref(own), c_size_t(sizeof(own)))
    own.random_seed, own.normalise_width = random_seed, normalise_width
    if terminal_pairs is not None:
        own.terminal_pairs = min(size(terminal_pairs), 2**32 - 1)
    if colour_weight is not None:
        own.colour_weight = colour_weight
    problem = Problem(image, count, "cuts", settings)
    problem.options.cuts = addressof(own)
    return problem.segment()[0]
