"""A decoded strip, and its words and characters placed back in the image."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from ocr import geometry
from ocr.confidence import Calibration, char_confidence
from ocr.decoding import Choice
from ocr.page import Char, Line, Word
from ocr.regions import Region
from ocr.segmentation import Segmentation
from ocr.strips import Strip


@dataclass(frozen=True)
class Reading:
    """What each stage made of one region."""

    region: Region
    strip: Strip
    segmentation: Segmentation
    log_p: np.ndarray  # the classifier's, for the segmentation's spans
    choices: list[Choice]
    calibration: Calibration

    @property
    def text(self) -> str:
        return "".join(choice.char for choice in self.choices)

    @cached_property
    def words(self) -> list[tuple[list[Choice], float]]:
        """Each word's characters, and its confidence."""
        words = [list(run) for is_space, run in groupby(self.choices, lambda c: c.char == " ") if not is_space]
        return [(word, self.calibration.confidence(word)) for word in words]

    @cached_property
    def confidence(self) -> float:
        """The mean over its characters of their word's confidence."""
        return sum(len(word) * p for word, p in self.words) / max(sum(len(word) for word, _ in self.words), 1)

    def line(self, keep: list[bool]) -> Line:
        """The record of the words marked in `keep`, of which there is at least one."""
        kept = [word for word, wanted in zip(self.words, keep, strict=True) if wanted]
        x = np.array([(choice.left, choice.right) for choices, _ in kept for choice in choices])
        top, bottom = self._rungs(x.ravel())
        boxes = list(zip(top[::2], top[1::2], bottom[1::2], bottom[::2], strict=True))
        words, start = [], 0
        for choices, confidence in kept:
            own = boxes[start : (start := start + len(choices))]
            chars = tuple(Char(c.char, box, round(char_confidence(c), 4)) for c, box in zip(choices, own, strict=True))
            words.append(Word("".join(c.char for c in choices), self._outline(own), round(confidence, 4), chars))
        confidence = sum(len(word.text) * word.confidence for word in words) / len(boxes)
        return Line(" ".join(word.text for word in words), self._outline(boxes), round(confidence, 4), tuple(words))

    def _rungs(self, x: np.ndarray) -> list[tuple[tuple[float, float], ...]]:
        """The points at the top and the bottom of the text, for places along the strip."""
        top, bottom = geometry.rungs(self.strip.band, x / self.strip.width)
        margin = (1 - geometry.band_size(self.region.band)[1] / geometry.band_size(self.strip.band)[1]) / 2
        return [geometry.polygon_of(a + margin * (b - a)) for a, b in ((top, bottom), (bottom, top))]

    def _outline(self, boxes: list[tuple]) -> tuple:
        """Four corners round some characters' boxes, or more points where the line is curved."""
        inner = boxes[2:-1:2] if self.region.band.shape[1] > 2 else []
        top, bottom = [box[0] for box in inner], [box[3] for box in reversed(inner)]
        return boxes[0][0], *top, boxes[-1][1], boxes[-1][2], *bottom, boxes[0][3]
