"""The pieces of a mask, which seams cut apart.

A tile alone would give every piece a region, however small. So each tile reports the pieces on its
faces, and one task joins them across the seams. That finds the whole islands, and the scraps:
pieces that are too small for a region. Scraps that touch form a cluster. One that is still too
small takes the label of a pixel beside it, its anchor, and any other becomes a region by itself.
"""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from .. import analysis
from .._arrays import Array, Labels
from ._runs import Runs
from ._tiling import Index, Side, Tiling, Window

KEPT, DROPPED = 0, -1
"""The fates of a piece. That of a scrap is `FIRST_CLUSTER` less the number of its cluster."""
FIRST_CLUSTER = -2


class Census(NamedTuple):
    """The pieces of one tile."""

    outer: Array
    """The numbers of those on a seam, in order."""
    areas: Array
    """Theirs."""
    faces: dict[Side, Runs]
    """For each side on a seam: each pixel's place in `outer`, or -1."""
    inner_area: int
    inner_count: int
    """Of the others, without the small islands."""


def find_pieces(valid: Array) -> tuple[Labels, Array]:
    """The number of each pixel's piece, or -1, and the area of each piece."""
    pieces = analysis.repair(np.subtract(valid, 1, dtype=np.int32))
    return pieces, analysis.statistics(pieces).area


def take_census(valid: Array, tile: Index, tiling: Tiling, min_island_area: float) -> Census:
    if valid.all() or not valid.any():
        pieces = np.broadcast_to(np.int32(valid.flat[0]) - 1, valid.shape)
        areas = np.full(int(valid.flat[0]), valid.size)
    else:
        pieces, areas = find_pieces(valid)
    faces = {
        side: Runs.pack(np.ascontiguousarray(face(pieces, *side))) for side in tiling.sides(tile)
    }
    outer = np.unique(np.concatenate([[-1], *(runs.palette for runs in faces.values())]))
    for key, runs in faces.items():
        faces[key] = runs.painted(np.searchsorted(outer, runs.palette) - 1)
    inner = np.delete(areas, outer[1:])
    inner = inner[inner >= min_island_area]
    return Census(outer[1:], areas[outer[1:]], faces, int(inner.sum()), len(inner))


def face(array: Array, axis: int, at: int) -> Array:
    return array[(slice(None),) * axis + (at,)]


class Fates(NamedTuple):
    """What becomes of the pieces on the seams."""

    of_tiles: list[Array]
    """For each tile, the fate of each of its outer pieces."""
    anchored: Array
    """Whether each cluster has an anchor."""
    anchors: dict[Index, Array]
    """For a tile, rows of a cluster and its anchor's position in that tile."""


def decide_fates(
    censuses: list[Census], tiling: Tiling, least_area: int, min_island_area: float
) -> Fates:
    counts = [len(census.outer) for census in censuses]
    firsts = np.cumsum([0, *counts])
    areas = np.concatenate([census.areas for census in censuses])
    tiles = np.repeat(tiling.tiles(), counts, axis=0)
    pairs, positions = _contacts(censuses, firsts, tiling)

    islands = _components(len(areas), pairs)
    is_dropped = np.bincount(islands, areas)[islands] < min_island_area
    is_scrap = (areas < least_area) & ~is_dropped
    roots = _components(len(areas), pairs[is_scrap[pairs].all(axis=1)])[is_scrap]
    fates = np.where(is_dropped, DROPPED, KEPT)
    clusters = np.unique(roots, return_inverse=True)[1]
    fates[is_scrap] = FIRST_CLUSTER - clusters
    is_small = np.bincount(clusters, areas[is_scrap]) < least_area

    # A tile learns the labels of anchors only from the tiles around it.
    lowest = np.full((len(is_small), tiles.shape[1]), max(tiling.grid))
    highest = np.zeros_like(lowest)
    np.minimum.at(lowest, clusters, tiles[is_scrap])
    np.maximum.at(highest, clusters, tiles[is_scrap])
    offers = np.flatnonzero(is_scrap[pairs[:, 0]] & ~is_scrap[pairs[:, 1]])
    takers, givers = FIRST_CLUSTER - fates[pairs[offers, 0]], tiles[pairs[offers, 1]]
    is_near = ((highest[takers] - givers <= 1) & (givers - lowest[takers] <= 1)).all(axis=1)
    usable = np.flatnonzero(is_near & is_small[takers])
    anchors, anchored = defaultdict(list), np.zeros(len(is_small), bool)
    for offer in usable[np.unique(takers[usable], return_index=True)[1]]:
        anchors[tuple(givers[offer].tolist())].append([takers[offer], *positions[offers[offer]]])
        anchored[takers[offer]] = True
    rows = {tile: np.array(found) for tile, found in anchors.items()}
    return Fates(np.split(fates, firsts[1:-1]), anchored, rows)


def _contacts(censuses: list[Census], firsts: Array, tiling: Tiling) -> tuple[Array, Array]:
    """Each two pieces that touch, in both orders, and a pixel of the second where they do."""
    axes = len(tiling.grid)
    pairs, positions = [np.empty((0, 2), np.int64)], [np.empty((0, axes), np.int64)]
    for after, tile in enumerate(tiling.tiles()):
        for axis in np.flatnonzero(tile).tolist():
            before = after - math.prod(tiling.grid[axis + 1 :])
            shape = np.delete(tiling.shape(Window(tile)), axis)
            near = censuses[before].faces[axis, -1].unpack(np.empty(shape, np.int64)).ravel()
            far = censuses[after].faces[axis, 0].unpack(np.empty(shape, np.int64)).ravel()
            codes = np.where((near >= 0) & (far >= 0), near << 32 | far, -1)
            starts = np.flatnonzero((np.diff(codes, prepend=-1) != 0) & (codes >= 0))
            pixels = starts[np.unique(codes[starts], return_index=True)[1]]
            touching = np.stack([near[pixels] + firsts[before], far[pixels] + firsts[after]], 1)
            on_face = np.stack(np.unravel_index(pixels, shape), 1)
            last = tiling.edges[axis][tile[axis]] - tiling.edges[axis][tile[axis] - 1] - 1
            pairs += [touching, touching[:, ::-1]]
            positions += [np.insert(on_face, axis, at, axis=1) for at in (0, last)]
    return np.concatenate(pairs), np.concatenate(positions)


def _components(count: int, pairs: Array) -> Array:
    """For each of so many nodes, the least one that the pairs connect it with."""
    roots = np.arange(count)
    while len(pairs := pairs[roots[pairs[:, 0]] != roots[pairs[:, 1]]]):
        np.minimum.at(roots, roots[pairs[:, 0]], roots[pairs[:, 1]])
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return roots
