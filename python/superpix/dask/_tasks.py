"""The work on one tile or one window. No task changes what it is given."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .. import _native
from .._arrays import Array
from .._chunks import survey
from .._errors import Error
from .._problem import describe
from .._segment import segment
from ._pieces import FIRST_CLUSTER, Census, face, find_pieces, take_census
from ._plan import Job, Outer, Plan
from ._runs import Runs
from ._tiling import Box, Index, Side, Window, describe_box, overlap
from ._valid import Layers, find_valid

Parts = dict[Index, Runs]
"""The labels of a window. Those under -1 stand for the labels of anchors."""
Rim = tuple[Box, Layers]


def survey_tile(
    job: Job, tile: Index, layers: Layers, colour_only: bool
) -> tuple[Array, Census | None]:
    valid = find_valid(job, layers, colour_only) if job.is_masked else None
    settings: dict[str, Any] = {"format": job.settings["format"], "channel_axis": -1}
    scale = survey(np.ma.getdata(layers["image"]), mask=valid, **settings)
    if valid is None:
        return scale, None
    return scale, take_census(valid, tile, job.tiling, job.min_island_area)


def segment_tile(plan: Plan, tile: Index, layers: Layers) -> dict[Side | None, Parts | Rim]:
    """Each rim, and under None, the labels."""
    job, share, window = plan.job, plan.shares[tile], Window(tile)
    valid = find_valid(job, layers, plan.colour_only) if job.is_masked else None
    layers = {name: layer for name, layer in layers.items() if name != "mask"}
    layers["image"] = np.ma.getdata(layers["image"])
    palette = np.arange(share.first, share.first + share.regions)
    if valid is not None and share.outer is not None:
        valid, others = _set_aside(valid, share.outer, job.min_island_area)
        palette = np.concatenate([palette, share.outer.labels])

    if share.regions == 0:
        labels = np.full(job.tiling.shape(window), -1, np.int32)
    else:
        # With a region for each piece, the mean may be under the least area.
        least_area = min(plan.least_area, max(share.area // (2 * share.regions), 1))
        with _placed(job, window):
            keywords = _keywords(plan, layers, mask=valid, min_area=least_area)
            labels = segment(layers["image"], share.regions, **keywords)
    if share.outer is not None:
        np.add(others, share.regions, out=labels, where=others >= 0)

    found: dict[Side | None, Parts | Rim] = {
        None: _pack(job, window, labels, np.append(palette, -1))
    }
    for side in job.tiling.sides(tile):
        box = job.tiling.rim(tile, side)
        inside = overlap(job.tiling.box(window), box)
        found[side] = box, {name: layer[inside].copy("K") for name, layer in layers.items()}
    return found


def _set_aside(valid: Array, outer: Outer, min_island_area: float) -> tuple[Array, Array]:
    """The pixels to segment, and for the others on a seam, their piece's place in `outer`."""
    pieces, areas = find_pieces(valid)
    is_kept = np.append(areas >= min_island_area, False)
    is_kept[outer.pieces] = outer.are_kept
    places = np.full(len(is_kept), -1, np.int32)
    places[outer.pieces] = np.where(outer.are_kept, -1, np.arange(len(outer.pieces)))
    return is_kept[pieces], places[pieces]


def heal(plan: Plan, window: Window, written: list[Parts], rims: list[Rim]) -> Parts:
    """Segments again the regions that touch the seam across the window's first axis, and lie wholly
    inside it. `rims` has those along that seam."""
    job, axis = plan.job, window.across[0]
    parts, boxes = _latest(written), job.tiling.parts(window)
    palette = np.unique(np.concatenate([[-1], *(parts[part].palette for part in boxes)]))
    labels = np.empty(job.tiling.shape(window), np.int32)
    for part, box in boxes.items():
        parts[part].painted(np.searchsorted(palette, parts[part].palette)).unpack(labels[box])

    is_chosen = np.zeros(len(palette), bool)
    for at in (job.tiling.rims[axis] - 1, job.tiling.rims[axis]):
        is_chosen[face(labels, axis, at)] = True
    # No region crosses the seams of the earlier axes yet.
    for other, along in list(enumerate(job.tiling.box(window)))[axis:]:
        for side, edge in ((0, along.start), (-1, along.stop)):
            if edge != job.tiling.edges[other][side]:
                is_chosen[face(labels, other, side)] = False
    is_chosen &= (palette >= 0) & (palette < plan.first_cluster)
    if is_chosen.sum() < 2:
        return {part: parts[part] for part in boxes}

    layers = _join_rims(job, window, rims)
    valid = labels != np.searchsorted(palette, -1) if job.is_masked else None
    sizes = {"region_size": job.region_size, "min_area": plan.least_area}
    keywords = _keywords(plan, layers, mask=valid, **sizes)
    with _placed(job, window):
        problem = describe(layers["image"], None, keywords.pop("method"), keywords)
        _native.resegment(problem, labels, np.flatnonzero(is_chosen).astype(np.int32))
    return _pack(job, window, labels, palette)


def _join_rims(job: Job, window: Window, rims: list[Rim]) -> Layers:
    joined, shape, whole = {}, job.tiling.shape(window), job.tiling.box(window)
    for name, first in rims[0][1].items():
        is_masked = any(np.ma.isMaskedArray(layers[name]) for _, layers in rims)
        like = np.ma.asarray(first) if is_masked else first
        joined[name] = np.empty_like(like, shape=shape + first.shape[len(shape) :])
        for box, layers in rims:
            joined[name][overlap(whole, box)] = layers[name][overlap(box, whole)]
    return joined


def read_anchors(plan: Plan, tile: Index, written: list[Parts]) -> dict[int, int]:
    """The final label for each fate whose anchor lies in this tile."""
    found: dict[int, int] = {}
    if tile in plan.anchors:
        parts, anchors = _latest(written), plan.anchors[tile]
        for part, box in plan.job.tiling.parts(Window(tile)).items():
            start, stop = np.array([(along.start, along.stop) for along in box]).T
            inside = anchors[((anchors[:, 1:] >= start) & (anchors[:, 1:] < stop)).all(axis=1)]
            if len(inside):
                labels = parts[part].unpack(np.empty(stop - start, np.int64))
                fates, at = FIRST_CLUSTER - inside[:, 0], tuple((inside[:, 1:] - start).T)
                found.update(zip(fates.tolist(), labels[at].tolist(), strict=True))
    return found


def assemble(plan: Plan, tile: Index, written: list[Parts], anchors: list[dict[int, int]]) -> Array:
    """The final labels of a tile."""
    tiling, parts, anchored = plan.job.tiling, _latest(written), _latest(anchors)
    labels = np.empty(tiling.shape(Window(tile)), plan.job.dtype)
    for part, box in tiling.parts(Window(tile)).items():
        palette = parts[part].palette.copy()
        waiting = palette <= FIRST_CLUSTER
        palette[waiting] = [anchored[fate] for fate in palette[waiting].tolist()]
        parts[part].painted(palette).unpack(labels[box])
    return labels


def _latest(written: Iterable[dict[Any, Any]]) -> dict[Any, Any]:
    return {key: value for entries in written for key, value in entries.items()}


def _pack(job: Job, window: Window, labels: Array, palette: Array) -> Parts:
    packed = {part: Runs.pack(labels[box]) for part, box in job.tiling.parts(window).items()}
    return {part: runs.painted(palette[runs.palette]) for part, runs in packed.items()}


def _keywords(plan: Plan, layers: Layers, **more: object) -> dict[str, Any]:
    maps = {name: layer for name, layer in layers.items() if name != "image"}
    return plan.job.settings | maps | {"channel_axis": -1, "scale": plan.scale} | more


@contextmanager
def _placed(job: Job, window: Window) -> Iterator[None]:
    """Adds the place to the library's refusals."""
    try:
        yield
    except Error as error:
        place = describe_box(job.tiling.box(window))
        raise Error(f"{error}; at {place}", error.status, error.amount) from None
