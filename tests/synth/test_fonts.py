import pickle
import shutil
import string
import unicodedata
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph as Outline
from fontTools.ttLib.tables.TupleVariation import TupleVariation

from synth.alphabet import ALPHABET, VARIANTS
from synth.fonts import CAP_HEIGHT, Face, load_faces

FONTS = Path(__file__).parents[2] / "assets" / "materials" / "fonts"
ROBOTO = FONTS / "plain" / "roboto" / "Roboto_400Regular.ttf"


@pytest.fixture(scope="module")
def faces() -> list[Face]:
    return load_faces([FONTS])


def redrawn(folder: Path, outlines: Callable[[Callable], dict[str, tuple[Outline, str]]]) -> Face:
    """Roboto with some characters' outlines replaced. `outlines` gets a function that copies a character's."""
    font = TTFont(ROBOTO)
    cmap, glyphs = font.getBestCmap(), font.getGlyphSet()

    def copy(char: str, scale: float = 1) -> tuple[Outline, str]:
        name = cmap.get(ord(char), ".notdef")
        points, ends, flags = font["glyf"][name].getCoordinates(font["glyf"])
        outline = TTGlyphPen(glyphs).glyph()
        outline.coordinates, outline.endPtsOfContours, outline.flags = points.copy(), list(ends), flags
        outline.numberOfContours = len(ends)
        outline.coordinates.scale((scale, scale))
        return outline, name

    for char, (outline, source) in outlines(copy).items():
        font["glyf"][cmap[ord(char)]] = outline
        font["hmtx"][cmap[ord(char)]] = font["hmtx"][source]
    font.save(folder / "font.ttf")
    return load_faces([folder])[0]


def test_alphabet_is_normalised_and_has_no_repeats():
    assert unicodedata.normalize("NFC", ALPHABET) == ALPHABET
    assert len(set(ALPHABET)) == len(ALPHABET)
    assert set(VARIANTS) <= set(ALPHABET)
    assert not set("".join(VARIANTS.values())) & set(ALPHABET)


def test_faces_are_sorted_and_share_a_capital_height(faces):
    assert len(faces) >= 30
    assert [face.path for face in faces] == sorted(face.path for face in faces)
    for face in faces:
        assert abs(-face.glyph("H").top - CAP_HEIGHT) <= 2, face.name


def test_glyphs_are_cropped_to_their_ink(faces):
    for face in faces[::4]:
        assert face.glyph(" ").mask.shape == (0, 0)
        assert face.glyph(" ").advance > 0
        for char in face.covers - {" "}:
            mask = face.glyph(char).mask
            assert mask.dtype == np.uint8
            assert all(edge.any() for edge in (mask[0], mask[-1], mask[:, 0], mask[:, -1])), (face.name, char)


def test_glyphs_stand_on_the_baseline():
    (face,) = load_faces([ROBOTO])
    assert face.glyph("H").top + len(face.glyph("H").mask) == 0
    assert face.glyph("p").top + len(face.glyph("p").mask) > 5
    assert face.glyph("H") is face.glyph("H")


def test_a_whole_font_covers_the_alphabet_and_its_variants():
    (face,) = load_faces([ROBOTO])
    assert face.covers == set(ALPHABET + "".join(VARIANTS.values()))
    assert (face.family, face.name) == ("Roboto", "Roboto Regular")


def test_other_alphabets():
    alphabet = "ΑΒΓΔαβγδλωάАБВЕабвеё A"
    roboto, anton = (load_faces([path], alphabet + "字")[0] for path in (ROBOTO, FONTS / "plain" / "anton"))
    assert roboto.covers == set(alphabet)
    assert anton.covers == set("AΔ ")


@pytest.mark.parametrize("family", ["bebas-neue", "cinzel", "luckiest-guy"])
def test_capitals_only_fonts_cover_no_lower_case(family):
    (face,) = load_faces([FONTS / "display" / family])
    assert set(string.ascii_uppercase + string.digits) <= face.covers
    assert not any(char.islower() for char in face.covers)


def test_small_capitals_are_not_lower_case(tmp_path):
    face = redrawn(tmp_path, lambda copy: {char: copy(char.upper(), 0.75) for char in string.ascii_lowercase})
    assert "A" in face.covers
    assert not face.covers & set(string.ascii_lowercase)


def test_empty_undefined_and_unaccented_glyphs_are_left_out(tmp_path):
    face = redrawn(tmp_path, lambda copy: {"€": copy(" "), "£": copy("字"), "é": copy("e"), "Ł": copy("L")})
    assert set(ALPHABET) - face.covers == set("€£éŁ")


def test_a_dingbat_font_covers_nothing(tmp_path):
    pictures = "*#©§%+@®<>°/~"
    face = redrawn(tmp_path, lambda copy: {c: copy(pictures[i % 13]) for i, c in enumerate(string.ascii_letters)})
    assert not face.covers


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_web_fonts(tmp_path, flavor):
    font = TTFont(ROBOTO)
    font.flavor = flavor
    font.save(tmp_path / f"font.{flavor}")
    (web,), (plain,) = load_faces([tmp_path]), load_faces([ROBOTO])
    assert web.covers == plain.covers
    assert np.array_equal(web.glyph("g").mask, plain.glyph("g").mask)


def test_a_collection_gives_each_of_its_faces(tmp_path):
    collection = TTCollection()
    collection.fonts = [TTFont(ROBOTO), TTFont(next(FONTS.glob("plain/anton/*.ttf")))]
    collection.save(tmp_path / "both.ttc")
    assert [face.family for face in load_faces([tmp_path])] == ["Roboto", "Anton"]


def test_a_variable_font_gives_its_regular_and_bold(tmp_path):
    builder = FontBuilder(font=TTFont(ROBOTO))
    styles = [{"location": {"wght": w}, "stylename": s} for w, s in ((100, "Thin"), (400, "Regular"), (700, "Bold"))]
    builder.setupFvar([("wght", 100, 400, 700, "Weight")], styles)
    name = builder.font.getBestCmap()[ord("H")]
    wider = [(x, 0) for x, _ in builder.font["glyf"][name].coordinates] + [(0, 0)] * 4
    builder.setupGvar({name: [TupleVariation({"wght": (0, 1, 1)}, wider)]})
    builder.save(tmp_path / "variable.ttf")
    regular, bold = load_faces([tmp_path])
    assert (regular.name, bold.name) == ("Roboto Regular", "Roboto Bold")
    assert bold.glyph("H").mask.shape[1] > 1.5 * regular.glyph("H").mask.shape[1]


def test_a_used_face_can_be_pickled():
    (face,) = load_faces([ROBOTO])
    mask = face.glyph("a").mask
    copy = pickle.loads(pickle.dumps(face))
    assert copy.covers == face.covers
    assert np.array_equal(copy.glyph("a").mask, mask)


@pytest.mark.parametrize("content", [b"", b"not a font", ROBOTO.read_bytes()[:900]], ids=["empty", "text", "cut"])
def test_a_corrupt_font_is_named(tmp_path, content):
    shutil.copy(ROBOTO, tmp_path)
    (tmp_path / "bad.ttf").write_bytes(content)
    errors = []
    assert len(load_faces([tmp_path], on_error=lambda path, cause: errors.append((path.name, cause)))) == 1
    assert [name for name, cause in errors if "not a readable font" in cause] == ["bad.ttf"]
    with pytest.raises(ValueError, match=r"bad\.ttf"):
        load_faces([tmp_path])


def test_a_missing_font_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"gone\.ttf: no such file"):
        load_faces([tmp_path / "gone.ttf"])
