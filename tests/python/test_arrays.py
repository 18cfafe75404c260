"""What people hold gives the same result as a clean array, or a message with the choices."""

import numpy as np
import pytest
from PIL import Image
from skimage import data

import superpix
from superpix import analysis, graph, metrics, segment
from superpix.video import Video

PHOTO = data.astronaut()[:96, 180:300].copy()
GREY = PHOTO[..., 1] // 2
LABELS = segment(PHOTO, 30)
HIDDEN = np.indices(GREY.shape)[1] < 20


class Exporter:
    """A tensor that speaks only DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def unaligned(array):
    moved = np.ndarray(array.shape, array.dtype, bytearray(array.nbytes + 1), 1)
    moved[...] = array
    return moved


HOLDERS = [np.ndarray.tolist, Exporter, memoryview, np.ma.array, unaligned, np.asfortranarray]
HOLDERS += [lambda array: array.astype(">i8")]


@pytest.mark.parametrize("hold", HOLDERS)
def test_every_array_argument_takes_anything_array_like(hold):
    mask, depth, markers = (~HIDDEN).astype(np.uint8), GREY.astype(np.uint16), LABELS % 2 - 1
    calls = [
        lambda h: segment(
            h(PHOTO), 30, mask=h(mask), depth_map=h(depth), spacing=h(np.int16([1, 2]))
        ),
        lambda h: segment(PHOTO, 30, method="accurate", boundaries=h(GREY)),
        lambda h: superpix.segment_batch(h(np.stack([GREY, GREY[::-1]])), 9),
        lambda h: superpix.edge_map(h(PHOTO)),
        lambda h: superpix.hierarchy.hierarchy(h(PHOTO), 30).cut(4),
        lambda h: superpix.ergc.from_markers(h(PHOTO), h(markers)),
        lambda h: analysis.statistics(h(LABELS), h(PHOTO)),
        lambda h: analysis.pool(h(LABELS), h(GREY[::8, ::8].copy())),
        lambda h: analysis.paint(h(LABELS), h(np.arange(30))),
        lambda h: analysis.snap(h(LABELS), h(GREY)),
        lambda h: analysis.adjacency(h(LABELS), edge_map=h(GREY)),
        lambda h: analysis.members(h(LABELS)),
        lambda h: analysis.boundary_mask(h(LABELS)),
        lambda h: analysis.overlay(h(LABELS), h(PHOTO), 255),
        lambda h: analysis.polygons(h(LABELS)),
        lambda h: analysis.repair(h(LABELS), 400),
        lambda h: metrics.agreement(h(LABELS), h(GREY)),
        lambda h: metrics.explained_variation(h(LABELS), h(PHOTO)),
        lambda h: graph.cluster(graph.Graph(h(np.int32([0, 1, 2, 2])), h(np.int32([1, 2]))), 2),
    ]
    for call in calls:
        np.testing.assert_equal(call(hold), call(np.asarray))


@pytest.mark.parametrize(
    "kind", ["i1", "i4", "u4", "i8", "u8", "f2", "g", ">u2", ">i2", ">f4", ">f8"]
)
def test_every_real_type_is_read_as_its_numbers(kind):
    assert np.array_equal(segment(GREY.astype(kind), 30), segment(GREY, 30))
    # Floats are summed around an anchor, so their means may differ from integers' in the last bit.
    usual = GREY.astype(np.float64) if np.dtype(kind).kind == "f" else GREY
    assert np.array_equal(
        analysis.statistics(LABELS, GREY.astype(kind)).means,
        analysis.statistics(LABELS, usual).means,
    )


def test_wide_integers_keep_their_values():
    for offset in (-100, 60_000, 1 << 20, -(1 << 40)):
        found = analysis.statistics(LABELS, GREY.astype(np.int64) + offset).maxima
        assert np.array_equal(found, analysis.statistics(LABELS, GREY).maxima + offset)


def test_a_video_of_wide_integers_may_grow_brighter():
    video = Video(30)
    for gain in (1, 1000):
        assert video.segment_frame(GREY.astype(np.int32) * gain)[0].max() == 29


def test_booleans_are_black_and_white():
    assert np.array_equal(segment(PHOTO > 128, 30), segment((PHOTO > 128) * np.uint8(255), 30))
    assert analysis.statistics(LABELS, Image.fromarray(HIDDEN)).maxima.max() == 1


@pytest.mark.parametrize("mode", ["RGB", "P", "CMYK", "YCbCr", "HSV"])
def test_pil_pictures_are_read_by_their_colours(mode):
    picture = Image.fromarray(PHOTO).convert(mode)
    colours = np.array(picture.convert("RGB"))
    assert np.array_equal(segment(picture, 30), segment(colours, 30))
    np.testing.assert_equal(
        analysis.statistics(LABELS, picture), analysis.statistics(LABELS, colours)
    )


def test_a_palette_picture_of_labels_keeps_its_indices():
    picture = Image.fromarray(LABELS.astype(np.uint8))
    picture.putpalette(bytes(range(255, 0, -1)))
    assert metrics.agreement(LABELS, picture).accuracy == 1


def test_torch_tensors():
    torch = pytest.importorskip("torch", exc_type=(ImportError, OSError, ValueError))
    tensor = torch.from_numpy(PHOTO).permute(2, 0, 1).float().requires_grad_()
    expected = segment(PHOTO.astype(np.float32), 30)
    for held in (tensor, tensor.bfloat16()):
        assert np.array_equal(segment(held, torch.tensor(30), channel_axis=0), expected)
    assert np.array_equal(
        analysis.pool(torch.from_numpy(LABELS), tensor, channel_axis=0),
        analysis.pool(LABELS, PHOTO),
    )


def test_a_count_is_rounded():
    for count in (29.6, 30.4, np.float32(30), np.int8(30), np.array(30)):
        assert np.array_equal(segment(PHOTO, count), LABELS)
    assert len(analysis.statistics(LABELS, count=31.2).area) == 31
    with pytest.raises(TypeError, match="count must be a number, but is '30'"):
        segment(PHOTO, "30")


def test_a_masked_array_is_left_out():
    expected, spoilt = segment(PHOTO, 30, mask=~HIDDEN), np.ma.array(PHOTO.astype(int))
    spoilt.data[HIDDEN, 1] = -9999
    spoilt[HIDDEN, 1] = np.ma.masked
    assert np.array_equal(segment(spoilt, 30), expected)
    assert np.array_equal(segment([spoilt[..., c] for c in range(3)], 30, channel_axis=0), expected)
    assert np.array_equal(superpix.segment_batch(spoilt[None], 30)[0], expected)
    assert np.array_equal(segment(spoilt, 30, mask=~HIDDEN[:, ::-1]) < 0, HIDDEN | HIDDEN[:, ::-1])
    assert np.array_equal(Video(30).segment_frame(spoilt)[0] < 0, HIDDEN)
    for mask in (
        np.ma.array(np.ones(GREY.shape, bool), mask=HIDDEN),
        np.where(HIDDEN, np.nan, -0.5),
    ):
        assert np.array_equal(segment(PHOTO, 30, mask=mask), expected)
    depth = np.ma.array(GREY + 1.0, mask=HIDDEN)
    assert np.array_equal(
        segment(PHOTO, 30, depth_map=depth), segment(PHOTO, 30, depth_map=depth.filled(0))
    )

    labels = np.where(HIDDEN, -1, LABELS)
    for call in (
        analysis.statistics,
        analysis.adjacency,
        analysis.pool,
        metrics.explained_variation,
    ):
        np.testing.assert_equal(call(LABELS, spoilt), call(labels, PHOTO, count=30))
    assert metrics.regularity(np.ma.array(LABELS.astype("u1"), mask=HIDDEN)) == metrics.regularity(
        labels
    )
    coarse = np.ma.array(GREY[::4, ::4], mask=HIDDEN[::4, ::4])
    assert np.array_equal(
        analysis.pool(LABELS, coarse), analysis.pool(labels, coarse.data, count=30)
    )
    assert np.array_equal(
        analysis.paint(LABELS, np.ma.masked_equal(np.arange(30), 7)).mask, LABELS == 7
    )
    assert np.array_equal(analysis.overlay(LABELS, spoilt, 0).mask, spoilt.mask)
    with pytest.raises(ValueError, match="spacing cannot have masked elements"):
        segment(PHOTO, 30, spacing=np.ma.masked_equal([1, 2], 2))


def test_true_in_an_edge_map_means_one():
    edges, flat = analysis.boundary_mask(LABELS) > 0, np.zeros_like(GREY)
    expected = segment(flat, 20, method="accurate", boundaries=edges.astype(np.float32))
    for held in (edges, edges.astype(int), Image.fromarray(edges)):
        assert np.array_equal(segment(flat, 20, method="accurate", boundaries=held), expected)


@pytest.mark.parametrize(
    "shape", [(3, 60, 80), (40, 64, 64), (60, 80, 5), (3, 9, 20, 30), (9, 3, 20, 30)]
)
def test_ambiguous_axes_are_refused_with_the_choices(shape):
    with pytest.raises(ValueError, match="channel_axis=0 for .*channel_axis=-1 for"):
        segment(np.zeros(shape), 20)


def test_other_arguments_may_settle_the_axes():
    array = np.zeros((6, 20, 30))
    for sides in ((6, 20, 30), (20, 30), (6, 20)):
        assert segment(array, 9, mask=np.ones(sides)).shape == sides
    assert segment(array, 9, spacing=(2, 1, 1)).shape == (6, 20, 30)
    assert segment(array, 9, weights=np.ones(30)).shape == (6, 20)
    for unsettled in ({"spacing": (1, 2)}, {"mask": np.ones((8, 8))}):
        with pytest.raises(ValueError, match="channel_axis=None for a grey volume"):
            segment(np.zeros((8, 8, 8)), 9, **unsettled)
