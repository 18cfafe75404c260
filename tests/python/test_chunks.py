"""A scale that chunks share, and segmenting chosen regions again."""

import numpy as np
import pytest
from skimage import data, measure

import superpix

PHOTO = data.coffee()[:160, :240]


def test_a_shared_scale_keeps_faint_noise_faint():
    noise = np.random.default_rng(0).random((80, 80))
    faint, loud = 500 + noise * 1e-3, noise * 1000
    scale = superpix.survey(loud, scale=superpix.survey(faint))
    assert np.array_equal(scale, superpix.merge_scales(*map(superpix.survey, (faint, loud))))
    flat = superpix.segment(np.full((80, 80), 500.0), 16, scale=scale)
    assert np.array_equal(superpix.segment(faint, 16, scale=scale), flat)
    assert not np.array_equal(superpix.segment(faint, 16), flat)


def test_wide_integers_share_a_scale_whatever_their_range():
    low = PHOTO[..., 0].astype(np.int64)
    scale = superpix.survey(low << 20, scale=superpix.survey(low))
    assert superpix.segment(low, 16, scale=scale).max() == 15


def test_a_wrong_scale_is_refused():
    with pytest.raises(ValueError, match="same format, sample type and channels; got image of"):
        superpix.segment(PHOTO, 16, scale=superpix.survey(PHOTO[..., 0]))
    with pytest.raises(ValueError, match="same format"):
        superpix.merge_scales(superpix.survey(PHOTO), superpix.survey(PHOTO / 255))
    with pytest.raises(ValueError, match="what superpix.survey returns, but is 0.5"):
        superpix.segment(PHOTO, 16, scale=0.5)


@pytest.mark.parametrize("method", ["fast", "accurate", "ergc", "cuts"])
def test_resegment_follows_an_edit_under_the_same_labels(method):
    labels, edited = superpix.segment(PHOTO, 100, method=method), PHOTO.copy()
    box = np.s_[50:90, 70:130]
    edited[box] = (0, 0, 255)
    truth, before = (edited == (0, 0, 255)).all(axis=-1), labels.copy()
    redrawn = superpix.resegment(edited, labels, labels[box], method=method)

    assert np.array_equal(labels, before)
    assert np.array_equal(np.unique(redrawn), np.arange(100))
    assert measure.label(redrawn, background=-1, connectivity=1).max() == 100
    assert np.isin(labels[redrawn != labels], labels[box]).all()
    strays = np.minimum(*(np.bincount(redrawn[side], minlength=100) for side in (truth, ~truth)))
    assert strays.sum() < 20


def test_resegment_names_bad_input():
    labels = superpix.segment(PHOTO, 20)
    assert np.array_equal(superpix.resegment(PHOTO, labels, []), labels)
    with pytest.raises(ValueError, match="occur in the labels"):
        superpix.resegment(PHOTO, labels, {3, 20})
    with pytest.raises(ValueError, match=r"labels has shape \(240, 160\)"):
        superpix.resegment(PHOTO, labels.T, [3])
