"""Labelled pictures, and the readers of the published data sets."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from features import Array, spread
from scipy import ndimage
from scipy.io import loadmat

UNKNOWN = 255  # The label of a pixel that nobody labelled.
CURVE_POWERS = (0.3, 0.7)  # Grey pictures are kept with a mild curve and with a strong one.


@dataclass
class Picture:
    pixels: Array  # Bytes: sRGB, or one plane of grey levels.
    segmentations: list[Array]  # Bytes, one map for each person.


def files(folder: Path, pattern: str) -> list[Path]:
    paths = sorted(folder.glob(pattern))
    if not paths:
        raise SystemExit(f"no {pattern} in {folder}")
    return paths


def read_bsds500(folder: Path, split: str) -> list[Picture]:
    pictures = []
    for path in files(folder / "images" / split, "*.jpg"):
        bgr = cv2.imread(str(path))
        if bgr is None:
            raise SystemExit(f"cannot read {path}")
        truths = loadmat(folder / "groundTruth" / split / f"{path.stem}.mat")["groundTruth"][0]
        segmentations = [truth["Segmentation"][0, 0].astype(np.uint8) for truth in truths]
        pictures.append(Picture(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), segmentations))
    return pictures


def fill_gaps(truth: Array) -> Array:
    """Labels as bytes. People leave thin gaps between outlines, which go to the nearest label."""
    distances, nearest = ndimage.distance_transform_edt(truth < 0, return_indices=True)
    far = ndimage.binary_dilation(distances > 4, iterations=1)
    return np.where(far, UNKNOWN, truth[tuple(nearest)] % UNKNOWN).astype(np.uint8)


def slices(volume: Array, labels: Array) -> list[Picture]:
    """Cuts along each axis through a labelled organ. Far from it, nothing is known."""
    near = ndimage.binary_dilation(labels > 0, iterations=5)
    labels = np.where(near, labels, UNKNOWN).astype(np.uint8)
    return [
        Picture(volume.take(index, axis), [labels.take(index, axis)])
        for axis in range(3)
        for index in range(volume.shape[axis])
        if near.take(index, axis).mean() > 0.22
    ]


def read_scenes(folder: Path) -> list[Picture]:
    """Reads .npz files with `image`, `truth` (-1 where unknown) and, for a volume, `volume`."""
    pictures = []
    for path in files(folder, "*.npz"):
        scene = np.load(path)
        image, truth = scene["image"], scene["truth"]
        labels = fill_gaps(truth)
        if image.ndim > truth.ndim:
            pictures.append(Picture(image, [labels]))
            continue
        for grey in (spread(image, power) for power in CURVE_POWERS):
            pictures += slices(grey, labels) if "volume" in scene else [Picture(grey, [labels])]
    return pictures
