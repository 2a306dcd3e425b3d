"""What the generator gives: pixels, and where each character lies in them."""

import math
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


def outline(boxes: np.ndarray) -> np.ndarray:
    """The polygon round a word's boxes, clockwise from its top-left corner: four points, or more if it is curved."""
    quads = boxes.tolist()
    (left, top), (right, end_top) = quads[0][0], quads[-1][1]
    dx, dy = right - left, end_top - top
    (x, y), slack = quads[len(quads) // 2][0], 0.05 * math.dist(quads[0][0], quads[0][3])
    if abs((x - left) * dy - (y - top) * dx) > slack * math.hypot(dx, dy):
        joints = (boxes[:-1, [1, 2]] + boxes[1:, [0, 3]]) / 2
        rungs = np.concatenate([boxes[:1, [0, 3]], joints, boxes[-1:, [1, 2]]])
        return np.concatenate([rungs[:, 0], rungs[::-1, 1]])
    # An f or a j may reach past its neighbour at the end of the word.
    first = min(quads[:3], key=lambda quad: quad[0][0] * dx + quad[0][1] * dy)
    last = max(quads[-3:], key=lambda quad: quad[1][0] * dx + quad[1][1] * dy)
    return np.array([first[0], last[1], last[2], first[3]])


@dataclass(frozen=True)
class Sample:
    image: np.ndarray  # (height, width, 3) RGB, uint8
    lines: tuple[TextLine, ...]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)
