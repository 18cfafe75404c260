"""Fits the weights of the object merge on BSDS500 train, and prints them as Rust.

    python tools/fit_objects.py BSDS500_FOLDER

A logistic regression learns whether people keep two neighbouring regions apart. Its examples are
the pairs that its own merge meets, so it merges and learns in turn. The terms are those of
`src/regions/objects.rs`. It needs the `superpix` package and `benches/requirements.txt`.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.io import loadmat
from scipy.special import expit

import superpix

Array = NDArray[Any]

COUNT = 400
EVIDENCE_FLOOR, COLOUR_FLOOR = 2.0, 4.0
FIRST_GUESS = np.array([0.0, 1.0, 0.5, 0.3, 0.0, -0.2, 0.0, 0.0, 0.0])
TURNS = 2
LEAN = 0.5
"""People keep fewer regions than even odds would. The odds are lowered by so many octaves, which
puts the best covering on the training photos at a height of a half."""
ROUND_SHARE = 8
"""A round merges one region in so many."""


class Graph(NamedTuple):
    """A photo's superpixels, and the borders between them."""

    sums: Array
    """For each region: its area, and that times its clutter, its squared colour and its colour."""
    votes: Array
    """For each region, person and segment: the area that they share."""
    pairs: Array
    borders: Array
    """For each pair: the length, and the sum of the evidence."""


def sum_by(keys: Array, rows: Array, count: int) -> Array:
    return np.stack([np.bincount(keys, column, count) for column in rows.T], axis=1)


def sum_borders(pairs: Array, borders: Array) -> tuple[Array, Array]:
    apart = pairs[:, 0] != pairs[:, 1]
    keys, index = np.unique(np.sort(pairs[apart]) @ [COUNT, 1], return_inverse=True)
    return np.column_stack(np.divmod(keys, COUNT)), sum_by(index, borders[apart], len(keys))


def features(image: Array) -> Array:
    """Lightness and companded chroma, in the library's levels."""
    lab = cv2.cvtColor(image.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    return np.dstack([2 * lab[..., 0], 4 * lab[..., 1:] / (1 + abs(lab[..., 1:]) / 45)]).round()


def read_graph(photo: Path, truth: Path, method: str) -> Graph:
    image = np.array(Image.open(photo).convert("RGB"))
    labels, colours = superpix.segment(image, COUNT, method=method), features(image)
    edges = 255 * superpix.edge_map(image, pairs=True) if method == "accurate" else None
    ends, evidence = [], []
    for axis, (dy, dx) in enumerate([(0, 1), (1, 0)]):
        y, x = np.nonzero(np.diff(labels, axis=1 - axis))
        ends.append(np.column_stack([labels[y, x], labels[y + dy, x + dx]]))
        contrast = abs(colours[y, x] - colours[y + dy, x + dx]).sum(axis=1)
        evidence.append(contrast if edges is None else edges[y, x, axis])
    along = np.concatenate(evidence)
    pairs, borders = sum_borders(np.concatenate(ends), np.column_stack([along * 0 + 1, along]))

    around = sum_by(pairs.T.ravel(), np.tile(borders, (2, 1)), COUNT)
    areas = np.bincount(labels.ravel()).astype(float)
    means = sum_by(labels.ravel(), colours.reshape(-1, 3), COUNT) / areas[:, None]
    values = [np.ones(COUNT), around[:, 1] / around[:, 0], np.square(means).sum(axis=1), means]
    people = [person["Segmentation"][0, 0] for person in loadmat(truth)["groundTruth"][0]]
    segments = max(int(person.max()) for person in people) + 1
    votes = [np.bincount((labels * segments + p).ravel(), None, COUNT * segments) for p in people]
    table = np.reshape(votes, (-1, COUNT, segments)).swapaxes(0, 1).astype(np.float32)
    return Graph(np.column_stack(values) * areas[:, None], table, pairs, borders)


def terms(graph: Graph) -> Array:
    """A row for each pair, in the order of the weights."""
    sums = graph.sums[graph.pairs]
    areas, means = sums[..., 0], sums[..., 3:] / sums[..., :1]
    small, large = np.sort(areas).T
    calm, busy = np.sort(sums[..., 1] / areas).T
    scatter = (sums[..., 2] - areas * np.square(means).sum(axis=2)).sum(axis=1).clip(0)
    (length, evidence), whole = graph.borders.T, graph.sums[:, 0].sum()
    columns = [
        np.full(len(small), 2.0),
        evidence / length + EVIDENCE_FLOOR,
        np.linalg.norm(means[:, 0] - means[:, 1], axis=1) + COLOUR_FLOOR,
        small / whole,
        large / whole,
        length / np.sqrt(small),
        calm + EVIDENCE_FLOOR,
        busy + EVIDENCE_FLOOR,
        scatter / (small + large) + COLOUR_FLOOR**2,
    ]
    return np.asarray(np.log2(np.column_stack(columns)))


def merge_round(graph: Graph, costs: Array) -> Graph:
    """Merges those of the cheapest pairs that share no region."""
    count = len(graph.sums)
    sums, votes, parents = graph.sums.copy(), graph.votes.copy(), np.arange(count)
    busy: set[int] = set()
    for kept, gone in graph.pairs[np.argsort(costs)[: -(-count // ROUND_SHARE)]].tolist():
        if busy.isdisjoint((kept, gone)):
            parents[gone] = kept
            sums[kept] += sums[gone]
            votes[kept] += votes[gone]
            busy.update((kept, gone))
    left, numbers = np.unique(parents, return_inverse=True)
    return Graph(sums[left], votes[left], *sum_borders(numbers[graph.pairs], graph.borders))


def examples(graph: Graph, weights: Array) -> Array:
    """For the cheaper pairs of each round: the terms, the share of people who keep the two apart,
    and the area at stake."""
    rows = []
    while len(graph.pairs):
        columns = terms(graph)
        costs = columns @ weights
        cheap = np.argsort(costs)[: len(graph.sums) // 2 + 1]
        pairs = graph.pairs[cheap]
        segments = graph.votes.argmax(axis=2)[pairs]
        apart = (segments[:, 0] != segments[:, 1]).mean(axis=1)
        rows.append(np.column_stack([columns[cheap], apart, graph.sums[pairs, 0].min(axis=1)]))
        graph = merge_round(graph, costs)
    return np.concatenate(rows)


def regress(rows: Array) -> Array:
    """By Newton's method. The weights give the logarithm of the odds, to base 2."""
    columns, apart, stakes = rows[:, :-2] * np.log(2), rows[:, -2], rows[:, -1]
    weights = np.zeros(columns.shape[1])
    for _ in range(7):
        chances = expit(columns @ weights)
        curvature = (columns.T * (stakes * chances * (1 - chances))) @ columns
        weights += np.linalg.solve(curvature, columns.T @ (stakes * (apart - chances)))
    return weights


def fit(graphs: list[Graph]) -> Array:
    weights, rows = FIRST_GUESS, []
    for _ in range(TURNS):
        rows += [examples(graph, weights) for graph in graphs]
        weights = regress(np.concatenate(rows))
    weights[0] -= LEAN
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description="Fits the weights of the object merge.")
    parser.add_argument("folder", type=Path, help="BSDS500, with images/ and groundTruth/")
    folder = parser.parse_args().folder
    photos = sorted(folder.glob("images/train/*.jpg"))
    for name, method in (("GUIDED", "accurate"), ("PLAIN", "fast")):
        truths = [folder / "groundTruth" / "train" / f"{photo.stem}.mat" for photo in photos]
        weights = fit([read_graph(*paths, method) for paths in zip(photos, truths, strict=True)])
        print(f"const {name}: Weights = {weights.round(3).tolist()};")


if __name__ == "__main__":
    main()
