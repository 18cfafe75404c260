"""Keeps Ctrl-C prompt on pictures so large that one pass over them outlasts a person's patience.

The library looks for signals between its passes. On such a picture the call therefore runs on a
thread of its own, while the main thread waits for it or for a signal. An interrupted call is told
to stop, and is left to wind down by itself; it writes only to arrays that nobody will see.
"""

import math
import threading
from collections.abc import Callable
from typing import TypeVar

from . import _native
from ._arrays import Array
from ._problem import Problem

Outputs = tuple[Array, Array | None, Array | None]
_Result = TypeVar("_Result")

# The pixels from which a pass may take over 50 ms. Those of `ergc` are the longest.
_LARGE_FOR_ERGC, _LARGE = 1 << 20, 1 << 24
_WAKE_SECONDS = 0.02
"""On Windows a signal does not end a wait."""


def segment(problem: Problem, with_distances: bool = False, with_merges: bool = False) -> Outputs:
    """The labels, and if asked for, the distances and the merges."""
    return run(problem, lambda given: _native.segment(given, with_distances, with_merges))


def run(problem: Problem, call: Callable[[Problem], _Result]) -> _Result:
    samples, sides, settings = problem
    if (
        samples.size < _LARGE_FOR_ERGC
        or math.prod(sides) < (_LARGE_FOR_ERGC if settings["method"] == "ergc" else _LARGE)
        or settings.get("progress") is not None
        or threading.current_thread() is not threading.main_thread()
    ):
        return call(problem)
    return _run_aside(problem, call)


def _run_aside(problem: Problem, call: Callable[[Problem], _Result]) -> _Result:
    stop = problem[2]["stop"] = _native.Stop()
    outcomes: list[_Result | BaseException] = []
    finished = threading.Event()

    def work() -> None:
        try:
            outcomes.append(call(problem))
        except BaseException as error:
            outcomes.append(error)
        finished.set()

    try:
        threading.Thread(target=work, name="superpix").start()
        while not finished.wait(_WAKE_SECONDS):
            pass
    finally:
        stop.set()
    if isinstance(outcome := outcomes.pop(), BaseException):
        raise outcome
    return outcome
