"""The programs in examples/python. SUPERPIX_LIBRARY names the shared C library."""

import ctypes
import os

import ctypes_binding
import digit_graphs
import numpy as np
import pytest
from skimage import data

import superpix


@pytest.mark.skipif("SUPERPIX_LIBRARY" not in os.environ, reason="needs the shared C library")
def test_the_c_abi_gives_the_package_s_labels():
    library, photo = ctypes.CDLL(os.environ["SUPERPIX_LIBRARY"]), data.coffee()[:90, :120]
    labels = ctypes_binding.segment(library, photo.tobytes(), 120, 90, 40)
    assert labels == superpix.segment(photo, 40).ravel().tolist()
    with pytest.raises(ValueError, match="count must be at least 1"):
        ctypes_binding.segment(library, photo.tobytes(), 120, 90, 0)


def test_the_graphs_of_digits_tell_them_apart():
    digits = np.arange(200) % 10
    graphs = digit_graphs.to_graphs(digit_graphs.draw_digits(digits))
    for graph in graphs:
        assert graph.x.shape == (75, 1) and graph.pos.shape == (75, 2)
        assert graph.edge_index.dtype == np.int64
        assert graph.edge_attr.shape == (graph.edge_index.shape[1], 2)
        pairs = set(zip(*graph.edge_index.tolist(), strict=True))
        assert pairs == {(b, a) for a, b in pairs} and {a for a, _ in pairs} == set(range(75))

    # The nearest graph, by where its bright nodes lie, is of the same digit.
    grid = np.indices((7, 7)).reshape(2, -1).T * 4 + 1.5
    ink = np.array(
        [np.exp(-((grid[:, None] - g.pos) ** 2).sum(2) / 12) @ g.x[:, 0] for g in graphs]
    )
    ink /= np.linalg.norm(ink, axis=1, keepdims=True)
    nearest = (ink[100:] @ ink[:100].T).argmax(axis=1)
    assert np.mean(digits[nearest] == digits[100:]) > 0.9
