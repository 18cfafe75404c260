"""The clustering of graphs."""

import numpy as np
import point_cloud
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from superpix.graph import Graph, cluster, from_seeds


def affinities(vertices: int) -> sparse.csr_array:
    """A ring with random chords, listed one way only."""
    rng, ring = np.random.default_rng(0), np.arange(vertices)
    ends = np.tile(ring, 2), np.append(np.roll(ring, 1), rng.permutation(ring))
    return sparse.csr_array((rng.uniform(0.1, 4, 2 * vertices), ends))


def test_the_infinity_norm_gives_shortest_paths() -> None:
    matrix = affinities(500)
    lengths = dijkstra(matrix.maximum(matrix.T).power(-0.5), indices=[7, 300]) + [[0], [1]]
    graph = Graph(matrix.indptr, matrix.indices, matrix.data)
    labels, distances = from_seeds(graph, [7, 300], [4, 2], [0, 1], norm=np.inf)
    assert np.allclose(distances, lengths.min(axis=0), rtol=1e-5)
    assert np.array_equal(labels, np.where(lengths[0] < lengths[1], 4, 2))


@pytest.mark.parametrize("norm", [1, 2, np.inf])
def test_clusters_are_connected(norm: float) -> None:
    matrix = affinities(500)
    labels = cluster(Graph(matrix.indptr, matrix.indices), 25, norm=norm).labels
    assert np.array_equal(np.unique(labels), np.arange(25))
    within = matrix.multiply(labels[:, None] == labels) > 0
    assert connected_components(within, directed=False)[0] == 25


def test_features_keep_a_cloud_s_patches_off_its_creases() -> None:
    points, faces = point_cloud.scan_of_a_box(10_000)
    graph = point_cloud.neighbour_graph(points)
    guided, blind = (cluster(graph, 30, step_cost=cost).labels for cost in (None, 1e6))
    assert point_cloud.purity(guided, faces) > 0.97 > point_cloud.purity(blind, faces)


def test_bad_graphs_are_explained() -> None:
    with pytest.raises(ValueError, match="3 pieces"):
        cluster(Graph([0, 0, 0, 0], []), 2)
    with pytest.raises(ValueError, match="valid neighbours"):
        cluster(Graph([0, 1, 1], [-1]), 2)
    with pytest.raises(ValueError, match="1, 2 or inf, but is 3"):
        cluster(Graph([0, 1, 1], [1]), 2, norm=3)
    with pytest.raises(ValueError, match="a weight for each"):
        Graph([0, 1, 1], [1], [1, 1])
    with pytest.raises(ValueError, match="one element more"):
        Graph([0, 1, 1], [1], features=[1, 2, 3])


def test_progress_can_cancel():
    path = Graph([0, 1, 2, 3, 3], [1, 2, 3])
    with pytest.raises(ValueError, match="cancelled"):
        cluster(path, 2, progress=lambda _done: False)
