"""Font files as faces whose glyphs are arrays, all at one capital height."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from fontTools.ttLib import TTFont
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from synth.alphabet import ALPHABET, VARIANTS
from synth.coverage import mapped_characters, truly_drawn

#: The nominal font size in pixels. Each face is scaled from it so that its capitals are `CAP_HEIGHT` high.
EM = 48
CAP_HEIGHT = 34
FONT_SUFFIXES = frozenset({".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"})

_FLAT_CAPITALS = "HET\u0397\u041d10"  # Latin, Greek eta, Cyrillic en, then digits for faces without letters
_VARIABLE_STYLES = ("Regular", "Bold", "Italic", "Bold Italic")


@dataclass(frozen=True, eq=False)
class Glyph:
    """One character's ink, placed from a pen on the baseline. Lengths are pixels; y grows downwards."""

    mask: NDArray[np.uint8]  # height x width, cropped to the ink, read-only; 0 x 0 for a space
    left: int
    top: int  # negative above the baseline
    advance: float


@dataclass(eq=False)
class Face:
    """One style of one font file. `covers` holds the characters that it draws as themselves."""

    name: str
    family: str
    path: Path
    covers: frozenset[str] = field(repr=False)
    size: float = EM
    index: int = 0  # within a font collection
    instance: str | None = None  # the named style of a variable font
    _font: ImageFont.FreeTypeFont | None = field(default=None, init=False, repr=False)
    _glyphs: dict[str, Glyph] = field(default_factory=dict, init=False, repr=False)

    def glyph(self, char: str) -> Glyph:
        """The glyph of a character in `covers`, drawn on first use."""
        glyph = self._glyphs.get(char)
        if glyph is None:
            if self._font is None:
                self._font = _open(self.path, self.size, self.index, self.instance)
            glyph = self._glyphs[char] = _space(self._font) if char == " " else _draw(self._font, char)
        return glyph

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_font": None, "_glyphs": {}}


def load_faces(
    paths: Iterable[Path], alphabet: str = ALPHABET, on_error: Callable[[Path, str], None] | None = None
) -> list[Face]:
    """Every face in the given font files and folders, sorted by path.

    A variable font gives its regular and bold styles. A symbol font gives a face that covers nothing. A file that is
    missing or corrupt goes to `on_error` with the cause; without `on_error` it raises `ValueError`.
    """
    wanted = frozenset(alphabet + "".join(forms for char, forms in VARIANTS.items() if char in alphabet))
    logging.getLogger("fontTools.ttLib.tables._h_e_a_d").setLevel(logging.ERROR)  # it warns of odd creation dates
    faces: list[Face] = []
    for path in font_files(paths):
        try:
            faces += list(_faces_of(path, wanted))
        except Exception as error:  # fontTools reports damaged tables with nearly every built-in exception
            cause = f"not a readable font ({error or type(error).__name__})" if path.exists() else "no such file"
            if on_error is None:
                raise ValueError(f"{path}: {cause}") from error
            on_error(path, cause)
    return faces


def font_files(paths: Iterable[Path]) -> list[Path]:
    """The given files, and the font files under the given folders, sorted and without repeats."""
    files: set[Path] = set()
    for path in map(Path, paths):
        if path.is_dir():
            found = (file for file in path.rglob("*") if file.suffix.lower() in FONT_SUFFIXES)
            files.update(file for file in found if file.is_file() and not file.name.startswith("."))
        else:
            files.add(path)
    return sorted(files)


def _faces_of(path: Path, wanted: frozenset[str]) -> Iterator[Face]:
    with path.open("rb") as file:
        header = file.read(12)
    count = int.from_bytes(header[8:], "big") if header.startswith(b"ttcf") else 1
    for index in range(count):
        with path.open("rb") as file:
            tables = TTFont(file, fontNumber=index, lazy=True)
            mapped = mapped_characters(tables, wanted)
            variable = "fvar" in tables
        for instance in _instances(path, index) if variable else [None]:
            yield _face(path, index, instance, mapped)


def _instances(path: Path, index: int) -> list[str | None]:
    names = {name.decode(errors="replace") for name in _open(path, EM, index, None).get_variation_names()}
    return [style for style in _VARIABLE_STYLES if style in names] or [None]


def _face(path: Path, index: int, instance: str | None, mapped: frozenset[str]) -> Face:
    font = _open(path, EM, index, instance)
    heights = (-font.getbbox(char, anchor="ls")[1] for char in _FLAT_CAPITALS if char in mapped)
    height = next((height for height in heights if height > EM / 8), CAP_HEIGHT)
    size = EM * CAP_HEIGHT / height
    covers = truly_drawn(font if size == EM else _open(path, size, index, instance), mapped - {" "}, _mask)
    family, style = font.getname()
    family = family or path.stem
    name = f"{family} {instance or style or ''}".strip()
    return Face(name, family, path, covers | {" "} if covers else covers, size, index, instance)


def _open(path: Path, size: float, index: int, instance: str | None) -> ImageFont.FreeTypeFont:
    # The basic layout applies no ligatures or contextual forms, and is the same on every machine.
    font = ImageFont.FreeTypeFont(path, size, index, layout_engine=ImageFont.Layout.BASIC)
    if instance is not None:
        font.set_variation_by_name(instance)
    return font


def _draw(font: ImageFont.FreeTypeFont, char: str) -> Glyph:
    left, top, right, bottom = map(int, font.getbbox(char, anchor="ls"))
    image = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(image).text((-left, -top), char, fill=255, font=font, anchor="ls")
    ink = image.getbbox()
    if ink is None:
        return Glyph(np.zeros((0, 0), np.uint8), 0, 0, font.getlength(char))
    return Glyph(np.asarray(image.crop(ink)), left + ink[0], top + ink[1], font.getlength(char))


def _mask(font: ImageFont.FreeTypeFont, char: str) -> NDArray[np.uint8]:
    return _draw(font, char).mask


def _space(font: ImageFont.FreeTypeFont) -> Glyph:
    """A blank of the font's own width, even where its space is missing, inked or too narrow to see."""
    return Glyph(np.zeros((0, 0), np.uint8), 0, 0, max(font.getlength(" "), EM / 8))
