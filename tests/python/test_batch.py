"""A batch gives what a loop gives."""

import numpy as np
import pytest

from superpix import Error, segment, segment_batch

RANDOM = np.random.default_rng(0)
GREYS = RANDOM.integers(0, 256, (1100, 12, 14), np.uint8)
COLOURS = RANDOM.integers(0, 256, (7, 30, 40, 3), np.uint8)


@pytest.mark.parametrize("threads", [1, 2, 9])
def test_a_batch_equals_a_loop(threads):
    labels = segment_batch(GREYS, 10, threads=threads)
    assert labels.dtype == np.int32
    assert np.array_equal(labels, [segment(grey, 10) for grey in GREYS])


@pytest.mark.parametrize("method", ["fast", "accurate", "ergc", "cuts"])
def test_layouts_and_maps(method):
    masks = np.arange(40) > RANDOM.integers(0, 20, (7, 1, 1)).repeat(30, 1)
    expected = [segment(c, 9, method=method, mask=m) for c, m in zip(COLOURS, masks, strict=True)]
    for images, axis in ((COLOURS, 3), (list(COLOURS), -1), (COLOURS.transpose(0, 3, 1, 2), 1)):
        labels = segment_batch(images, 9, method=method, mask=masks, channel_axis=axis, threads=2)
        assert np.array_equal(labels, expected)


def test_volumes():
    expected = [segment(volume, 9, channel_axis=None) for volume in COLOURS]
    assert np.array_equal(segment_batch(COLOURS, 9, channel_axis=None), expected)


def test_progress_counts_pictures_and_may_cancel():
    shares = []
    segment_batch(GREYS, 10, progress=shares.append)
    assert shares == pytest.approx(np.arange(1100) / 1100)
    with pytest.raises(Error, match="cancelled"):
        segment_batch(GREYS, 10, progress=lambda done: done < 0.5, threads=2)


def test_an_error_names_the_picture():
    floats = GREYS.astype(np.float32)
    floats[1050, 3, 3] = np.nan
    with pytest.raises(Error, match="NaN.*in picture 1050"):
        segment_batch(floats, 10, threads=2)


@pytest.mark.parametrize(
    ("images", "settings", "message"),
    [
        ([], {}, "at least one"),
        (GREYS[0], {}, "axis of pictures"),
        ([GREYS[0], GREYS[1].T], {}, r"picture 1 has \(14, 12\)"),
        (COLOURS.transpose(0, 3, 1, 2), {}, "channel_axis=1 for 3 channels"),
        (COLOURS, {"channel_axis": 0}, "axis of the pictures"),
        (COLOURS, {"mask": np.ones((6, 30, 40))}, "6 maps for 7 pictures"),
        (COLOURS, {"threads": 2000}, "threads=2000"),
    ],
)
def test_bad_batches_are_explained(images, settings, message):
    with pytest.raises(ValueError, match=message):
        segment_batch(images, 10, **settings)
