"""Labels in the form that the oracles need: bands that face the way they read, and a box for every character."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from ocr import geometry
from ocr.datasets import Dataset, Example
from ocr.datasets.bands import facing, label_band
from ocr.page import Line


@dataclass(frozen=True, eq=False)
class TrueLine:
    text: str
    band: np.ndarray
    boxes: np.ndarray | None  # (len(text), 4, 2), spaces included, clockwise from the top left; None if not labelled

    def spread(self) -> "TrueLine":
        """With boxes of equal width. They only carry the text through the stages, and are no truth about cuts."""
        return TrueLine(self.text, self.band, _divided(self.band, len(self.text)))


def true_lines(example: Example, crop: tuple[int, int] | None = None) -> list[TrueLine]:
    """The labelled regions that are at least a pixel across; or the one line of a `crop` of that width and height."""
    if crop:
        return [TrueLine(line.text, geometry.box_band(*crop), _boxes(line)) for line in example.lines]
    lines = (TrueLine(line.text, label_band(line), _boxes(line)) for line in example.lines)
    return [line for line in lines if min(geometry.band_size(line.band)) >= 1]


def is_boxed(line: Line) -> bool:
    return bool(line.words) and all(word.chars for word in line.words)


def unboxed_words(dataset: Dataset) -> tuple[int, int]:
    """How many words lack character boxes, and how many there are. A crop counts as one."""
    lines = [line for example in dataset.examples for line in example.lines]
    sizes = [1 if dataset.kind == "crops" else len(line.text.split()) for line in lines]
    return sum(size for size, line in zip(sizes, lines, strict=True) if not is_boxed(line)), sum(sizes)


def _divided(band: np.ndarray, parts: int) -> np.ndarray:
    top, bottom = geometry.rungs(band, np.linspace(0, 1, parts + 1))
    return np.stack([top[:-1], top[1:], bottom[1:], bottom[:-1]], axis=1)


def _boxes(line: Line) -> np.ndarray | None:
    if not is_boxed(line):
        return None
    ink = list(_ink_boxes(line))
    ends = set(accumulate(len(word) for word in line.text.split()))
    boxes = ink[:1]
    for place, (before, after) in enumerate(pairwise(ink), 1):
        if place in ends:
            boxes.append(np.array([before[1], after[0], after[3], before[2]]))
        boxes.append(after)
    return np.array(boxes)


def _ink_boxes(line: Line) -> Iterator[np.ndarray]:
    """Each character's box, turned to face its neighbours. A letter with combining marks shares its box with them."""
    chars = [char for word in line.words for char in word.chars]
    centres = np.array([np.mean(char.polygon, axis=0) for char in chars])
    headings = np.gradient(centres, axis=0) if len(chars) > 1 else np.diff(chars[0].polygon[:2], axis=0)
    for char, heading in zip(chars, headings, strict=True):
        yield from _divided(facing(char.polygon, heading), len(char.text))
