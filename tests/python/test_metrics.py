"""The metrics, against NumPy."""

import numpy as np
import pytest
from scipy import ndimage

from superpix import Array
from superpix.metrics import agreement, explained_variation, regularity


def patches(shape: tuple[int, ...], count: int) -> Array:
    centres = np.random.default_rng(count).random((count, len(shape))) * shape
    offsets = np.moveaxis(np.indices(shape), 0, -1)[..., None, :] - centres
    return np.asarray((offsets**2).sum(axis=-1).argmin(axis=-1))


def boundary(labels: Array) -> Array:
    steps = [np.diff(labels, axis=a, append=labels.take([-1], a)) for a in range(labels.ndim)]
    return np.asarray(np.any(steps, axis=0))


@pytest.mark.parametrize("shape", [(50, 70), (12, 20, 30)])
def test_the_figures_are_those_of_numpy(shape: tuple[int, ...]) -> None:
    labels, truth = patches(shape, 20), patches(shape, 6)
    overlaps = np.zeros((20, 6))
    np.add.at(overlaps, (labels, truth), 1)
    areas, wanted = overlaps.sum(axis=1), boundary(truth)
    accuracy = overlaps.max(axis=1).sum() / labels.size
    leaked = (areas[:, None] - overlaps)[overlaps > 0].sum() / labels.size
    recall = ndimage.maximum_filter(boundary(labels), 3)[wanted].mean()
    expected = recall, leaked, 1 - accuracy, accuracy, wanted.sum()
    assert agreement(labels, truth, tolerance=1) == pytest.approx(expected)

    relative = areas / areas.mean()
    sizes = boundary(labels).mean(), relative.max(), relative.min(), 20
    assert regularity(labels)[1:] == pytest.approx(sizes)

    image = (truth[..., None] * [10, 30, 20]).astype(np.uint8)[..., ::-1]
    means = np.array([image[labels == label].mean(axis=0) for label in range(20)])
    share = means[labels].reshape(-1, 3).var(axis=0).sum() / image.reshape(-1, 3).var(axis=0).sum()
    assert explained_variation(labels, image) == pytest.approx(share)


def test_a_square_scores_a_quarter_of_pi() -> None:
    assert regularity(np.zeros((9, 9), np.uint16)).compactness == pytest.approx(np.pi / 4)


def test_bad_input_is_explained() -> None:
    labels = np.zeros((4, 6), np.int32)
    with pytest.raises(ValueError, match="does not match"):
        agreement(labels, labels.T)
    with pytest.raises(ValueError, match="32 bits"):
        regularity(np.full((2, 2), 2**32))
    with pytest.raises(ValueError, match="shape"):
        explained_variation(labels, np.zeros((6, 4)))
    with pytest.raises(ValueError, match="NaN"):
        explained_variation(labels, np.full((4, 6), np.nan))
