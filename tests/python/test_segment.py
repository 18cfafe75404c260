"""The Python binding of segmentation, edge maps and video."""

import tracemalloc

import numpy as np
import pytest
from PIL import Image
from skimage import data, measure

import superpix
from superpix.video import Video

PHOTO = data.astronaut()[:200, 100:360].copy()


@pytest.mark.parametrize("method", ["fast", "accurate", "ergc", "cuts"])
def test_every_method_gives_connected_regions_on_any_threads(method):
    labels = superpix.segment(PHOTO, 90, method=method)
    assert labels.dtype == np.int32 and labels.shape == PHOTO.shape[:2]
    assert np.array_equal(np.unique(labels), np.arange(90))
    assert measure.label(labels + 1, connectivity=1).max() == 90
    assert np.array_equal(labels, superpix.segment(PHOTO, 90, method=method, threads=3))


def test_views_equal_their_copies_and_are_not_copied():
    large = np.tile(PHOTO, (4, 4, 1)).astype(np.float64)
    large.flags.writeable = False
    for view in (large[::-1, 30::2], large.transpose(1, 0, 2), large[..., ::-1], large[..., 1]):
        expected = superpix.segment(view.copy(), 200)
        tracemalloc.start()
        labels = superpix.segment(view, 200)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert np.array_equal(labels, expected) and peak < labels.nbytes + 100_000


def test_axes_read_as_in_scikit_image():
    expected = superpix.segment(PHOTO, 50)
    assert np.array_equal(superpix.segment(PHOTO.transpose(2, 0, 1), 50, channel_axis=0), expected)
    volume = np.zeros((40, 40, 40), np.int16)
    labels = superpix.segment(volume, 64, channel_axis=None, spacing=(8, 1, 1))
    along_z, along_y, along_x = (np.count_nonzero(np.diff(labels, axis=axis)) for axis in range(3))
    assert along_z > 3 * max(along_y, along_x)
    assert superpix.segment(np.zeros((6, 7, 8, 3), np.uint8), 4).shape == (6, 7, 8)


def test_masks_depth_and_camera_frames():
    mask = np.zeros(PHOTO.shape[:2], bool)
    mask[20:150, 30:200] = mask[190, 5] = True
    assert np.array_equal(superpix.segment(PHOTO, 30, mask=mask) >= 0, mask)
    assert np.array_equal(superpix.segment(PHOTO, 30, mask=mask * 256) >= 0, mask)
    assert superpix.segment(PHOTO, 30, mask=mask, min_island_area=2)[190, 5] == -1
    labels = superpix.segment(np.zeros_like(PHOTO), 30, depth_map=mask + 1.0)
    assert not set(labels[25:145, 35:195].ravel()) & set(labels[~mask])
    frame = np.full((90, 80), 128, np.uint8)
    frame[60:, 34::2] = 30
    labels = superpix.segment(frame, 12, format="nv12")
    assert labels.shape == (60, 80) and not set(labels[:, :34].ravel()) & set(
        labels[:, 34:].ravel()
    )


@pytest.mark.parametrize(
    ("image", "count", "settings", "message"),
    [
        (PHOTO, 0, {}, "count"),
        (PHOTO, -3, {}, "count"),
        (PHOTO[:0], 5, {}, "side of zero"),
        (PHOTO, np.nan, {}, "count must be finite, but is NaN"),
        ("photo.jpg", 5, {}, "real numbers, but is a str"),
        (PHOTO, 5, {"format": "rgba"}, r"uint8 with shape \[200, 260, 3\], format=rgba"),
        (PHOTO, 5, {"terminal_pairs": 2}, "got method=fast, terminal_pairs=2"),
        (PHOTO, 5, {"region_size": 9}, "got count=5, region_size=9"),
        (PHOTO, None, {"region_size": 0.5}, "got region_size=0.5"),
        (PHOTO, 130, {"min_area": 201}, r"at most 200.*got min_area=201"),
        (PHOTO, 5, {"depth_weight": 101}, "got depth_weight=101"),
        (PHOTO, 5, {"threads": 0}, "1 and 1024; got threads=0"),
        (PHOTO, 5, {"channel_axis": 3}, "channel_axis=3 is not an axis"),
        (PHOTO[0, 0], 5, {}, "spatial axes"),
        (PHOTO * np.nan, 5, {}, "NaN"),
        (PHOTO, 5, {"method": "slow"}, "one of fast, accurate, ergc, cuts.* but is 'slow'"),
        (PHOTO, 5, {"compactness": 10}, "between 0 and 1; got compactness=10"),
        (PHOTO, 5, {"spacing": (1, 1, 1)}, "spacing"),
        (PHOTO, 5, {"range": (0, 0)}, "range"),
        (PHOTO, 5, {"mask": np.ones((3, 3), bool)}, "mask has shape"),
        (PHOTO[:9, :9], 5, {"mask": np.eye(9, dtype=bool)}, r"min_island_area \(9 pieces"),
        (PHOTO, 5, {"progress": lambda done: done < 0.3}, "cancelled"),
    ],
)
def test_bad_input_raises_with_the_cause(image, count, settings, message):
    with pytest.raises(ValueError, match=message):
        superpix.segment(image, count, **settings)


def test_progress_may_raise_and_may_segment_too():
    def interrupt(_done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        superpix.segment(PHOTO, 5, progress=interrupt)
    with pytest.raises(ValueError, match="cancelled"):
        superpix.segment(PHOTO, 5, progress=lambda done: np.float32(done) < 0.3)

    def meddle(_done):
        superpix.segment(PHOTO[::-1], 50)

    expected = superpix.segment(PHOTO, 50)
    assert np.array_equal(superpix.segment(PHOTO, 50, progress=meddle), expected)


def test_every_keyword_is_applied_and_no_other():
    for keyword in superpix.Settings.__optional_keys__:
        try:
            superpix.segment(PHOTO[:8, :8], 2, **{keyword: 1})
        except (TypeError, ValueError) as error:
            assert "unknown keyword" not in str(error)
    with pytest.raises(TypeError, match="unknown keywords: sigma; the known ones are .*spacing"):
        superpix.segment(PHOTO, 5, sigma=1)


def test_an_error_carries_its_status_and_amount():
    with pytest.raises(superpix.Error) as raised:
        superpix.segment(PHOTO[:9, :9], 5, mask=np.eye(9, dtype=bool))
    assert (raised.value.status, raised.value.amount) == (21, 9)


def test_an_edge_map_can_be_given_back():
    pairs = superpix.edge_map(PHOTO, pairs=True)
    assert pairs.shape == (200, 260, 2) and np.all(superpix.edge_map(PHOTO) >= pairs.max(axis=2))
    guided = superpix.segment(PHOTO, 60, method="accurate", boundaries=pairs)
    assert np.array_equal(guided, superpix.segment(PHOTO, 60, method="accurate"))


def test_video_keeps_labels_and_reports_new_ones():
    video = Video(70)
    (first, all_new), (second, none_new) = video.segment_frame(PHOTO), video.segment_frame(PHOTO)
    assert all_new.shape == (70,) and all_new.all() and not none_new.any()
    assert np.array_equal(first, second)
    with pytest.raises(ValueError, match="another shape"):
        video.segment_frame(np.tile(PHOTO, (2, 2, 1)))


def test_a_region_size_stands_in_for_a_count_in_every_call():
    size, expected = {"region_size": 20}, superpix.segment(PHOTO, 130)
    assert superpix.most_regions(PHOTO, **size) == 130
    assert np.array_equal(superpix.segment(PHOTO, **size), expected)
    assert np.array_equal(superpix.segment_batch([PHOTO], **size)[0], expected)
    assert len(superpix.hierarchy.hierarchy(PHOTO, **size).merges) == 129
    assert superpix.ergc.ergc(PHOTO, **size).labels.max() == 129
    assert superpix.cuts.cuts(PHOTO, **size).max() == 129
    assert len(Video(**size).segment_frame(PHOTO)[1]) == 130
    with pytest.raises(TypeError, match="a count or a region_size"):
        superpix.segment(PHOTO)


def test_min_area_is_a_floor_that_keeps_the_count():
    areas = np.bincount(superpix.segment(PHOTO, 130, min_area=200).ravel())
    assert len(areas) == 130 and areas.min() >= 200


def test_a_fourth_channel_counts_unless_it_is_constant_or_called_alpha():
    shape = np.hypot(*(np.indices((90, 120)) - 45)) < 30
    icon = np.dstack([np.zeros((90, 120, 3), np.uint8), np.uint8(255) * shape])
    for held in (icon, Image.fromarray(icon).convert("LA"), Image.fromarray(icon).quantize(2)):
        assert superpix.metrics.agreement(superpix.segment(held, 20), shape).accuracy > 0.995
    flat = superpix.segment(icon[..., :3], 20)
    assert np.array_equal(superpix.segment(icon, 20, format="rgba"), flat)
    opaque = np.dstack([PHOTO, np.full(PHOTO.shape[:2], 255, np.uint8)])
    assert np.array_equal(superpix.segment(opaque, 50), superpix.segment(PHOTO, 50))


@pytest.mark.parametrize(
    ("name", "kind", "gain"),
    [("nv12_full", "u1", 1), ("nv21_full", "u1", 1), ("i420_full", "u1", 1), ("p010", "u2", 256)],
)
def test_camera_frames_come_as_one_array(name, kind, gain):
    frame = np.full((90, 80), 128)
    frame[:60, :33], frame[:60, 33:] = (0, 16) if gain == 1 else (60, 120)
    labels = superpix.segment((gain * frame).astype(kind), 12, format=name)
    assert labels.shape == (60, 80) and not np.isin(labels[:, :33], labels[:, 33:]).any()


def test_a_video_s_mask_may_come_and_go():
    video, mask = Video(40), np.indices(PHOTO.shape[:2])[1] > 50
    for given in (None, mask, None):
        labels = video.segment_frame(PHOTO, mask=given)[0]
        assert labels.max() == 39 and (labels < 0).sum() == (0 if given is None else (~mask).sum())
