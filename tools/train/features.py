"""From sRGB to the library's feature planes, and from those to the network's input."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

INPUT_CHANNELS = 14
CONTRASTS = slice(6, 14)
OPPONENTS = np.array([[10, 24, 6], [34, -42, 8], [10, 23, -33]], np.int32)


def colour_planes(rgb: Array) -> Array:
    """The features of 8-bit sRGB, as in src/image/opponents.rs: (3, height, width) bytes."""
    luma, *chroma = np.tensordot(OPPONENTS, rgb.astype(np.int32), axes=(1, 2))
    lightness = luma + (np.minimum(luma, 40 * 64) >> 1) + (np.minimum(luma, 40 * 132) >> 2)
    near, far = (np.clip(chroma, -16 * knee, 16 * knee) for knee in (36, 150))
    compressed = ((chroma + far) >> 1) + far + 2 * near + (128 << 6)
    return np.asarray(((np.stack([lightness, *compressed]) + 32) >> 6).clip(0, 255), np.uint8)


def grey_planes(grey: Array) -> Array:
    """A single plane with the neutral chroma that the library assumes for it."""
    neutral = np.full_like(grey, 128)
    return np.stack([grey, neutral, neutral])


def spread(values: Array, power: float) -> Array:
    """Bytes by a rising curve that is steepest where the edges are, much like the library's."""
    values = values.astype(np.float32)
    slopes = np.linalg.norm(np.gradient(values), axis=0)
    density, knots = np.histogram(values, 24, weights=slopes)
    levels = np.concatenate([[0], np.cumsum(density**power)])
    return np.asarray(np.interp(values, knots, 20 + 216 * levels / levels[-1]).round(), np.uint8)


def contrast(first: Array, second: Array) -> Array:
    """A concave function, from 0 to 255, of the colour distance between pixels."""
    distance = np.abs(first - second).sum(axis=0, dtype=np.int16)
    steep = np.minimum(6 * distance, 2 * distance + 32)
    return np.asarray(np.minimum(steep, np.minimum(distance // 2 + 80, 255)))


def quarters(plane: Array) -> list[Array]:
    """The four pixels of each 2x2 cell, in reading order."""
    return [plane[y::2, x::2] for y in (0, 1) for x in (0, 1)]


def cells(planes: Array) -> Array:
    """Describe each 2x2 cell, and a margin of one cell, as (rows, columns, 14) integers.

    The channels are four lightnesses, the mean a and b, four contrasts to the right and four
    downward. The picture's outermost pixels repeat beyond it.
    """
    _, height, width = planes.shape
    margins = ((0, 0), (2, 3 + height % 2), (2, 3 + width % 2))
    padded = np.pad(planes, margins, mode="edge").astype(np.int16) - 128
    here = padded[:, :-1, :-1]
    channels = [
        *quarters(here[0]),
        *(sum(quarters(chroma)) >> 2 for chroma in here[1:]),
        *quarters(contrast(here, padded[:, :-1, 1:])),
        *quarters(contrast(here, padded[:, 1:, :-1])),
    ]
    return np.stack(channels, axis=-1)
