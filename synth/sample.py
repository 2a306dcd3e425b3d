"""What the generator gives: pixels, and where each character lies in them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

Move = Callable[[np.ndarray], np.ndarray]  # points of shape (..., 2) -> the same points elsewhere


@dataclass(frozen=True)
class TextLine:
    """One line of text. Coordinates are (x, y), with (0, 0) at the top-left corner of the first pixel."""

    text: str
    boxes: np.ndarray
    """(len(text), 4, 2): a box a character, clockwise from its top-left corner. It is as wide as the ink, leans with
    italics, and is as high as its word. A space's box is the gap."""
    band: np.ndarray
    """(2, k, 2): k points along the top of the line's ink, and k along its bottom."""

    def moved(self, move: Move) -> "TextLine":
        points = move(np.concatenate([self.boxes.reshape(-1, 2), self.band.reshape(-1, 2)]))
        split = 4 * len(self.text)
        return replace(self, boxes=points[:split].reshape(-1, 4, 2), band=points[split:].reshape(2, -1, 2))

    def words(self) -> list[tuple[str, np.ndarray]]:
        """Each word with its characters' boxes."""
        return [(word[0], self.boxes[word.start() : word.end()]) for word in re.finditer("[^ ]+", self.text)]


@dataclass(frozen=True)
class Sample:
    image: np.ndarray  # (height, width, 3) RGB, uint8
    lines: tuple[TextLine, ...]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)
