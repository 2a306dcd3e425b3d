"""Which other views a reading gets, and which of them wins."""

from types import SimpleNamespace

import numpy as np
import pytest

from ocr import geometry
from ocr.regions import Region
from ocr.views import region_views, second_look


def reading(confidence, score=0.9, ink=None):
    pixels = np.full((32, 200), -0.4, np.float32)
    if ink is not None:
        pixels[ink] = 3
    region = Region(geometry.box_band(200, 20), score)
    return SimpleNamespace(confidence=confidence, region=region, strip=SimpleNamespace(pixels=pixels))


def tops_and_bottoms(one):
    return [tuple(view.band[:, 0, 1].round(1)) for view, _ in region_views(one)]


@pytest.mark.parametrize(
    ("one", "views"),
    [
        (reading(0.95), []),
        (reading(0.95, ink=np.s_[0, 50:54]), [(-2.4, 20)]),
        (reading(0.95, ink=np.s_[-1, 50:60]), [(0, 22.4)]),
        (reading(0.95, ink=np.s_[0, ::3]), []),
        (reading(0.4), [(-1.6, 21.6), (2, 18)]),
        (reading(0.4, score=0.6), []),
    ],
)
def test_views_are_for_unsure_text_and_for_cut_off_marks(one, views):
    assert tops_and_bottoms(one) == views


@pytest.mark.parametrize(("first", "other", "kept"), [(0.4, 0.7, 0.7), (0.4, 0.41, 0.4)])
def test_another_view_must_be_clearly_surer(first, other, kept):
    (best,) = second_look([reading(first)], lambda regions: [reading(other) for _ in regions], region_views)
    assert best.confidence == kept
