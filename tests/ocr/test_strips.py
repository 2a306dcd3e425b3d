import cv2
import numpy as np
import pytest

from ocr import geometry
from ocr.pyramid import Pyramid
from ocr.strips import StripGeometry


def picture(ink, ground, scale=1):
    image = np.full((40 * scale, 160 * scale, 3), ground, np.uint8)
    return cv2.rectangle(image, (20 * scale, 10 * scale), (60 * scale - 1, 30 * scale - 1), ink, cv2.FILLED)


def whole(image):
    return StripGeometry().cut(Pyramid(image), geometry.box_band(*image.shape[1::-1]))


@pytest.mark.parametrize(("ink", "ground"), [((255, 255, 255), (0, 0, 0)), ((220, 30, 30), (30, 127, 30))])
@pytest.mark.parametrize("scale", [1, 9])
def test_colour_and_size_do_not_change_the_strip(ink, ground, scale):
    expected = whole(picture((0, 0, 0), (255, 255, 255))).pixels
    assert np.abs(whole(picture(ink, ground, scale)).pixels - expected).mean() < 0.05


def test_a_turned_band_gives_the_upright_strip():
    image = picture((0, 0, 0), (255, 255, 255))
    strip = StripGeometry().cut(Pyramid(image[::-1, ::-1].copy()), geometry.turned(geometry.box_band(160, 40)))
    np.testing.assert_allclose(strip.pixels, whole(image).pixels, atol=0.15)


def test_points_project_onto_their_ink():
    strip = whole(picture((0, 0, 0), (255, 255, 255)))
    lit = np.flatnonzero(strip.pixels[16] > 1)
    np.testing.assert_allclose(strip.x_of(np.array([[20, 20], [60, 5]])), [lit[0], lit[-1] + 1], atol=1)


def test_a_strip_longer_than_opencv_allows_is_cut():
    image = np.full((32, 40_000, 3), 255, np.uint8)
    image[8:24, 39_000:39_100] = 0
    strip = whole(image)
    assert strip.pixels[16].argmax() / strip.width == pytest.approx(0.976, abs=0.003)
