from random import Random

import cv2
import numpy as np
import pytest

from ocr.materials.folder import load_materials
from ocr.pyramid import Pyramid
from ocr.strips import straightened
from ocr.training.collage import SIZE, Cutout, collage


def bars(height=40, width=120):
    """Magenta strokes from (12, 6) to (106, 34), on white."""
    image = np.full((40, 120, 3), 255, np.uint8)
    for x in range(12, 104, 10):
        image[6:34, x : x + 4] = (255, 0, 255)
    return cv2.resize(image, (width, height))


def test_a_cutout_has_the_band_of_its_ink():
    np.testing.assert_allclose(Cutout.of(bars()).band, [[(12, 6), (106, 6)], [(12, 34), (106, 34)]], atol=1.5)


@pytest.mark.parametrize(
    "image",
    [
        bars(10, 30),
        bars(120, 30),
        cv2.warpAffine(bars(), np.array([[1, 0, 0], [0.3, 1, 0]]), (120, 76), borderValue=(255,) * 3),
    ],
    ids=["tiny", "tall", "tilted"],
)
def test_crops_whose_ink_cannot_be_placed_are_left_out(image):
    assert Cutout.of(image) is None


def test_each_band_of_a_collage_shows_its_word():
    materials, count = load_materials(), 0
    for seed in range(5):
        image, bands = collage([Cutout.of(bars())], materials, Random(seed))
        assert image.shape == (*SIZE[::-1], 3)
        for band in bands:
            red, green, blue = straightened(Pyramid(image), band, 60, 20).mean(axis=(0, 1))
            assert min(red, blue) > 250 and 130 < green < 180
            count += 1
    assert count > 15
