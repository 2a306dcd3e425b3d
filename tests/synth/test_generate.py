from dataclasses import replace
from itertools import islice
from random import Random

import cv2
import numpy as np
import pytest

from synth import generate, legibility
from synth.augment import distort
from synth.crops import crop
from synth.generate import Generator
from synth.materials import NothingToDrawError
from synth.palette import learn_palette
from synth.sample import Sample
from synth.segments import SEGMENT_FACES, SegmentFace
from synth.text import Writer


def same(a: Sample, b: Sample) -> bool:
    return a.text == b.text and np.array_equal(a.image, b.image)


@pytest.mark.parametrize("kind", ["chars", "words", "lines", "scenes"])
def test_any_sample_can_be_made_alone_and_depends_on_the_seed(materials, kind):
    samples = list(getattr(generate, kind)(materials, 5, seed=3))
    assert len(samples) == 5 and all(s.image.dtype == np.uint8 and s.image.shape[2] == 3 for s in samples)
    assert same(samples[4], Generator(kind, materials, 3)[4])
    assert not same(samples[4], samples[3]) and not same(samples[4], Generator(kind, materials, 4)[4])
    shapes = {"chars": lambda t: len(t) == 1, "words": lambda t: " " not in t, "lines": lambda t: " " in t}
    assert all(shapes.get(kind, bool)(sample.text) for sample in samples)


def test_each_of_the_users_words_is_drawn_before_any_is_repeated(materials):
    own = replace(materials, texts=("Zoë d'Arc", "iPhone", "x-1", "no 日本"))
    texts = [sample.text for sample in islice(generate.words(own), 8)]
    assert sorted(texts[:4]) == sorted(texts[4:]) == ["Zoë", "d'Arc", "iPhone", "x-1"]
    assert {sample.text for sample in generate.lines(own, 3)} == {"Zoë d'Arc", "iPhone", "x-1"}


def test_the_users_quotes_and_dashes_are_drawn_as_they_stand(materials):
    for own, typographic in ((materials, True), (replace(materials, texts=("a-b",)), False)):
        assert any(own.style_for("a-b", Random(seed)).typographic for seed in range(30)) == typographic


def test_a_face_is_never_given_a_character_that_it_lacks(materials):
    capitals = [face for face in materials.faces if "a" not in face.covers]
    assert capitals and not {materials.face_for("Sale", Random(seed)) for seed in range(500)} & set(capitals)
    assert all(sample.text == sample.text.upper() for sample in generate.words(replace(materials, faces=capitals), 20))
    assert crop("sale", Writer(replace(materials, faces=capitals)), Random(0)) is None


def test_materials_that_draw_nothing_say_so(materials):
    with pytest.raises(NothingToDrawError, match="no face"):
        next(generate.words(replace(materials, texts=("日本",))))
    with pytest.raises(NothingToDrawError, match="64x64"):
        next(generate.scenes(replace(materials, texts=("W" * 40,)), size=(64, 64)))


def test_only_numbers_are_drawn_in_seven_segments(materials):
    def share(text: str) -> float:
        return np.mean([isinstance(materials.face_for(text, Random(seed)), SegmentFace) for seed in range(400)])

    assert 0.03 < share("12:45") < 0.12 and share("12am") == share("...") == 0
    pieces = [cv2.connectedComponents(np.uint8(SEGMENT_FACES[0].glyph(c).mask > 200), None, 4)[0] for c in "0123456789"]
    assert [count - 1 for count in pieces] == [6, 2, 5, 5, 4, 5, 6, 3, 7, 6]


def test_lone_marks_keep_their_height_on_the_line(writer, monkeypatch):
    inks = []
    monkeypatch.setattr(legibility, "is_faint", lambda image, ink: inks.append(ink))
    monkeypatch.setattr("synth.crops._neighbours", lambda *args, **kwargs: [])
    for mark, is_low in (("'", False), (",", True)):
        for seed in range(10):
            crop(mark, writer, Random(seed))
            assert (np.average(np.arange(len(inks[-1])), weights=inks[-1].sum(axis=1)) > len(inks[-1]) / 2) == is_low


@pytest.fixture
def ink() -> np.ndarray:
    return cv2.putText(np.zeros((30, 110), np.uint8), "minimum", (4, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.7, 255, 2)


def painted(ground: np.ndarray, ink: np.ndarray, colour: tuple[int, int, int]) -> np.ndarray:
    return np.where(ink[..., None] > 127, colour, ground).astype(np.uint8)


def test_pale_or_smeared_text_is_faint(ink):
    grey = np.full((*ink.shape, 3), 128, np.uint8)
    assert not legibility.is_faint(painted(grey, ink, (170, 107, 128)), ink)  # as bright as its ground, but red
    assert legibility.is_faint(painted(grey, ink, (134, 134, 134)), ink)
    assert legibility.is_faint(cv2.blur(painted(grey, ink, (200, 200, 200)), (13, 1)), ink)


def test_one_letter_on_ground_of_its_own_colour_hides_the_text(ink):
    ground = np.full((*ink.shape, 3), 200, np.uint8)
    ground[:, 50] = 20
    assert not legibility.is_hidden(ground, painted(ground, ink, (20, 20, 20)), ink, 14)
    ground[:, 40:56] = 20
    assert legibility.is_hidden(ground, painted(ground, ink, (20, 20, 20)), ink, 14)


def test_a_crop_that_is_soft_already_is_blurred_less(ink):
    sharp = cv2.resize(painted(np.zeros((*ink.shape, 3)), ink, (255, 255, 255)), None, fx=3, fy=3)
    soft = cv2.blur(sharp, (25, 1))
    assert legibility.is_smeared(soft, 42) and not legibility.is_smeared(sharp, 42)
    as_crop, as_photo = (
        sum(cv2.norm(distort(soft, Random(seed), 42, keep, ["defocus"]).image, soft) for seed in range(8))
        for keep in (None, [])
    )
    assert as_crop < 0.3 * as_photo


def test_illegible_crops_are_rejected(writer, monkeypatch):
    monkeypatch.setattr("synth.camera.photograph", lambda image, *args: image // 40)
    assert not any(crop("faint", writer, Random(seed)) for seed in range(10))


def test_the_palette_has_ink_then_ground_and_no_pair_too_alike(ink):
    blue = np.full((*ink.shape, 3), (10, 20, 200), np.uint8)
    palette = learn_palette([painted(blue, ink, (250, 240, 0)), painted(blue, ink, (20, 30, 210))])
    assert palette.tolist() == [[[250, 240, 0], [10, 20, 200]]]
