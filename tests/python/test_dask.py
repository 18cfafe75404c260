"""superpix.dask, on Dask's own threads."""

import io
import threading

import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
import zarr
from dask.callbacks import Callback
from dask.diagnostics import ProgressBar
from scipy import ndimage
from skimage import data, measure

import superpix
from superpix.dask import ReadError, segment, statistics
from superpix.dask._runs import Runs

PHOTO = data.coffee()
GREY = PHOTO[..., 1]

pytestmark = pytest.mark.filterwarnings("ignore:The `numpy.array_equal` function")


def blobs(shape, width, seed=0):
    """Smooth noise, from about -3 to 3."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), width)
    return noise / noise.std()


def assert_promises(labels, valid=None, least_area=None):
    labels = np.asarray(labels)
    valid = np.ones(labels.shape, bool) if valid is None else valid
    assert np.array_equal(labels >= 0, valid) and labels.min() >= -1
    areas = np.bincount(labels[valid])
    assert areas.all()
    assert measure.label(labels, background=-1, connectivity=1).max() == len(areas)
    pieces = ndimage.label(valid)[0]
    is_island = areas[labels[valid]] == np.bincount(pieces.ravel())[pieces[valid]]
    least_area = areas.sum() / max(len(areas), 1) / 10 if least_area is None else least_area
    assert (is_island | (areas[labels[valid]] >= least_area)).all()
    return labels


def seam_ratio(labels, side, axes=None):
    """How often the seams are a border, against all lines."""
    ratios = []
    for axis in axes or range(labels.ndim):
        borders = np.moveaxis(np.diff(labels, axis=axis) != 0, axis, 0)
        ratios += [seam.mean() / borders.mean() for seam in borders[side - 1 :: side]]
    return np.mean(ratios)


@pytest.mark.parametrize("method", ["fast", "accurate", "ergc", "cuts"])
def test_every_method_keeps_the_promises_and_leaves_no_seam(method):
    lazy = segment(da.from_array(PHOTO, (50, 50, 3)), 4.8, method=method, tile_size=100)
    assert lazy.chunks == ((50,) * 8, (50,) * 12) and lazy.dtype == np.int32
    labels = assert_promises(lazy)
    assert labels.max() + 1 == superpix.most_regions(PHOTO, region_size=4.8)
    assert seam_ratio(labels, 100) < 1.3


@pytest.mark.parametrize("spacing", [None, (3, 1, 1)])
def test_a_volume_keeps_the_promises_and_leaves_no_seam(spacing):
    volume = da.from_array(blobs((102, 102, 102), 4), 51)
    lazy = segment(volume, 4, channel_axis=None, spacing=spacing, tile_size=51)
    assert seam_ratio(assert_promises(lazy), 51) < 1.3


def test_one_tile_gets_the_labels_of_one_call():
    lazy = segment(da.from_array(PHOTO, (64, 64, 1)), 12)
    assert np.array_equal(lazy, superpix.segment(PHOTO, region_size=12))


@pytest.mark.parametrize(
    "chunks", [-1, (1, -1), (-1, 1), 23, ((0, 130, 0, 1, 269), (599, 1)), (399, 301)]
)
def test_any_chunks_will_do(chunks):
    lazy = segment(da.from_array(GREY, chunks), 8, tile_size=150)
    assert_promises(lazy)
    assert lazy.shape == GREY.shape and 0 not in sum(lazy.chunks, ())


@pytest.mark.parametrize(
    ("shape", "size"),
    [((1, 1), 5), ((1, 900), 4), ((900, 2), 4), ((1, 90, 90), 3), ((3, 120, 90), 3), ((70, 80), 1)]
    + [((70, 80), 1.5), ((30, 30), 500)],
)
def test_any_shape_will_do(shape, size):
    image = da.from_array(blobs(shape, 1) if shape != (1, 1) else np.ones(shape), 11)
    assert_promises(segment(image, size, channel_axis=None, tile_size=1))


def test_the_layout_and_the_container_change_no_label(tmp_path):
    expected = segment(PHOTO, 8, tile_size=200).compute()
    first = np.moveaxis(PHOTO, -1, 0).copy()
    stored = zarr.create_array(tmp_path, data=first, chunks=(1, 100, 200))
    ragged = da.from_array(PHOTO, (50, 40, 2))
    for image, axis in [(stored, 0), (da.from_zarr(stored), -3), (ragged, 2)]:
        assert np.array_equal(segment(image, 8, channel_axis=axis, tile_size=200), expected)


@pytest.mark.parametrize("dtype", ["u2", "i8", "f2", "f4", ">f8"])
def test_chunks_of_different_ranges_share_one_scale(dtype):
    """A tile that is all faint noise must not get that noise stretched into edges."""
    image = 1000 + np.random.default_rng(0).integers(0, 2, (200, 400))
    image[:, 200:] = GREY[:200, :200].astype(int) * 200
    labels = assert_promises(segment(image.astype(dtype), 10, tile_size=200))
    alone, flat = (superpix.segment(image[:, :200] * it, region_size=10)[:, :140] for it in (1, 0))
    assert np.array_equal(labels[:, :140], flat) and not np.array_equal(alone, flat)


def test_a_given_scale_spares_the_first_pass():
    reads = []
    image = da.from_array(GREY, 200).map_blocks(lambda it: reads.append(1) or it, meta=GREY[:0, :0])
    assert_promises(segment(image, 8, tile_size=200, scale=superpix.survey(GREY)))
    assert len(reads) == 6


@pytest.mark.parametrize("seed", range(12))
def test_masks_that_seams_cut_to_scraps(seed):
    rng = np.random.default_rng(seed)
    shape, size = ((150, 170), 4) if seed % 3 else ((66, 70, 67), 4)
    valid = blobs(shape, rng.choice([0.3, 1, 3]), seed) > rng.uniform(-0.5, 1.5)
    least = [None, None, size ** len(shape) // 4][seed % 4 % 3]
    island = [0, 5, 300][seed // 4]
    lazy = segment(
        blobs(shape, 2),
        size,
        mask=da.from_array(valid, 33),
        min_area=least,
        min_island_area=island,
        tile_size=1,
    )
    pieces = ndimage.label(valid)[0]
    valid &= np.bincount(pieces.ravel())[pieces] >= island
    assert_promises(lazy, valid, least)


def test_masks_nodata_and_masked_arrays_agree():
    valid = blobs(GREY.shape, 15) > -0.3
    valid[:200, :400] = False
    image = np.where(valid[..., None], PHOTO.astype(np.float32), np.nan)
    options = {"region_size": 8, "tile_size": 200}
    expected = assert_promises(segment(image, mask=valid, **options), valid)
    assert np.array_equal(segment(image, nodata=np.nan, **options), expected)
    assert np.array_equal(segment(np.nan_to_num(image, nan=-9), nodata=-9, **options), expected)
    masked = da.ma.masked_invalid(da.from_array(image, (100, 100, 1)))
    assert np.array_equal(segment(masked, **options), expected)
    assert (segment(image * np.nan, nodata=np.nan, **options) == -1).all()


@pytest.mark.parametrize("alpha_varies", [False, True])
def test_nodata_concerns_an_alpha_as_in_one_call(alpha_varies):
    image = np.dstack([PHOTO, np.full_like(GREY, 255)])
    image[:50, :50, :3] = 0
    image[350:, 550:] *= not alpha_varies
    valid = superpix.segment(image, region_size=8, nodata=0) >= 0
    assert valid[0, 0] == alpha_varies
    assert_promises(segment(image, 8, nodata=0, tile_size=200), valid)


def test_lazy_depth_and_edge_maps_guide_the_borders():
    truth = (blobs((200, 300), 12) > 0).astype(np.uint8)
    flat, depths = np.zeros_like(truth), da.from_array(1.0 + truth, 70)
    pairs = np.dstack([np.diff(truth, axis=axis, append=0) != 0 for axis in (1, 0)])
    edges = {"method": "accurate", "boundaries": da.from_array(pairs.astype(float), (70, 70, 1))}
    for guide in ({"depth_map": depths}, edges):
        labels = assert_promises(segment(flat, 8, tile_size=100, **guide))
        assert superpix.metrics.agreement(labels, truth).accuracy > 0.99


def test_the_schedule_changes_no_label_and_progress_shows():
    lazy = segment(da.random.default_rng(0).random((300, 300), chunks=100), 6, tile_size=100)
    with ProgressBar(out=(shown := io.StringIO())):
        labels = lazy.compute(num_workers=5)
    assert "100%" in shown.getvalue()
    assert np.array_equal(lazy.compute(scheduler="sync", optimize_graph=False), labels)
    assert np.array_equal(lazy[200:, 100:200], labels[200:, 100:200])


def test_nothing_is_read_until_it_is_computed_and_little_is_held():
    held, lock = [0], threading.Lock()

    class Meter(Callback):
        def _posttask(self, key, result, graph, state, worker):
            with lock:
                chunks = [it for it in state["cache"].values() if getattr(it, "size", 0) == 10_000]
                held.append(len(chunks))

    with Meter():
        lazy = segment(da.random.default_rng(0).random((800, 800), chunks=100), 4, tile_size=100)
        assert held == [0]
        dask.compute(lazy.max(), statistics(lazy, da.ones((800, 800), chunks=100)), num_workers=2)
    assert 0 < max(held) < 10


def test_only_about_one_row_of_tiles_waits_in_memory():
    held = []

    def count(key, result, graph, state, worker):
        held.append(sum("superpix-parts" in key[0] for key in state["cache"]))

    with Callback(posttask=count):
        segment(np.zeros((528, 528), np.uint8), 2, tile_size=33).compute(scheduler="sync")
    assert 16 <= max(held) <= 24


@pytest.mark.parametrize("shape", [(0,), (1,), (65,), (70, 1), (9, 200), (5, 6, 129)])
def test_runs_give_the_labels_back(shape):
    rng = np.random.default_rng(0)
    for chance in (0, 0.02, 0.3, 1):
        labels = np.cumsum(rng.random(shape) < chance, axis=-1) % 7 * 2**40 - 1
        runs = Runs.pack(labels)
        assert sorted(runs.palette) == np.unique(labels).tolist()
        assert np.array_equal(runs.unpack(np.empty_like(labels)), labels)
        signs = runs.painted(np.sign(runs.palette)).unpack(np.empty(shape, np.int32))
        assert np.array_equal(signs, np.sign(labels))


def test_labels_take_64_bits_where_32_are_too_few():
    huge = da.zeros((100_000, 100_000), dtype=np.uint8, chunks=20_000)
    options = {"tile_size": 10_000, "scale": superpix.survey(GREY)}
    assert segment(huge, 3, **options).dtype == np.int32
    assert segment(huge, 2, **options).dtype == np.int64
    wide = segment(GREY, 8, tile_size=200, dtype=np.int64).compute()
    assert wide.dtype == np.int64 and np.array_equal(wide, segment(GREY, 8, tile_size=200))


def test_labels_beyond_32_bits_are_right():
    huge = da.zeros((46_400, 46_400), dtype=np.uint8, chunks=1160)
    corner = segment(huge, 1, tile_size=1160, scale=superpix.survey(GREY))[-99:, -99:].compute()
    assert corner.max() == 46_400**2 - 1 and len(np.unique(corner)) == corner.size


@pytest.mark.parametrize("wrap", [lambda it: it, da.from_zarr, lambda it: da.from_zarr(it) + 1])
def test_an_unreadable_chunk_fails_with_its_place_and_cause(tmp_path, wrap):
    stored = zarr.create_array(tmp_path, data=GREY, chunks=(100, 100))
    (tmp_path / "c/2/3").write_bytes(b"damaged")
    with pytest.raises(
        ReadError, match=r"the image at \[200:300, 300:400\]: \w+: .*Zstd"
    ) as raised:
        segment(wrap(stored), 8, tile_size=200).compute()
    assert "Zstd" in str(raised.value.__cause__)


def test_a_value_that_is_no_number_fails_with_its_place():
    image = GREY.astype(float)
    image[250, 450] = np.nan
    with pytest.raises(superpix.Error, match=r"set nodata to NaN; at \[200:400, 400:600\]"):
        segment(image, 8, tile_size=200).compute()


@pytest.mark.parametrize(
    ("image", "options", "message"),
    [
        (np.zeros((9, 9, 9)), {}, "ambiguous"),
        (np.zeros((0, 9)), {}, "none of length 0"),
        (np.zeros((1, 2, 9, 9, 9)), {}, "2 or 3 spatial axes"),
        (da.zeros((90_000, 90_000)), {"region_size": 4000}, "too large for one call"),
        (np.zeros(9), {}, "2 or 3 spatial axes"),
        (np.zeros((9, 9), complex), {}, "real numbers"),
        (da.ones((9, 9))[da.ones(9) > 0], {}, "unknown size"),
        (PHOTO, {"channel_axis": 3}, "not an axis"),
        (GREY, {"mask": GREY.T}, r"mask has shape \(600, 400\)"),
        (GREY, {"region_size": 0}, "region_size"),
        (GREY, {"min_area": 33}, "at most 32"),
        (GREY, {"method": "slic"}, "method"),
        (GREY, {"spacing": (1, 0)}, "spacing"),
        (GREY, {"format": "nv12"}, "cannot be cut"),
        (GREY, {"dtype": np.int16}, "dtype"),
        (GREY, {"tile_size": 0}, "tile_size"),
        (np.zeros((9, 9, 9)), {"channel_axis": None, "method": "cuts"}, "not volumes"),
    ],
)
def test_bad_input_is_refused_at_once(image, options, message):
    with pytest.raises(ValueError, match=message):
        segment(image, **{"region_size": 8} | options)


@pytest.mark.parametrize("chunks", [None, {"band": 1, "y": 100}])
def test_a_data_array_keeps_its_coordinates_and_its_nodata(chunks):
    values = np.moveaxis(np.maximum(PHOTO, 1), -1, 0).copy()
    values[:, :90, 150:260] = 0
    coords = {"band": [1, 2, 3], "y": -np.arange(400.0), "x": np.arange(600.0), "time": 7}
    image = xr.DataArray(values, coords, ("band", "y", "x"), attrs={"_FillValue": 0, "unit": "K"})
    image = image.chunk(chunks) if chunks else image
    labels = segment(image, 8, tile_size=200)
    assert labels.dims == ("y", "x") and labels.attrs == {"_FillValue": -1}
    assert labels.coords.equals(image.isel(band=0, drop=True).coords)
    assert_promises(labels, values[0] > 0)

    mask = (image[:1] > 0).transpose("x", "band", "y")
    assert labels.equals(segment(image, 8, tile_size=200, nodata=None, mask=mask))
    assert_promises(segment(image.where(image > 0).drop_attrs()[:1], 8), values[0] > 0)
    assert labels.equals(segment(image.rename(band="day"), 8, tile_size=200, channel_axis="day"))
    assert statistics(labels, image).compute().area.sum() == (values[0] > 0).sum()


@pytest.mark.parametrize("shape", [(90, 70), (20, 30, 25)])
def test_statistics_equal_those_of_one_call(shape):
    image = np.stack([blobs(shape, 2, seed) + 1e6 * seed for seed in range(2)])
    labels = superpix.segment(image, 30, channel_axis=0, mask=blobs(shape, 3) > -1)
    labels[:10], image[:, 12:14, 5] = -1, np.nan
    labels[labels == 4] = -1
    options = {"channel_axis": 0, "nodata": np.nan}
    whole = superpix.analysis.statistics(labels, image, **options)
    lazy = da.from_array(labels.astype(np.int64), 10), da.from_array(image, (1, *[16] * len(shape)))
    table = statistics(*lazy, **options).compute()

    assert table.index.name == "label" and np.array_equal(table.area, whole.area)
    axes = {name: -1 - axis for axis, name in enumerate("xyz"[: len(shape)])}
    for column in table.columns[1:]:
        name, part = column.split("_")
        plural = {"minimum": "minima", "maximum": "maxima"}.get(name, name + "s")
        figures = getattr(whole, name if name in whole._fields else plural)
        at = [int(part)] if part.isdigit() else [axes[axis] for axis in part]
        np.testing.assert_allclose(table[column], figures[:, *at], 1e-9, 1e-7, err_msg=column)
    assert len(table.columns) == (18 if len(shape) == 2 else 24)
    assert np.array_equal(statistics(labels).compute().area, np.bincount(labels[labels >= 0]))
    assert statistics(np.full(shape, -1), image, channel_axis=0).compute().empty
