"""Clusters a point cloud into patches that stop at its creases, through its neighbour graph.

usage: point_cloud.py [PICTURE.png]
Needs SciPy, and Matplotlib for the picture.
"""

import sys

import numpy as np
from scipy.spatial import KDTree

import superpix
from superpix import Array

NEIGHBOURS = 12


def scan_of_a_box(count: int) -> tuple[Array, Array]:
    """Noisy points on three faces of a unit cube, and the face of each."""
    rng = np.random.default_rng(0)
    points, faces = rng.random((count, 3)), rng.integers(3, size=count)
    points[np.arange(count), faces] = 1
    return points + rng.normal(0, 0.001, points.shape), faces


def neighbour_graph(points: Array) -> superpix.graph.Graph:
    """Links each point to its nearest, and describes it by the plane that they lie in."""
    lengths, nearest = KDTree(points).query(points, NEIGHBOURS + 1)
    around = points[nearest] - points[nearest].mean(axis=1, keepdims=True)
    normals = np.linalg.eigh(around.transpose(0, 2, 1) @ around).eigenvectors[:, :, 0]
    return superpix.graph.Graph(
        offsets=np.arange(len(points) + 1) * NEIGHBOURS,
        neighbours=nearest[:, 1:].ravel(),
        # With these affinities, a step costs its length times the potential.
        weights=1 / np.maximum(lengths[:, 1:].ravel(), 1e-9) ** 2,
        # Unlike a normal, its outer product with itself has no sign.
        features=normals[:, :, None] * normals[:, None, :],
    )


def purity(labels: Array, faces: Array) -> float:
    """The share of points that lie on their cluster's commonest face."""
    overlaps = np.zeros((labels.max() + 1, faces.max() + 1))
    np.add.at(overlaps, (labels, faces), 1)
    return float(overlaps.max(axis=1).sum() / len(labels))


def draw(points: Array, labels: Array, path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4, 4))
    axes, (x, y, z) = figure.add_axes((0, 0, 1, 1), aspect="equal"), points.T
    colours = np.random.default_rng(0).random((labels.max() + 1, 3))
    axes.scatter(np.sqrt(3) * (y - x), 2 * z - x - y, s=6, c=colours[labels], linewidths=0)
    axes.set_axis_off()
    figure.savefig(path)


def main() -> None:
    points, faces = scan_of_a_box(30_000)
    labels = superpix.graph.cluster(neighbour_graph(points), 60).labels
    print(f"{labels.max() + 1} clusters; {purity(labels, faces):.1%} of points on the right face")
    if len(sys.argv) > 1:
        draw(points, labels, sys.argv[1])


if __name__ == "__main__":
    main()
