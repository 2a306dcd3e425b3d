"""The stages chained: first with fakes, then with the bundled model on rendered text."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import ocr
from ocr import geometry, sharing
from ocr.files import ASSETS
from ocr.pyramid import Pyramid
from ocr.regions import Region
from ocr.segmentation import Segmentation
from ocr.strips import StripGeometry


class Boxes:
    def __init__(self, *regions):
        self.regions = list(regions)

    def detect(self, image):
        return self.regions


class Fifths:
    def segment(self, strips):
        return [Segmentation.of(np.linspace(0, strip.width, 6)) for strip in strips]


class Speller:
    """Reads "ab cd" surely in strips that face right, and unsurely in others."""

    alphabet = "ab cd"

    def classify(self, strips, spans):
        sure = [0.999 if geometry.direction(strip.band)[0] > 0 else 0.1 for strip in strips]
        return [np.log(np.where(np.eye(5), p, 0.0002 if p > 0.5 else 0.09)) for p in sure]


def fake(*regions, **options):
    strips = StripGeometry(side_margin=0)
    pipeline = ocr.Pipeline(Boxes(*regions), Fifths(), Speller(), strips=strips, **options)
    return pipeline.read(np.zeros((200, 300, 3), np.uint8))


BAND = geometry.box_band(100, 20) + np.array([50, 40])


def test_words_and_characters_land_in_the_image():
    (line,) = fake(Region(BAND)).lines
    assert line.text == "ab cd"
    assert line.polygon == ((50, 40), (150, 40), (150, 60), (50, 60))
    assert line.words[1].polygon == ((110, 40), (150, 40), (150, 60), (110, 60))
    assert line.words[0].chars[1].polygon == ((70, 40), (90, 40), (90, 60), (70, 60))
    assert 0.9 < line.confidence <= 1


def test_a_line_found_upside_down_is_turned():
    (line,) = fake(Region(geometry.turned(BAND), facing=0.1)).lines
    assert line.polygon[0] == (50, 40)


def test_a_known_direction_is_never_turned():
    (line,) = fake(Region(geometry.turned(BAND))).lines
    assert line.polygon[0] != (50, 40)


def test_rival_views_of_one_line_give_one_line():
    assert len(fake(Region(BAND, 0.9), Region(BAND + 2, 0.8, level=1), Region(BAND + 100)).lines) == 2


def test_doubtful_regions_are_dropped():
    assert not fake(Region(BAND, score=0.3), min_confidence=0.3).lines


@pytest.fixture(scope="module")
def pipeline():
    return ocr.Pipeline.load()


def rendered(text, size=32, ink="black", ground="white", margin=30):
    """In Pillow's own font, which training has not seen."""
    font = ImageFont.load_default(size)
    left, top, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, font, spacing=size // 2)
    image = Image.new("RGB", (right - left + 2 * margin, bottom - top + 2 * margin), ground)
    ImageDraw.Draw(image).text((margin - left, margin - top), text, ink, font, spacing=size // 2)
    return image


NOTICE = "Market closes early\nTickets $4.50 each"


@pytest.mark.parametrize("size", [14, 32, 150])
def test_the_bundled_model_reads_any_size(pipeline, size):
    assert pipeline.read(rendered(NOTICE, size)).text == NOTICE


@pytest.mark.parametrize("degrees", [25, 90, 180, 270])
def test_the_bundled_model_reads_any_direction(pipeline, degrees):
    image = rendered(NOTICE).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert pipeline.read(image).text == NOTICE


@pytest.mark.parametrize(("ink", "ground"), [("white", "navy"), ((220, 30, 30), (30, 127, 30))])
def test_the_bundled_model_reads_any_colours(pipeline, ink, ground):
    assert pipeline.read(rendered(NOTICE, 32, ink, ground)).text == NOTICE


@pytest.mark.parametrize("cropped", [False, True])
@pytest.mark.parametrize(("text", "margin"), [("Gate 42", 0), ("5", 12)])
def test_the_bundled_model_reads_crops(pipeline, text, margin, cropped):
    assert pipeline.read(rendered(text, 40, margin=margin), cropped).text == text


@pytest.mark.parametrize("degrees", [-22, 22])
def test_the_fitter_follows_a_tilted_word_through_its_crop(pipeline, degrees):
    crop = rendered("Harbour", 60, margin=4).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    region = pipeline.fitter.fit(Pyramid(np.asarray(crop)), geometry.box_band(*crop.size), slack=1)
    x, y = geometry.direction(region.band)
    assert np.degrees(np.arctan2(-y, x)) == pytest.approx(degrees, abs=5)
    assert pipeline.read(crop, cropped=True).text == "Harbour"


def test_a_fit_reaches_both_ends_and_a_blank_has_none(pipeline):
    crop = np.pad(rendered("Harbour lights", margin=8), ((0, 0), (0, 120), (0, 0)), constant_values=255)
    whole = geometry.box_band(*crop.shape[1::-1])
    assert pipeline.fitter.fit(Pyramid(crop), whole, slack=0.5).band[..., 0].max() > crop.shape[1] - 25
    assert pipeline.fitter.fit(Pyramid(np.full_like(crop, 255)), whole, slack=0.5) is None


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_crop_is_read(pipeline, degrees):
    assert pipeline.read(rendered("Harbour", margin=5).rotate(degrees, expand=True), cropped=True).text == "Harbour"


def test_one_line_upside_down_among_others_is_read(pipeline):
    upright, turned = rendered(NOTICE), rendered("Keep this side up").rotate(180)
    page = Image.new("RGB", (500, 300), "white")
    page.paste(upright)
    page.paste(turned, (0, 180))
    assert "Keep this side up" in pipeline.read(page).text


def test_a_crop_never_reaches_the_detector(pipeline):
    blurred = rendered("Gate", 9, margin=2)
    assert replace(pipeline, detector=None).read(blurred, cropped=True) == pipeline.read(blurred, cropped=True)


def test_threads_share_a_large_page_and_give_the_same(pipeline):
    page, seen = np.tile(rendered("Platform 12", margin=90), (8, 4, 1)), set()

    class Watched:
        def segment(self, strips):
            seen.add(threading.get_ident())
            return pipeline.segmenter.segment(strips)

    with sharing.threads(2):
        shared = replace(pipeline, segmenter=Watched()).read(page)
    assert len(shared.words) == 64
    assert shared == pipeline.read(page)
    assert seen - {threading.get_ident()}


def test_accents_are_read(pipeline):
    font = ImageFont.truetype(ASSETS / "materials/fonts/plain/roboto/Roboto_400Regular.ttf", 36)
    image = Image.new("RGB", (520, 90), "white")
    ImageDraw.Draw(image).text((20, 20), "Café Müller señal 5€", "black", font)
    assert pipeline.read(image).text == "Café Müller señal 5€"


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (300, 400)])
def test_noise_holds_no_text(pipeline, shape):
    assert not pipeline.read(np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)).lines


def test_threads_share_a_pipeline(pipeline):
    images = [rendered(f"Room {n}") for n in range(10, 18)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pipeline.read, images)) == [pipeline.read(image) for image in images]


def test_true_regions_can_replace_the_detector(pipeline):
    image = rendered("Platform", margin=20)
    band = geometry.box_band(image.width - 40, image.height - 40) + 20
    assert replace(pipeline, detector=Boxes(Region(band))).read(image).text == "Platform"
