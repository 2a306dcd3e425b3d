"""What the generator gives: pixels, and where each character lies in them."""

import re
from dataclasses import dataclass

import numpy as np

from synth.warps import Homography, Warp, enclose

_WORD = re.compile("[^ ]+")


@dataclass(frozen=True)
class TextLine:
    """One line of text. Coordinates are (x, y), with (0, 0) at the top-left corner of the first pixel."""

    text: str
    boxes: np.ndarray
    """(len(text), 4, 2): a box a character, clockwise from its top-left corner. It is as wide as the ink, leans with
    italics, and is as high as its word. A space's box is the gap."""
    band: np.ndarray
    """(2, k, 2): k points along the top of the line's ink, and k along its bottom."""
    curved: bool = False

    def warped(self, warp: Warp) -> "TextLine":
        if isinstance(warp, Homography):
            return TextLine(self.text, warp.move(self.boxes), warp.move(self.band), self.curved)
        return TextLine(self.text, enclose(warp, self.boxes), warp.move(self.band), curved=True)

    def words(self) -> list[tuple[str, np.ndarray]]:
        """Each word with its characters' boxes."""
        return [(word[0], self.boxes[word.start() : word.end()]) for word in _WORD.finditer(self.text)]


@dataclass(frozen=True)
class Sample:
    image: np.ndarray  # (height, width, 3) RGB, uint8
    lines: tuple[TextLine, ...]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)
