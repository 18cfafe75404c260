"""Accuracy at the default settings on scenes that are not snapshots, beside a tuned SLIC.

The folder has a folder for each kind of scene. A scene is an .npz file with `image`, `truth`
(-1 where it is unlabelled) and `count`. It may also have `depth`, or `volume` if it is one.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from common import Array, table

import superpix
from superpix import metrics

Scene = dict[str, Array]
METHODS = ("fast", "accurate")
SLIC_COMPACTNESS = (0.03, 0.1, 0.3)


def load_scenes(folder: Path) -> dict[str, list[Scene]]:
    kinds = sorted(path for path in folder.iterdir() if path.is_dir())
    return {kind.name: [dict(np.load(f)) for f in sorted(kind.glob("*.npz"))] for kind in kinds}


def channel_axis(scene: Scene) -> int | None:
    return -1 if scene["image"].ndim > scene["truth"].ndim else None


def segment(scene: Scene, method: str) -> Array:
    settings: dict[str, Any] = {
        "channel_axis": channel_axis(scene),
        "depth_map": scene.get("depth"),
    }
    return superpix.segment(scene["image"], int(scene["count"]), method=method, **settings)


def accuracy(labels: Array, scene: Scene) -> float:
    """ASA over the labelled pixels."""
    return metrics.agreement(np.where(scene["truth"] < 0, -1, labels), scene["truth"]).accuracy


def slic(scene: Scene, compactness: float) -> Array:
    from skimage.segmentation import slic as peer

    axis = channel_axis(scene)
    # It compares three channels in CIELAB, and scales anything else to a range of 1.
    channels = 1 if axis is None else scene["image"].shape[-1]
    weight = compactness * (100 if channels == 3 else channels**0.5)
    labels: Array = peer(scene["image"], int(scene["count"]), weight, channel_axis=axis)
    return labels - 1


def row(kind: str, scenes: list[Scene]) -> list[str]:
    own = [np.mean([accuracy(segment(s, method), s) for s in scenes]) for method in METHODS]
    peers = []
    for compactness in SLIC_COMPACTNESS:
        results = [(slic(scene, compactness), scene) for scene in scenes]
        counts = [(labels.max() + 1) / scene["count"] for labels, scene in results]
        peers.append((np.mean([accuracy(*result) for result in results]), np.mean(counts)))
    best, count = max(peers)
    return [kind, str(len(scenes)), *(f"{asa:.4f}" for asa in (*own, best)), f"{count:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    rows = [row(*kind) for kind in load_scenes(parser.parse_args().folder).items()]
    header = ["Kind", "Scenes", "`fast`", "`accurate`", "scikit-image SLIC", "Its count over ours"]
    print(table(header, rows))


if __name__ == "__main__":
    main()
