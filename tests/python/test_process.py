"""Signals, threads, fork and pickling. What could hang runs in a process of its own."""

import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest

import superpix

NOISE = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
PREAMBLE = """
import os, signal, threading, numpy as np, superpix
# A shell's background job starts with the signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
"""


def run(program):
    subprocess.run([sys.executable, "-c", PREAMBLE + program], check=True, timeout=120)


@pytest.mark.parametrize("threads", [1, 2, 64])
@pytest.mark.parametrize(
    "call", ["segment(large[:800], 400", "segment(large, 400", "segment_batch([large] * 3, 400"]
)
def test_ctrl_c_ends_a_call_that_would_take_minutes(call, threads):
    run(f"""
large = np.tile(noise, (4, 3, 1))
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    superpix.{call}, method="ergc", iterations=1000, threads={threads})
    raise SystemExit("not interrupted")
except KeyboardInterrupt:
    assert superpix.segment(noise, 9, threads={threads}).max() == 8
""")


def test_a_large_picture_gives_its_result_and_its_errors_as_any_other():
    large = np.tile(NOISE[..., 0], (3, 3))
    settings = {"method": "ergc", "add_seeds": False, "move_seeds": False}
    direct = superpix.segment(large, 90, progress=lambda _: True, **settings)
    assert np.array_equal(superpix.segment(large, 90, **settings), direct)
    with pytest.raises(superpix.Error, match="compactness=3"):
        superpix.segment(large, 90, compactness=3, **settings)


def test_a_callback_may_make_threaded_calls_and_wait_for_others():
    run("""
def call():
    assert superpix.segment(noise, 50, threads=2).max() == 49

def progress(_done):
    call()
    other = threading.Thread(target=call)
    other.start()
    other.join()

labels = superpix.segment(noise, 90, threads=2, progress=progress)
assert np.array_equal(labels, superpix.segment(noise, 90))
""")


def test_a_forked_process_has_threads_of_its_own():
    run("""
expected = superpix.segment(noise, 90, threads=2)
if not (child := os.fork()):
    os._exit(int(not np.array_equal(superpix.segment(noise, 90, threads=2), expected)))
assert os.waitpid(child, 0)[1] == 0
""")


def test_progress_comes_on_the_calling_thread():
    seen = set()
    superpix.segment(NOISE, 90, threads=4, progress=lambda _: seen.add(threading.get_ident()))
    assert seen == {threading.get_ident()}


def copied(thing):
    return pickle.loads(pickle.dumps(thing))


def test_pickling():
    video, tree = superpix.video.Video(40), superpix.hierarchy.hierarchy(NOISE, 40)
    video.segment_frame(NOISE)
    np.testing.assert_equal(copied(video).segment_frame(NOISE), video.segment_frame(NOISE))
    assert np.array_equal(copied(tree).cut(5), tree.cut(5))
    assert copied(superpix.segment) is superpix.segment
    assert copied(superpix.graph.Graph([0, 1, 1], [1])).neighbours.tolist() == [1]
    assert copied(superpix.analysis.statistics(tree.labels)).area.sum() == 300 * 400
    with pytest.raises(superpix.Error) as raised:
        superpix.segment(NOISE[:9, :9], 5, mask=np.eye(9))
    error = copied(raised.value)
    assert (str(error), error.status, error.amount) == (str(raised.value), 21, 9)


def test_an_output_too_large_for_memory_is_an_exception():
    with pytest.raises(MemoryError):
        superpix.analysis.paint(np.zeros((4096, 4096), np.int32), np.zeros((1, 1 << 24), np.uint8))
