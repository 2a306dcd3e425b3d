"""Set glyphs in a line, and draw lines as a mask of ink. Units are the glyphs' own pixels: capitals are 34 high."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import cv2
import numpy as np

from synth.alphabet import VARIANTS
from synth.fonts import Face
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
    same_width = {"i", "m"} <= face.covers and abs(face.glyph("i").advance - face.glyph("m").advance) < 1
    return Shape(min(slant, 0.5) if slant > 0.08 else 0.0, 2 * area / max(edge, 1), same_width)


@cache
def _extent(face: Face, char: str) -> tuple[float, float]:
    """From the pen to the ink's left and right ends, measured along the slant at the baseline."""
    glyph, slant = face.glyph(char), shape_of(face).slant
    if not slant:
        return glyph.left, glyph.left + glyph.mask.shape[1]
    rows, columns = np.nonzero(glyph.mask > glyph.mask.max() // 4)
    upright = columns + glyph.left + slant * (rows + glyph.top + 0.5)
    return float(upright.min()), float(upright.max()) + 1


@cache
def _profiles(face: Face, char: str) -> np.ndarray:
    """For each row, the white between the glyph's box and its ink: on the left, and on the right."""
    glyph = face.glyph(char)
    ink = glyph.mask > 64
    white = np.where(ink.any(axis=1), [ink.argmax(axis=1), ink[:, ::-1].argmax(axis=1)], 99)
    profiles = np.full((2, 2 * _ROWS), 99, np.uint8)
    profiles[:, np.clip(np.arange(len(ink)) + glyph.top + _ROWS, 0, 2 * _ROWS - 1)] = white
    return cv2.erode(profiles, np.ones((1, 7), np.uint8))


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
    def draw(cls, face: Face, rng: Random, printed: bool = False) -> "Style":
        roll = 1.0 if printed else rng.random()
        tracking = rng.uniform(5, 22) if roll < 0.06 else rng.uniform(-2.5, 5) if roll < 0.45 else rng.uniform(-0.6, 1)
        bounce = rng.uniform(1, 3) if not printed and rng.random() < 0.03 else 0
        space = rng.uniform(0.8, 1.15) if rng.random() < 0.7 else rng.uniform(1, 2)
        return cls(face, tracking, space, rng.random() < 0.7, bounce, rng.random() < 0.35)


@dataclass(frozen=True)
class Setting:
    """A line that is set but not yet drawn."""

    line: TextLine
    stamps: Sequence[tuple[np.ndarray, int, int]]  # each glyph's mask, left and top

    def at(self, x: float, y: float) -> "Setting":
        dx, dy = round(x), round(y)
        stamps = [(mask, left + dx, top + dy) for mask, left, top in self.stamps]
        return Setting(self.line.moved(lambda points: points + (dx, dy)), stamps)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right, bottom."""
        (top_left, *_, top_right), (bottom_left, *_, bottom_right) = self.line.band.tolist()
        return bottom_left[0], top_left[1], max(top_right[0], bottom_right[0]), bottom_left[1]


def set_line(text: str, style: Style, rng: Random) -> Setting:
    """Set `text`, whose words have one space between them, with the pen starting at (0, 0) on the baseline."""
    face, shape = style.face, shape_of(style.face)
    space = max(face.glyph(" ").advance, 10) * style.space + max(style.tracking, -0.5) * 1.5
    stamps: list[tuple[np.ndarray, int, int]] = []
    cells: list[list[float]] = []  # left and right at the baseline, top, bottom
    pen = 0.0
    for word in text.split(" "):
        first, previous = len(stamps), ""
        spans = []
        for char in word:
            if style.typographic and char in VARIANTS and (variant := rng.choice(VARIANTS[char])) in face.covers:
                char = variant
            if previous == "f" and char in "il" and style.typographic and style.tracking < 1 and not shape.monospaced:
                # As in a ligature: the letters touch, and the f's hook stands in for the dot.
                char, pen = "ı" if char == "i" and "ı" in face.covers else char, pen - 1
            glyph, (left, right) = face.glyph(char), _extent(face, char)
            if previous and style.kerned and not shape.monospaced and (previous in KERNED or char in KERNED):
                pen += _kerning(face, previous, char)
            elif not previous and cells:  # overhanging letters must not close the gap between words
                pen = max(pen, cells[-1][1] + 0.75 * space - left)
            x, y = round(pen), round(rng.gauss(0, style.bounce)) if style.bounce else 0
            stamps.append((glyph.mask, x + glyph.left, y + glyph.top))
            spans.append((x + left + shape.slant * y, x + right + shape.slant * y))
            pen, previous = pen + glyph.advance + style.tracking, char
        top = min(y for _, _, y in stamps[first:])
        bottom = max(y + len(mask) for mask, _, y in stamps[first:])
        if cells:
            cells.append([cells[-1][1], spans[0][0], top, bottom])
        cells += [[left, right, top, bottom] for left, right in spans]
        pen += space
    table = np.array(cells)
    (left, _, top, _), (_, right, _, bottom) = table.min(axis=0), table.max(axis=0)
    band = np.empty((2, BAND_POINTS, 2))
    band[..., 0], band[0, :, 1], band[1, :, 1] = left + (right - left) * _STEPS, top, bottom
    boxes = table[:, [[0, 2], [1, 2], [1, 3], [0, 3]]]
    for points in (boxes, band) if shape.slant else ():
        points[..., 0] -= shape.slant * points[..., 1]
    return Setting(TextLine(text, boxes, band), stamps)


_STEPS = np.linspace(0, 1, BAND_POINTS)


def draw(settings: Sequence[Setting], margin: int) -> tuple[np.ndarray, tuple[int, int]]:
    """The mask of the settings' ink, and the position of its top-left corner."""
    stamps = [stamp for setting in settings for stamp in setting.stamps]
    left, top = min(x for _, x, _ in stamps) - margin, min(y for _, _, y in stamps) - margin
    right, bottom = max(x + m.shape[1] for m, x, _ in stamps), max(y + len(m) for m, _, y in stamps)
    canvas = np.zeros((bottom + margin - top, right + margin - left), np.uint8)
    for mask, x, y in stamps:
        place = canvas[y - top : y - top + len(mask), x - left : x - left + mask.shape[1]]
        np.maximum(place, mask, out=place)
    return canvas, (left, top)
