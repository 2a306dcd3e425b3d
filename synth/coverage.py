"""Which characters a font draws as themselves, so that rendered text never has a wrong label."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
from fontTools import agl
from fontTools.ttLib import TTFont
from numpy.typing import NDArray
from PIL import ImageFont

from synth.alphabet import script_of

Mask = NDArray[np.uint8]
Draw = Callable[[ImageFont.FreeTypeFont, str], Mask]

_UNMAPPED = "\U0010fffd"
_STROKES = "-=\u2013\u2014\u2212"  # hinting can round a thin stroke away, and leave its box
_LARGEST_SYMBOL_FONT = 400  # glyphs
_THUMBNAIL = 12
# Lower-case letters whose shapes differ from their capitals', by the first word of their Unicode names.
_UNLIKE_CAPITALS = {"LATIN": "aedhr", "GREEK": "\u03b1\u03b3\u03b4\u03bb\u03c9", "CYRILLIC": "\u0430\u0431\u0435"}
_LATIN_PROBES = "aedhrAEDHRLSUC"
_SAME_SHAPE = 0.72  # correlation; true lower case reaches 0.63 among a thousand faces
_SHORTEST_ASCENDER = 1.13  # in x-heights; the most condensed true lower case has 1.17
_LETTER_LIKENESS = 0.06


def mapped_characters(tables: TTFont, wanted: frozenset[str]) -> frozenset[str]:
    """The wanted characters that the font's tables give a glyph of their own."""
    count = tables["maxp"].numGlyphs
    if count > _LARGEST_SYMBOL_FONT:  # reading its glyphs' names would be a quarter of the time to load it
        tables.setGlyphOrder([".notdef", *(f"glyph{number}" for number in range(1, count))])
    cmap = tables.getBestCmap() or {}
    names = {char: cmap[ord(char)] for char in wanted if cmap.get(ord(char), ".notdef") != ".notdef"}
    # Symbol fonts put other glyphs on the Latin letters, and their glyph names say so: "alpha", "a60".
    letters = [(char, agl.toUnicode(name, True)) for char, name in names.items() if char.isascii() and char.isalpha()]
    if sum(bool(named) and not named.isascii() for _, named in letters) > len(letters) / 2:
        return frozenset()
    # One glyph for three characters is a placeholder. Quotes, dashes and look-alikes across scripts do share glyphs.
    keys = {char: (name, char.isalpha() and script_of(char)) for char, name in names.items()}
    uses = Counter(key for char, key in keys.items() if unicodedata.category(char) not in ("Pd", "Pi", "Pf"))
    return frozenset(char for char, key in keys.items() if uses[key] < 3) - _undefined(tables, names)


def _undefined(tables: TTFont, names: dict[str, str]) -> set[str]:
    """Characters whose outline is a copy of the missing-glyph box's. Hinting may draw the two differently."""
    if "glyf" not in tables or tables.flavor == "woff2":  # where outlines are costly to reach, only ink is compared
        return set()
    outlines, offsets = tables.reader["glyf"], tables["loca"].locations
    numbers = {char: tables.getGlyphID(name) for char, name in names.items() if char != " "}
    return {char for char, i in numbers.items() if outlines[offsets[i] : offsets[i + 1]] == outlines[: offsets[1]]}


def truly_drawn(font: ImageFont.FreeTypeFont, chars: frozenset[str], draw: Draw) -> frozenset[str]:
    """Those of the mapped `chars` whose ink is neither empty nor the ink of something else."""

    @cache
    def box(char: str) -> tuple[float, float, float, float]:
        return font.getbbox(char, anchor="ls")

    @cache
    def mask(char: str) -> Mask:
        return draw(font, char)

    def same(a: str, b: str) -> bool:
        # Boxes cost far less than drawing, and tell nearly every pair apart.
        return box(a) == box(b) and np.array_equal(mask(a), mask(b))

    def missing(char: str) -> bool:
        height = box(char)[3] - box(char)[1]
        if height == 0 or ((height <= 2 or char in _STROKES) and not mask(char).size):
            return True
        return same(char, _UNMAPPED)

    inked = {char for char in chars if not missing(char)}
    if _is_pictures(inked, mask, draw):
        return frozenset()
    wrong = {char for char in inked if any(other in inked and same(char, other) for other in _stand_ins(char))}
    for script in {script_of(char) for char in inked if char.islower()}:
        letters = {char for char in inked if char.isalpha() and script_of(char) == script}
        if _has_one_case(script, letters, mask):
            # An X shorter than the D: the one case is lower, so the capitals are wrong too.
            if script == "LATIN" and {"D", "X"} <= letters and box("X")[1] > 0.85 * box("D")[1]:
                wrong |= letters
            wrong |= {char for char in letters if char.islower()}
    return frozenset(inked - wrong)


@cache
def _stand_ins(char: str) -> tuple[str, ...]:
    """The characters that a font which lacks `char` may draw in its place."""
    others = {"\u0131": "i", "\\": "¥", "¿": "?", "¡": "!", "Ð": "D"}.get(char, "")
    base, accented, _ = unicodedata.name(char, "").partition(" WITH ")
    if accented:
        try:
            others += unicodedata.lookup(base)
        except KeyError:
            others += unicodedata.normalize("NFD", char)[0]
    if char.islower() and len(char.upper()) == 1:
        others += char.upper()
    return tuple(other for other in others if other != char)


def _has_one_case(script: str, letters: set[str], mask: Callable[[str], Mask]) -> bool:
    """Whether a script's lower-case letters have the shapes of its capitals, at any size."""
    probes = _UNLIKE_CAPITALS.get(script) or sorted(char for char in letters if char.islower())[:12]
    pairs = [(char, char.upper()) for char in probes if char in letters and char.upper() in letters]
    likeness = [float(_shape(mask(lower)) @ _shape(mask(upper))) for lower, upper in pairs]
    if script == "LATIN" and set("dhxz") <= letters:
        ascenders, small = (min(len(mask(char)) for char in pair) for pair in ("dh", "xz"))
        if ascenders < _SHORTEST_ASCENDER * small:
            return True
    return bool(likeness) and float(np.median(likeness)) > _SAME_SHAPE


def _is_pictures(inked: set[str], mask: Callable[[str], Mask], draw: Draw) -> bool:
    """Whether the Latin letters look no more like themselves than like each other, as in a dingbat font."""
    kept = [i for i, char in enumerate(_LATIN_PROBES) if char in inked]
    if len(kept) < 5:
        return False
    likeness = np.stack([_shape(mask(_LATIN_PROBES[i])) for i in kept]) @ _reference_shapes(draw)[kept].T
    return bool(likeness.diagonal().mean() - likeness.mean() < _LETTER_LIKENESS)


@cache
def _reference_shapes(draw: Draw) -> NDArray[np.float32]:
    font = ImageFont.load_default(48)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return np.stack(
        [_shape(cv2.dilate(draw(font, char), np.ones((3, 3), np.uint8)).astype(np.uint8)) for char in _LATIN_PROBES]
    )


def _shape(mask: Mask) -> NDArray[np.float32]:
    """The ink stretched to a small square, as a vector of zero mean and unit length."""
    if not mask.size:
        return np.zeros(_THUMBNAIL**2, np.float32)
    shape = cv2.resize(mask, (_THUMBNAIL, _THUMBNAIL), interpolation=cv2.INTER_AREA).astype(np.float32).ravel()
    shape -= shape.mean()
    return shape / np.float32(np.linalg.norm(shape) + 1e-6)
