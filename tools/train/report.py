"""How well the stored network does on photos that it has not seen."""

from collections.abc import Callable

import cv2
import numpy as np
import torch
from crops import separation
from features import Array, cells, colour_planes, grey_planes
from integer import IntegerLayer, calibrate, predict
from network import Network
from pictures import Picture

NOISE = 10  # Standard deviation, in 8-bit levels.


def average_precision(edges: list[Array], truths: list[Array]) -> float:
    """Of the exact pairs that each person separated, with no tolerance for position."""
    hits, counts = np.zeros(256), np.zeros(256)
    for edge, truth in zip(edges, truths, strict=True):
        hits += np.bincount(255 - edge.ravel(), truth.ravel(), 256)
        counts += np.bincount(255 - edge.ravel(), minlength=256)
    precision = hits.cumsum() / counts.cumsum().clip(min=1)
    return float(precision @ hits / hits.sum())


def local_contrast(planes: Array) -> Array:
    """The colour distance across each pair, as a baseline."""
    colours = planes.astype(float)
    steps = [np.diff(colours, axis=axis, append=colours.take([-1], axis)) for axis in (2, 1)]
    return np.asarray(np.linalg.norm(steps, axis=1).clip(max=255), np.uint8)


def rounding_error(network: Network, layers: list[IntegerLayer], planes: Array) -> Array:
    """How far each integer output lies from the same network's in floating point."""
    with torch.no_grad():
        logits = network(torch.from_numpy(cells(planes)).float()[None])[0].numpy()
    inner = np.s_[:, : planes.shape[1] - 1, : planes.shape[2] - 1]
    return np.asarray(np.abs(calibrate(logits[inner]) - predict(layers, planes)[inner]).ravel())


def report(network: Network, layers: list[IntegerLayer], photos: list[Picture]) -> None:
    random = np.random.default_rng(0)
    conditions: dict[str, Callable[[Array], Array]] = {
        "colour": colour_planes,
        "grey": lambda rgb: grey_planes(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)),
        "noisy": lambda rgb: colour_planes(random.normal(rgb, NOISE).clip(0, 255)),
    }
    truths = [separation(photo.segmentations) for photo in photos]
    for name, convert in conditions.items():
        inputs = [convert(photo.pixels) for photo in photos]
        model = average_precision([predict(layers, planes) for planes in inputs], truths)
        baseline = average_precision([local_contrast(planes) for planes in inputs], truths)
        print(f"{name}: average precision {model:.4f}, local contrast {baseline:.4f}")
    errors = np.concatenate(
        [rounding_error(network, layers, colour_planes(p.pixels)) for p in photos]
    )
    print(f"integer against float, of 255: mean {errors.mean():.2f}, largest {errors.max():.1f}")
