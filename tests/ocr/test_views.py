"""Which other views a reading gets, and which of them wins."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from ocr import geometry
from ocr.regions import Region
from ocr.views import STRETCH, fitted_crop, region_views, second_look


def reading(confidence, score=0.9, ink=None, text=None):
    pixels = np.full((32, 200), -0.4, np.float32)
    if ink is not None:
        pixels[ink] = 3
    region = Region(geometry.box_band(200, 20), score)
    strip = SimpleNamespace(pixels=pixels)
    return SimpleNamespace(confidence=confidence, region=region, strip=strip, text=text or str(confidence))


FITTED = geometry.box_band(200, 10) + 3


def tops_and_bottoms(one, views=region_views, fitted=FITTED):
    found = views(lambda *_: None if fitted is None else Region(fitted), one)
    return [tuple(view.band[:, 0, 1].round(1)) for view, _ in found]


@pytest.mark.parametrize(
    ("one", "views"),
    [
        (reading(0.95), []),
        (reading(0.95, ink=np.s_[0, 50:54]), [(-2.4, 20)]),
        (reading(0.95, ink=np.s_[-1, 50:60]), [(0, 22.4)]),
        (reading(0.95, ink=np.s_[0, ::3]), []),
        (reading(0.4), [(3, 13)]),
        (reading(0.01), []),
        (reading(0.4, score=0.6), []),
    ],
)
def test_views_are_for_unsure_text_and_for_cut_off_marks(one, views):
    assert tops_and_bottoms(one) == views


@pytest.mark.parametrize("fitted", [None, geometry.turned(FITTED)])
def test_a_fit_that_fails_or_faces_the_other_way_is_no_view(fitted):
    assert not tops_and_bottoms(reading(0.4), fitted=fitted)


@pytest.mark.parametrize(
    ("confidence", "fitted", "views"),
    [
        (0.95, FITTED, []),
        (0.2, FITTED, [(0, 20), *[(1.8, 14.2)] * 3]),
        (0.2, geometry.turned(FITTED), [(0, 20)] * 2),
        (0.2, None, [(0, 20)] * 2),
    ],
)
def test_an_unsure_crop_is_fitted(confidence, fitted, views):
    assert tops_and_bottoms(reading(confidence), fitted_crop, fitted) == views


@pytest.mark.parametrize(("first", "other", "kept"), [(0.4, 0.7, 0.7), (0.4, 0.41, 0.4)])
def test_another_view_must_be_clearly_surer(first, other, kept):
    views = partial(region_views, lambda *_: Region(FITTED))
    (best,) = second_look([reading(first)], lambda regions: [reading(other) for _ in regions], views)
    assert best.confidence == kept


def test_views_that_agree_outvote_a_surer_one():
    def read(regions):
        assert sorted(region.stretch for region in regions) == [1 / STRETCH, STRETCH]
        return [reading(0.6, text="SALE"), reading(0.65, text="Sa le")]

    (best,) = second_look([reading(0.7, text="BALE")], read, partial(fitted_crop, lambda *_: None))
    assert best.text == "Sa le"
