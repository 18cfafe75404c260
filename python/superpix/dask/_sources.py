"""The tasks that read an array, box by box.

Each pass over an array has tasks of its own. If two passes shared them, Dask would keep every chunk
in memory from the first pass to the second.
"""

import bisect
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from dask._task_spec import convert_legacy_graph
from dask.array import Array as DaskArray
from dask.core import flatten
from dask.task_spec import DataNode, GraphNode, List, Task, TaskRef
from dask.typing import Key

from .._arrays import Array
from ._tiling import Box, Chunks, Index, describe_box

Graph = dict[Any, Any]
Reader = Callable[[Box, TaskRef | None], Task]
"""Makes a task, to be nested in another, that gives a box with any channels last. It reads nothing
until the given task is done, or else Dask would read ahead without bound."""
_Result = TypeVar("_Result")


class ReadError(OSError):
    """A chunk could not be read. The message has its place and the cause, which is also chained."""

    __module__ = "superpix.dask"


class Source:
    """A Dask array, or anything with a shape and a type that slices as NumPy does."""

    def __init__(self, name: str, array: Any, channel_axis: int | None = None) -> None:
        self.name, self.array, self.channel_axis = name, array, channel_axis
        if np.isnan(array.shape).any():
            raise ValueError(f"{name} has chunks of unknown size; call its compute_chunk_sizes()")
        if np.dtype(array.dtype).kind not in "buif":
            raise ValueError(f"{name} must be an array of real numbers, but is of {array.dtype}")
        self.shape: Index = self._spatial(array.shape)
        self.channels: int = 1 if channel_axis is None else array.shape[channel_axis]
        self.is_masked = np.ma.isMaskedArray(getattr(array, "_meta", array))
        stored = _chunks_of(array)
        self.chunks: Chunks | None = None if stored is None else self._spatial(stored)
        self._edges = [
            [0, *itertools.accumulate(along)] for along in stored or zip(array.shape, strict=True)
        ]

    def _spatial(self, along: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(value for axis, value in enumerate(along) if axis != self.channel_axis)

    def reader(self, graph: Graph, name: str) -> Reader:
        """A new pass over the array, whose tasks go into the graph as they are asked for."""
        if not isinstance(self.array, DaskArray):
            graph[name] = DataNode(name, self.array)
            return lambda box, after: self._arranged(
                _slice, self.name, TaskRef(name), self._whole(box), self._edges, after
            )
        copy = _GraphCopy(self.array, self.name, graph, name)

        def join(box: Box, after: TaskRef | None) -> Task:
            pieces = list(_pieces(self._edges, self._whole(box)))
            chunks = (copy.chunk(at, chunk_box(self._edges, at), after) for at, *_ in pieces)
            return self._arranged(_join, List(*chunks), [boxes for _, *boxes in pieces])

        return join

    def _whole(self, box: Box) -> Box:
        axis = self.channel_axis
        return box if axis is None else (*box[:axis], slice(0, self.channels), *box[axis:])

    def _arranged(self, read: Callable[..., Array], *arguments: object) -> Task:
        task = Task(None, read, *arguments)
        axis = self.channel_axis
        return task if axis is None else Task(None, np.moveaxis, task, axis, -1)


class _GraphCopy:
    """The tasks of a Dask array under new keys."""

    def __init__(self, array: Any, subject: str, graph: Graph, name: str) -> None:
        self._array_name, self._subject, self._graph, self._name = array.name, subject, graph, name
        chunks = list(flatten(array.__dask_keys__()))
        self._given = dict(array.__dask_optimize__(array.__dask_graph__(), chunks))
        self._nodes = convert_legacy_graph(self._given)
        self._copies: dict[Key, Key] = {}
        if any(type(node).__module__.startswith("distributed") for node in self._nodes.values()):
            # A cluster knows the tasks of its own rechunking by their keys, and spills to disk.
            graph.update(array.__dask_graph__())
            self._copies = dict(zip(chunks, chunks, strict=True))

    def chunk(self, index: Index, box: Box, after: TaskRef | None) -> TaskRef:
        """Copies the tasks that no chunk has needed so far. Data and futures keep their keys."""
        pending: list[Key] = [chunk := (self._array_name, *index)]
        found = []
        while pending:
            if (key := pending.pop()) in self._copies:
                continue
            if isinstance(self._nodes.get(key), DataNode | None):
                self._copies[key] = key
                self._graph.update({key: self._given[key]} if key in self._given else {})
            else:
                self._copies[key] = (self._name, len(self._copies))
                found.append(key)
                pending.extend(self._nodes[key].dependencies)
        for key in found:
            needs, copy = list(self._nodes[key].dependencies), self._copies[key]
            values = List(*(TaskRef(self._copies[need]) for need in needs))
            guarded = _Guarded(self._subject, describe_box(box), self._nodes[key], needs)
            self._graph[copy] = Task(copy, guarded, values, after)
        return TaskRef(self._copies[chunk])


def _chunks_of(array: Any) -> Chunks | None:
    """Dask lists each chunk's length. Zarr and HDF5 state one for each axis."""
    stated = getattr(array, "chunks", None)
    if stated is None:
        return None
    return tuple(
        along
        if isinstance(along, tuple)
        else (along,) * (side // along) + (side % along,) * (side % along > 0)
        for along, side in zip(stated, array.shape, strict=True)
    )


def chunk_box(edges: list[list[int]], index: Index) -> Box:
    return tuple(slice(*cuts[at : at + 2]) for cuts, at in zip(edges, index, strict=True))


def _pieces(edges: list[list[int]], box: Box) -> Iterator[tuple[Index, Box, Box]]:
    """Each chunk that a box meets, and where they meet: in the chunk, and in the box."""
    axes = []
    for cuts, along in zip(edges, box, strict=True):
        axes.append(meetings := list[tuple[int, slice, slice]]())
        first = bisect.bisect_right(cuts, along.start) - 1
        for at in range(first, bisect.bisect_left(cuts, along.stop)):
            start, stop = max(cuts[at], along.start), min(cuts[at + 1], along.stop)
            if start < stop:
                in_chunk = slice(start - cuts[at], stop - cuts[at])
                meetings.append((at, in_chunk, slice(start - along.start, stop - along.start)))
    for piece in itertools.product(*axes):
        index, in_chunk, in_box = zip(*piece, strict=True)
        yield index, in_chunk, in_box


def _join(chunks: list[Array], boxes: list[list[Box]]) -> Array:
    if len(chunks) == 1:
        return np.asanyarray(chunks[0][boxes[0][0]])
    empty = np.ma.empty if any(map(np.ma.isMaskedArray, chunks)) else np.empty
    joined: Array = empty([along.stop for along in boxes[-1][1]], chunks[0].dtype)
    for chunk, (in_chunk, in_box) in zip(chunks, boxes, strict=True):
        joined[in_box] = chunk[in_chunk]
    return joined


def _slice(name: str, array: Any, box: Box, edges: list[list[int]], _after: object) -> Array:
    def read(box: Box) -> Array:
        values: Array = _reading(name, describe_box(box), lambda: np.asanyarray(array[box]))
        return values

    try:
        return read(box)
    except ReadError:
        # Narrows the place down to a chunk.
        for index, *_ in _pieces(edges, box):
            read(chunk_box(edges, index))
        raise


@dataclass(frozen=True)
class _Guarded:
    """A task of the caller's graph, which fails with its place."""

    name: str
    place: str
    node: GraphNode
    needs: list[Key]

    def __call__(self, values: list[object], _after: object) -> object:
        given: Mapping[Any, object] = dict(zip(self.needs, values, strict=True))
        return _reading(self.name, self.place, lambda: self.node(given))


def _reading(name: str, place: str, read: Callable[[], _Result]) -> _Result:
    try:
        return read()
    except ReadError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise ReadError(f"cannot read {name} at {place}: {cause}") from error
