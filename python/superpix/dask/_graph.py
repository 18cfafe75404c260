"""The task graph of a segmentation.

    read, survey --merge--> plan --> read, segment --> heal the seams --> assemble

The first pass reads every tile, and leaves one small plan. In the second, each tile is segmented
alone, and the windows across the seams follow, one set of axes after another. A task there needs
only the tiles around it, and its result is fixed by its inputs, so no order changes a label.
"""

import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from dask.task_spec import List, Task, TaskRef
from dask.typing import Key

from .._arrays import Array
from .._chunks import merge_scales
from . import _tasks, _valid
from ._pieces import Census
from ._plan import Job, make_plan
from ._sources import Graph, Source
from ._tiling import Index, Window

_MERGED_AT_ONCE = 8
_WEIGHTLESS_STEPS = 24
"""After so many, the paths through the weights outnumber those through the tiles."""
Surveyed = tuple[Array, list[Census | None]]


class Builder:
    def __init__(self, job: Job, sources: dict[str, Source], token: str) -> None:
        self.graph: Graph = {}
        self._job, self._sources, self._token = job, sources, token
        self._tiling = job.tiling

    def name(self, step: str) -> str:
        return f"superpix-{step}-{self._token}"

    def _add(self, step: str, index: Index, call: Callable[..., Any], *arguments: Any) -> TaskRef:
        key: Key = (self.name(step), *index)
        self.graph[key] = Task(key, call, *arguments)
        return TaskRef(key)

    def _reader(self, step: str, names: list[str], after: TaskRef) -> Callable[[Index], Any]:
        """A new pass over some of the layers."""
        readers = {
            name: self._sources[name].reader(self.graph, self.name(f"{step}-{name}"))
            for name in names
            if name in self._sources
        }
        has_channels = self._sources["image"].channel_axis is not None

        def read(tile: Index) -> Any:
            box = self._tiling.box(Window(tile))
            layers: dict[str, Any] = {name: reader(box, after) for name, reader in readers.items()}
            if not has_channels:
                layers["image"] = Task(None, np.expand_dims, layers["image"], -1)
            return Task(None, dict, **layers)

        return read

    def plan(self, scale: Array | None) -> TaskRef:
        """The first pass. With a `scale` or a single tile, only a mask needs it."""
        # Dask orders a graph in a time that grows with its roots times its leaves. So the job is a
        # task, and every read waits for some task.
        job, tiles = self._add("job", (0,), _first, self._job), self._tiling.tiles()
        needs_scale = scale is None and len(tiles) > 1
        if not needs_scale and not self._job.is_masked:
            return self._add("plan", (0,), make_plan, job, scale, False, None)

        colour_only = self._colour_only(job)
        read = self._reader("look", ["image", "mask"], colour_only)
        level = [
            self._add("survey", tile, _survey, job, tile, read(tile), colour_only) for tile in tiles
        ]
        for depth in itertools.count():
            if len(level) == 1:
                break
            level = [
                self._add("merge", (depth, at), _merge, List(*level[at : at + _MERGED_AT_ONCE]))
                for at in range(0, len(level), _MERGED_AT_ONCE)
            ]
        shared = Task(None, operator.getitem, level[0], 0) if needs_scale else scale
        censuses = Task(None, operator.getitem, level[0], 1) if self._job.is_masked else None
        return self._add("plan", (0,), make_plan, job, shared, colour_only, censuses)

    def _colour_only(self, job: TaskRef) -> TaskRef:
        """A fourth channel that is constant is an alpha, which `nodata` does not concern."""
        if self._job.nodata is None or not self._job.settings["format"].endswith("_extra"):
            return self._add("alpha", (0,), _first, False)
        read = self._reader("peek", ["image", "mask"], job)
        tiles = self._tiling.tiles()
        values = [self._add("fourth", tile, _valid.fourth_values, read(tile)) for tile in tiles]
        return self._add("alpha", (0,), _valid.are_constant, List(*values))

    def labels(self, plan: TaskRef) -> str:
        """The second pass. Returns the name of the array of tiles."""
        tiling, read = self._tiling, self._reader("read", list(self._sources), plan)
        # For each part, the task that has labelled it last, and that task's turn.
        writers: dict[Index, tuple[int, Key]] = {}
        rims = {}

        def written(window: Window) -> List:
            latest = sorted({writers[part] for part in tiling.parts(window)})
            return List(*(TaskRef(key) for _, key in latest))

        for tile in tiling.tiles():
            found = self._add("segment", tile, _tasks.segment_tile, plan, tile, read(tile))
            parts = self._add("parts", tile, operator.getitem, found, None)
            writers.update(dict.fromkeys(tiling.parts(Window(tile)), (0, parts.key)))
            for axis, side in tiling.sides(tile):
                index = (*tile, axis, -side)
                rims[index] = self._add("rim", index, operator.getitem, found, (axis, side))

        for turn, window in enumerate(tiling.seams(), 1):
            axis, parts_of = window.across[0], tiling.parts(window)
            beside = sorted({tuple(at // 3 for at in part) for part in parts_of})
            layers = List(*(rims[*it, axis, int(it[axis] < window.tile[axis])] for it in beside))
            index = (*window.tile, sum(1 << axis for axis in window.across))
            healed = self._add("heal", index, _tasks.heal, plan, window, written(window), layers)
            writers.update(dict.fromkeys(parts_of, (turn, healed.key)))

        anchors = {
            tile: self._add("anchors", tile, _tasks.read_anchors, plan, tile, written(Window(tile)))
            for tile in tiling.tiles()
            if self._job.is_masked
        }
        weights = self._weights(plan)
        for tile in tiling.tiles():
            near = List(*(anchors[other] for other in tiling.around(tile) if anchors))
            labels = Task(None, _tasks.assemble, plan, tile, written(Window(tile)), near)
            self._add("labels", tile, _first, labels, weights[tile[0]])
        return self.name("labels")

    def _weights(self, plan: TaskRef) -> list[TaskRef]:
        """An empty task for each plane of tiles, which only steers the order.

        Dask turns first to the results that the most paths lead to. Those would be the inner tiles,
        and all their surface would wait in memory. So many more paths lead through these tasks,
        and more with each plane, that it sweeps through the planes instead.
        """
        chain = [plan]
        for step in range(_WEIGHTLESS_STEPS + self._tiling.grid[0]):
            chain.append(self._add("weight", (step,), _first, None, *chain[-3:]))
        return chain[-self._tiling.grid[0] :]


def _first(value: Any, *_: object) -> Any:
    return value


def _survey(job: Job, tile: Index, layers: _valid.Layers, colour_only: bool) -> Surveyed:
    scale, census = _tasks.survey_tile(job, tile, layers, colour_only)
    return scale, [census]


def _merge(surveys: list[Surveyed]) -> Surveyed:
    scales, censuses = zip(*surveys, strict=True)
    return merge_scales(*scales), list(itertools.chain(*censuses))
