"""How an array is cut into tiles, which are segmented alone, and windows, which heal the seams.

Along each axis a tile has three parts: a rim at each seam, and a core between them.

    tiles    |         0         |             1             |         2         |
    parts    |    1    |    2    |   3   |     4     |   5   |   6   |     7     |
    windows            |------seam-------|           |-----seam------|

A part of the array has such a number along each axis, and a window is a box of parts.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

Index = tuple[int, ...]
Box = tuple[slice, ...]
Chunks = tuple[tuple[int, ...], ...]
Side = tuple[int, int]
"""Of a tile: an axis, and 0 for its start or -1 for its end."""

_RIM = {2: 4.0, 3: 2.5}
"""By the number of axes: the depth of the rim before a seam, in sides of a region. A region that
reaches beyond a rim keeps its border on the seam."""
_SPRAWL = 1.6
"""The regions of the other methods reach so much further than those of `fast`."""
_LEAST_RIM = 11
_SKEW = 1.3
"""The rim after a seam is so much deeper, because the methods favour the middle of a window."""
_TILE_PIXELS = {2: 1 << 22, 3: 1 << 24}
_TILE_BYTES = 1 << 28
_TILE_RIMS = 3
"""A tile is at least so many rims long."""


class Window(NamedTuple):
    """A tile, or with `across`, the rims on both sides of its seams at the start of those axes."""

    tile: Index
    across: tuple[int, ...] = ()

    def spans(self) -> list[range]:
        """Its parts along each axis."""
        return [
            range(3 * at - 1, 3 * at + 1) if axis in self.across else range(3 * at, 3 * at + 3)
            for axis, at in enumerate(self.tile)
        ]


class Tiling:
    def __init__(self, edges: Sequence[Sequence[int]], rims: Sequence[int]) -> None:
        self.edges, self.rims = edges, rims
        self.grid = tuple(len(along) - 1 for along in edges)
        self._cuts = [
            [0, 0, *(edge + step for edge in along[1:-1] for step in (-rim, 0, round(_SKEW * rim)))]
            + [along[-1]] * 2
            for along, rim in zip(edges, rims, strict=True)
        ]

    def tiles(self) -> list[Index]:
        return list(itertools.product(*map(range, self.grid)))

    def seams(self) -> Iterator[Window]:
        """In the order of healing. The first axis comes last, so that a plane of tiles is healed
        within itself before it waits for the next."""
        for flags in itertools.product((False, True), repeat=len(self.grid)):
            if across := tuple(axis for axis, flag in enumerate(flags) if flag):
                tiles = itertools.product(*map(range, flags, self.grid))
                yield from (Window(tile, across) for tile in tiles)

    def around(self, tile: Index) -> Iterator[Index]:
        """A tile and all that touch it."""
        sides = zip(tile, self.grid, strict=True)
        return itertools.product(*(range(max(at - 1, 0), min(at + 2, end)) for at, end in sides))

    def box(self, window: Window) -> Box:
        spans = zip(self._cuts, window.spans(), strict=True)
        return tuple(slice(cuts[span.start], cuts[span.stop]) for cuts, span in spans)

    def sides(self, tile: Index) -> list[Side]:
        """Those on a seam."""
        axes = enumerate(zip(tile, self.grid, strict=True))
        return [(axis, end) for axis, (at, tiles) in axes for end in (0, -1) if at != end % tiles]

    def rim(self, tile: Index, side: Side) -> Box:
        box, (axis, end) = self.box(Window(tile)), side
        part = Window(tile).spans()[axis][end]
        return (*box[:axis], slice(*self._cuts[axis][part : part + 2]), *box[axis + 1 :])

    def shape(self, window: Window) -> Index:
        return tuple(along.stop - along.start for along in self.box(window))

    def parts(self, window: Window) -> dict[Index, Box]:
        """Those that have pixels, and where they lie in the window."""
        axes = [
            {
                part: slice(cuts[part] - cuts[span.start], cuts[part + 1] - cuts[span.start])
                for part in span
                if cuts[part] < cuts[part + 1]
            }
            for cuts, span in zip(self._cuts, window.spans(), strict=True)
        ]
        boxes = itertools.product(*(along.values() for along in axes))
        return dict(zip(itertools.product(*axes), boxes, strict=True))

    def chunks(self, wanted: Chunks | None) -> Chunks:
        """For the labels: those `wanted` if none straddles a seam, or else regular ones."""
        if wanted and all(
            set(edges) <= {0, *itertools.accumulate(along)}
            for edges, along in zip(self.edges, wanted, strict=True)
        ):
            return tuple(tuple(filter(None, along)) for along in wanted)
        return tuple(
            tuple(np.diff([*range(0, edges[-1], edges[1]), edges[-1]]).tolist())
            for edges in self.edges
        )


def plan_tiles(
    shape: Index,
    chunks: Chunks | None,
    region_sides: Sequence[float],
    method: str,
    pixel_bytes: int,
    tile_size: int | None,
) -> Tiling:
    """Tiles that suit the regions and the memory, and where they can, hold whole chunks."""
    reach = _RIM[len(shape)] * (1 if method == "fast" else _SPRAWL)
    rims = [_rim(reach * side) for side in region_sides]
    pixels = min(_TILE_PIXELS[len(shape)], _TILE_BYTES // pixel_bytes)
    wishes = [tile_size] * len(shape) if tile_size else spread(pixels, shape, rims)
    edges = []
    for axis, (length, rim, wish) in enumerate(zip(shape, rims, wishes, strict=True)):
        least = _TILE_RIMS * rim
        side = _whole_chunks(max(wish, least), least, max(chunks[axis]) if chunks else 1)
        # What is too short for a tile joins the one before.
        edges.append([0, *range(side, length - least + 1, side), length])
    return Tiling(edges, rims)


def spread(volume: float, limits: Sequence[int], proportions: Sequence[float]) -> list[float]:
    """The sides of a box with this volume, as near to the proportions as the limits allow."""
    sides = [0.0] * len(limits)
    axes = sorted(range(len(limits)), key=lambda axis: limits[axis] / proportions[axis])
    for done, axis in enumerate(axes):
        unit = (volume / math.prod(proportions[a] for a in axes[done:])) ** (1 / len(axes[done:]))
        sides[axis] = min(limits[axis], max(1, unit * proportions[axis]))
        volume /= sides[axis]
    return sides


def _rim(depth: float) -> int:
    """Borders favour the lines between the cells of a method, whose sides are multiples of 2 or 3.
    This keeps the seam off them."""
    least = max(round(depth), _LEAST_RIM)
    return next(rim for rim in itertools.count(least) if rim % 2 and rim % 3)


def _whole_chunks(wish: float, least: int, chunk: int) -> int:
    """A side near the wish: some chunks, or a share of one."""
    if chunk <= 1.5 * wish:
        return chunk * max(round(wish / chunk), math.ceil(least / chunk))
    shares = range(max(least, math.ceil(wish / 1.5)), math.floor(wish * 1.5) + 1)
    fitting = [side for side in shares if chunk % side == 0]
    return min(fitting, key=lambda side: abs(side - wish), default=math.ceil(wish))


def overlap(box: Box, other: Box) -> Box:
    """Where they meet, from the corner of the first."""
    return tuple(
        slice(max(along.start - own.start, 0), min(along.stop, own.stop) - own.start)
        for own, along in zip(box, other, strict=True)
    )


def describe_box(box: Box) -> str:
    return f"[{', '.join(f'{along.start}:{along.stop}' for along in box)}]"
