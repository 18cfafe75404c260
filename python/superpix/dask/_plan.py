"""What the first pass settles, so that no tile of the second waits for a distant one: the scale,
and the labels that each tile gets."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._arrays import Array
from ._pieces import FIRST_CLUSTER, KEPT, Census, decide_fates
from ._tiling import Index, Tiling, Window


@dataclass(frozen=True)
class Job:
    """What the caller asks."""

    tiling: Tiling
    settings: dict[str, Any]
    """The keywords that each call on a tile or a window gets as they are."""
    region_size: float
    mean_area: float
    min_area: int | None
    min_island_area: float
    nodata: float | None
    is_masked: bool
    dtype: np.dtype[Any]

    def least_area(self, mean_area: float) -> int:
        """As in one call, for regions of this mean area."""
        default = max(math.ceil(mean_area / 10), 3 if mean_area >= 8 else 1)
        return default if self.min_area is None else self.min_area


class Outer(NamedTuple):
    """The pieces of the mask on a tile's seams."""

    pieces: Array
    are_kept: Array
    labels: Array
    """For those that are not kept: -1, the label of their cluster, or their fate if it has an
    anchor."""


class Share(NamedTuple):
    """Of one tile."""

    first: int
    regions: int
    area: int
    """The pixels of those regions."""
    outer: Outer | None = None
    """Unless all its valid pixels take part."""


class Plan(NamedTuple):
    job: Job
    scale: Array | None
    colour_only: bool
    """Whether a fourth channel is constant, and so is not compared with `nodata`."""
    least_area: int
    shares: dict[Index, Share]
    first_cluster: int
    """The labels from here on are those of clusters, which no window redraws."""
    anchors: dict[Index, Array]


def make_plan(
    job: Job, scale: Array | None, colour_only: bool, censuses: list[Census] | None
) -> Plan:
    tiles = job.tiling.tiles()
    if censuses is None:
        areas = np.array([math.prod(job.tiling.shape(Window(tile))) for tile in tiles])
        shares = _share_out(job, areas, np.ones_like(areas))
        total = first_cluster = sum(share.regions for share in shares)
        anchors = {}
    else:
        # Rounding the count may raise the mean area by half.
        fates = decide_fates(
            censuses, job.tiling, job.least_area(1.5 * job.mean_area), job.min_island_area
        )
        outcomes = list(zip(censuses, fates.of_tiles, strict=True))
        areas = np.array([it.inner_area + it.areas[fate == KEPT].sum() for it, fate in outcomes])
        pieces = np.array([it.inner_count + (fate == KEPT).sum() for it, fate in outcomes])
        shares = _share_out(job, areas, pieces)
        first_cluster, anchors = sum(share.regions for share in shares), fates.anchors
        total = first_cluster + int((~fates.anchored).sum())
        labels = first_cluster - 1 + np.cumsum(~fates.anchored)
        labels[fates.anchored] = FIRST_CLUSTER - np.flatnonzero(fates.anchored)
        for number, (census, fate) in enumerate(outcomes):
            if job.min_island_area > 1 or (fate != KEPT).any():
                is_scrap = fate <= FIRST_CLUSTER
                special = fate.copy()
                special[is_scrap] = labels[FIRST_CLUSTER - fate[is_scrap]]
                outer = Outer(census.outer, fate == KEPT, special)
                shares[number] = shares[number]._replace(outer=outer)
                areas[number] += census.areas[is_scrap].sum()
    if total - 1 > np.iinfo(job.dtype).max:
        raise ValueError(
            f"the mask has so many pieces that {total} labels are needed; pass dtype=numpy.int64"
            " or a min_island_area"
        )
    least_area = job.least_area(int(areas.sum()) / max(total, 1))
    by_tile = dict(zip(tiles, shares, strict=True))
    return Plan(job, scale, colour_only, least_area, by_tile, first_cluster, anchors)


def _share_out(job: Job, areas: Array, pieces: Array) -> list[Share]:
    """Rounds the running sum, so that the counts add up to that of one call."""
    counts = np.diff(np.floor(np.cumsum(areas) / job.mean_area + 0.5), prepend=0).astype(np.int64)
    least_area = job.least_area(job.mean_area)
    room = areas // (2 * least_area) if least_area > 1 else areas
    counts = np.maximum(np.minimum(counts, room), pieces)
    columns = (np.cumsum(counts) - counts, counts, areas)
    return [Share(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
