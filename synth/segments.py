"""Seven-segment digits, as on clocks, meters and fuel prices. They are drawn from geometry, and need no font."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from synth.fonts import CAP_HEIGHT, Face, Glyph

# A segment joins two of the digit's six nodes: (left or right, top or middle or bottom).
_NODES = {"a": (0, 0, 1, 0), "b": (1, 0, 1, 1), "c": (1, 1, 1, 2), "d": (0, 2, 1, 2), "e": (0, 1, 0, 2)}
_NODES |= {"f": (0, 0, 0, 1), "g": (0, 1, 1, 1)}
_DIGITS = ("abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg")
_LIT = {"-": "g", **{str(digit): segments for digit, segments in enumerate(_DIGITS)}}
_DOTS = {".": (2.0,), ":": (0.55, 1.45)}  # their rows, in nodes
_FINE = 4  # drawn this many times as large, then reduced

SEGMENT_CHARS = frozenset([*_LIT, *_DOTS, " "])


@dataclass(eq=False)
class SegmentFace(Face):
    width: float = 18
    stroke: float = 4
    slant: float = 0

    def glyph(self, char: str) -> Glyph:
        if char not in self._glyphs:
            self._glyphs[char] = self._drawn(char)
        return self._glyphs[char]

    def _drawn(self, char: str) -> Glyph:
        advance = self.stroke + 5 if char in _DOTS else self.width + 6
        canvas = np.zeros((CAP_HEIGHT * _FINE, CAP_HEIGHT * _FINE), np.uint8)
        for shape in self._shapes(char):
            shape[:, 0] += self.slant * (CAP_HEIGHT - shape[:, 1])
            cv2.fillConvexPoly(canvas, (shape * _FINE - 0.5).round().astype(np.int32), 255)
        mask = cv2.resize(canvas, (CAP_HEIGHT, CAP_HEIGHT), interpolation=cv2.INTER_AREA).astype(np.uint8)
        left, top, width, height = cv2.boundingRect(mask)
        return Glyph(mask[top : top + height, left : left + width], left, top - CAP_HEIGHT, advance)

    def _shapes(self, char: str) -> list[np.ndarray]:
        half = self.stroke / 2
        pitch = np.array([self.width - self.stroke, (CAP_HEIGHT - self.stroke) / 2])
        square = half * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        shapes = [square + half + pitch * (0, row) for row in _DOTS.get(char, ())]
        for segment in _LIT.get(char, ""):
            start, end = half + np.reshape(_NODES[segment], (2, 2)) * pitch
            along = (end - start) / np.linalg.norm(end - start)
            start, end, tip, side = start + 0.9 * along, end - 0.9 * along, half * along, half * along[::-1]
            shapes.append(
                np.array([start, start + tip + side, end - tip + side, end, end - tip - side, start + tip - side])
            )
        return shapes


SEGMENT_FACES = tuple(
    SegmentFace("Seven-segment", "Seven-segment", Path(), SEGMENT_CHARS, width=width, stroke=stroke, slant=slant)
    for width, stroke, slant in product((18, 21), (3.2, 4.2, 5.2), (0, 0.13))
)
