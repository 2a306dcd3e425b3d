"""Set glyphs in a line, and draw lines as a mask of ink. Units are the glyphs' own pixels: capitals are 34 high."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from synth.alphabet import VARIANTS
from synth.fonts import CAP_HEIGHT, Face
from synth.sample import TextLine

BAND_POINTS = 7
KERNED = frozenset("AVWYTLPFrvwyf7")
_ROWS = 64  # side profiles reach this far above and below the baseline


@dataclass(frozen=True)
class Shape:
    """How a face's letters are built."""

    slant: float  # x gained for each unit above the baseline
    stroke: float  # mean thickness of a stroke
    monospaced: bool


@cache
def shape_of(face: Face) -> Shape:
    drawn = sorted(face.covers - {" "})
    probes = [c for c in "HINEnu1ΗΝНП" if c in face.covers][:3] or drawn[:3]
    masks = [face.glyph(c).mask for c in probes]
    area = sum(int(mask.sum()) for mask in masks)
    edge = sum(int(np.abs(np.diff(np.pad(mask, 1).astype(int), axis=axis)).sum()) for mask in masks for axis in (0, 1))
    moments = cv2.moments(masks[0])
    slant = -moments["mu11"] / max(moments["mu02"], 1)
    narrow, wide = "im" if {"i", "m"} <= face.covers else "IM" if {"I", "M"} <= face.covers else "10"
    same_width = {narrow, wide} <= face.covers and abs(face.glyph(narrow).advance - face.glyph(wide).advance) < 1
    return Shape(min(slant, 0.5) if slant > 0.08 else 0.0, 2 * area / max(edge, 1), same_width)


class _Sort(NamedTuple):
    """A glyph with all that setting it needs, measured from the pen."""

    mask: np.ndarray
    left: int
    top: int
    right: int
    bottom: int
    start: float  # the ends of the ink, followed along the slant to the baseline
    end: float
    advance: float


@cache
def _sort(face: Face, char: str) -> _Sort:
    glyph, slant = face.glyph(char), shape_of(face).slant
    right, bottom = glyph.left + glyph.mask.shape[1], glyph.top + len(glyph.mask)
    start, end = float(glyph.left), float(right)
    if slant:
        rows, columns = np.nonzero(glyph.mask > glyph.mask.max() // 4)
        upright = columns + glyph.left + slant * (rows + glyph.top + 0.5)
        start, end = float(upright.min()), float(upright.max()) + 1
    return _Sort(glyph.mask, glyph.left, glyph.top, right, bottom, start, end, glyph.advance)


@cache
def _profiles(face: Face, char: str) -> np.ndarray:
    """For each row, the white between the glyph's box and its ink: on the left, and on the right."""
    glyph = face.glyph(char)
    ink = glyph.mask > 64
    white = np.where(ink.any(axis=1), [ink.argmax(axis=1), ink[:, ::-1].argmax(axis=1)], 99)
    profiles = np.full((2, 2 * _ROWS), 99, np.uint8)
    profiles[:, np.clip(np.arange(len(ink)) + glyph.top + _ROWS, 0, 2 * _ROWS - 1)] = white
    return cv2.erode(profiles, np.ones((1, 7), np.uint8))


@lru_cache(maxsize=8192)
def _kerning(face: Face, left: str, right: str) -> float:
    """Close part of the white that the two shapes leave between them, as in AV or To."""
    return -min(0.45 * int((_profiles(face, left)[1] + _profiles(face, right)[0]).min()), 4.5)


@dataclass(frozen=True)
class Style:
    face: Face
    tracking: float = 0.0  # added between letters
    space: float = 1.0  # times the face's own space
    kerned: bool = True
    bounce: float = 0.0  # how far letters stray from the baseline
    typographic: bool = False  # curly quotes and dashes in place of ASCII's

    @classmethod
    def draw(cls, face: Face, rng: Random, printed: bool = False, typographic_share: float = 0.35) -> "Style":
        roll = 1.0 if printed else rng.random()
        usual = (-2.5, 5) if roll < 0.47 else (-0.6, 1)
        tracking = rng.triangular(4, 36, 4) if roll < 0.09 else rng.uniform(*usual)
        bounce = rng.uniform(1, 3) if not printed and rng.random() < 0.03 else 0
        space = rng.uniform(0.75 if printed else 0.9, 1.15) if rng.random() < 0.75 else rng.uniform(1, 2)
        return cls(face, tracking, space, rng.random() < 0.7, bounce, rng.random() < typographic_share)


Cell = tuple[float, float, float, float]  # a character's left and right at the baseline, its top and its bottom
Stamp = tuple[np.ndarray, int, int, int, int]  # a glyph's mask, left, top, right and bottom


class Setting(NamedTuple):
    """A line that is set but not yet drawn. Cells and stamps are measured from `x` and `y`, where the pen starts."""

    text: str
    cells: Sequence[Cell]
    stamps: Sequence[Stamp]
    slant: float
    extent: Cell  # of all the cells
    x: int = 0
    y: int = 0

    def at(self, x: float, y: float) -> "Setting":
        return self._replace(x=round(x), y=round(y))

    def at_full_height(self) -> "Setting":
        """With cells that reach the baseline and the capitals' tops: only that tells , from ' and o from O."""
        *cells, extent = ((a, b, min(top, -CAP_HEIGHT), max(low, 0)) for a, b, top, low in (*self.cells, self.extent))
        return self._replace(cells=cells, extent=extent)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right, bottom."""
        left, right, top, bottom = self.extent
        return self.x + left - self.slant * bottom, self.y + top, self.x + right - self.slant * top, self.y + bottom

    def line(self, origin: tuple[int, int] = (0, 0), spread: float = 0) -> TextLine:
        """The truth in an image whose corner is at `origin`, for ink that has run `spread` beyond the glyphs."""
        x, y, slant = self.x - origin[0], self.y - origin[1], self.slant
        values: list[float] = []
        for char, (left, right, top, bottom) in zip(self.text + "\n", (*self.cells, self.extent), strict=True):
            more = -spread if char == " " else spread
            left, right, top, bottom = x + left - more, x + right + more, top - spread, bottom + spread
            above, below, top, bottom = slant * top, slant * bottom, y + top, y + bottom
            values += (left - above, top, right - above, top, right - below, bottom, left - below, bottom)
        quads = np.array(values).reshape(-1, 4, 2)
        return TextLine(self.text, quads[:-1], _BAND.dot(quads[-1]).reshape(2, -1, 2))


# From a quadrilateral's four corners to evenly spaced points along its top and its bottom.
_STEPS = np.linspace(0, 1, BAND_POINTS).tolist()
_BAND = np.array([(1 - u, u, 0, 0) for u in _STEPS] + [(0, 0, u, 1 - u) for u in _STEPS])


def set_line(text: str, style: Style, rng: Random) -> Setting:
    """Set `text`, whose words have one space between them, with the pen starting at (0, 0) on the baseline."""
    face, shape = style.face, shape_of(style.face)
    space = max(face.glyph(" ").advance, 10) * style.space + max(style.tracking, -0.5) * 1.5
    kerned = style.kerned and not shape.monospaced
    stamps: list[Stamp] = []
    cells: list[Cell] = []
    pen = 0.0
    for word in text.split(" "):
        previous, spans, tops, bottoms = "", [], [], []
        for char in word:
            if style.typographic and char in VARIANTS and (variant := rng.choice(VARIANTS[char])) in face.covers:
                char = variant
            mask, left, top, right, bottom, start, end, advance = _sort(face, char)
            if previous and kerned and (previous in KERNED or char in KERNED):
                pen += _kerning(face, previous, char)
            elif not previous and cells:  # overhanging letters must not close the gap between words
                pen = max(pen, cells[-1][1] + 0.65 * space - start)
            x, y = round(pen), round(rng.gauss(0, style.bounce)) if style.bounce else 0
            stamps.append((mask, x + left, y + top, x + right, y + bottom))
            spans.append((x + start + shape.slant * y, x + end + shape.slant * y))
            tops.append(y + top)
            bottoms.append(y + bottom)
            pen, previous = pen + advance + style.tracking, char
        top, bottom = min(tops), max(bottoms)
        if cells:
            cells.append((cells[-1][1], spans[0][0], top, bottom))
        cells += [(start, end, top, bottom) for start, end in spans]
        pen += space
    starts, ends, highs, lows = zip(*cells, strict=True)
    return Setting(text, cells, stamps, shape.slant, (min(starts), max(ends), min(highs), max(lows)))


def draw(settings: Sequence[Setting], margin: int) -> tuple[np.ndarray, tuple[int, int]]:
    """The mask of the settings' ink, and the position of its top-left corner."""
    xs, ys = [], []
    for setting in settings:
        _, lefts, tops, rights, bottoms = zip(*setting.stamps, strict=True)
        xs += [setting.x + min(lefts), setting.x + max(rights)]
        ys += [setting.y + min(tops), setting.y + max(bottoms)]
    origin = min(xs) - margin, min(ys) - margin
    canvas = np.zeros((max(ys) + margin - origin[1], max(xs) + margin - origin[0]), np.uint8)
    for setting in settings:
        x, y, reached = setting.x - origin[0], setting.y - origin[1], 0
        for mask, left, top, right, bottom in setting.stamps:
            place = canvas[y + top : y + bottom, x + left : x + right]
            if x + left >= reached and setting is settings[0]:  # nothing is there yet, and copying is quicker
                place[:] = mask
            else:
                np.maximum(place, mask, out=place)
            reached = max(reached, x + right)
    return canvas, origin
