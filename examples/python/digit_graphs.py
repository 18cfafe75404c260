"""Turns pictures of digits into graphs, as a graph neural network takes them.

usage: digit_graphs.py [PICTURE.png]
Needs Pillow, which draws the digits, and Matplotlib for the picture. MNIST's array fits as it is.
"""

import sys
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import superpix
from superpix import Array, analysis

SIDE, NODES = 28, 75


class DigitGraph(NamedTuple):
    """The arguments of PyTorch Geometric's `Data`, each ready for `torch.from_numpy`."""

    x: Array
    """The mean brightness of each region, from 0 to 1."""
    pos: Array
    """Its centre, as (y, x)."""
    edge_index: Array
    edge_attr: Array
    """The length and the contrast of each border."""


def draw_digits(digits: Array) -> Array:
    """White on black, each turned a little: an array of (N, 28, 28) bytes."""
    font, rng, pictures = ImageFont.load_default(26), np.random.default_rng(0), []
    for digit in digits:
        picture = Image.new("L", (SIDE, SIDE))
        ImageDraw.Draw(picture).text((14, 14), str(digit), 255, font, "mm", stroke_width=0.5)
        pictures.append(picture.rotate(rng.uniform(-20, 20), Image.Resampling.BILINEAR))
    return np.array(pictures)


def to_graphs(pictures: Array) -> list[DigitGraph]:
    graphs = []
    batch = superpix.segment_batch(pictures, NODES, threads=2)
    for picture, labels in zip(pictures, batch, strict=True):
        regions, borders = analysis.statistics(labels, picture), analysis.adjacency(labels, picture)
        graph = DigitGraph(
            x=(regions.means[:, None] / 255).astype(np.float32),
            pos=regions.centroid.astype(np.float32),
            edge_index=borders.edge_index,
            edge_attr=np.column_stack([borders.lengths, borders.contrasts / 255]).astype(
                np.float32
            ),
        )
        graphs.append(graph)
    return graphs


def draw(pictures: Array, graphs: list[DigitGraph], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(1.6 * len(graphs), 1.6))
    for index, (picture, graph) in enumerate(zip(pictures, graphs, strict=True)):
        axes = figure.add_axes((index / len(graphs), 0, 1 / len(graphs), 1))
        axes.imshow(picture, cmap="gray", vmax=500)
        y, x = graph.pos.T
        axes.plot(x[graph.edge_index], y[graph.edge_index], color="steelblue", linewidth=0.5)
        axes.scatter(x, y, s=8, c=graph.x, cmap="cividis", zorder=2)
        axes.set_axis_off()
    figure.savefig(path)


def main() -> None:
    pictures = draw_digits(np.arange(1000) % 10)
    graphs = to_graphs(pictures)
    edges = np.mean([graph.edge_index.shape[1] for graph in graphs])
    print(f"{len(graphs)} graphs of {NODES} nodes and about {edges:.0f} directed edges")
    if len(sys.argv) > 1:
        draw(pictures[2:7], graphs[2:7], sys.argv[1])


if __name__ == "__main__":
    main()
