"""Stage 2: where one character ends and the next begins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ocr.networks import CUT_STRIDE, Reader
from ocr.strips import Strip
from ocr.trunk import strip_features


@dataclass(frozen=True)
class Segmentation:
    """The ways to divide a strip. A reading is a chain of spans from the first cut to the last."""

    cuts: np.ndarray  # x in the strip, ascending
    log_odds: np.ndarray  # that each is a true cut
    links: np.ndarray  # (n, 2): the cuts that each span joins, sorted by the second

    @classmethod
    def of(cls, cuts: np.ndarray, log_odds: np.ndarray | None = None, skips: int = 0) -> "Segmentation":
        """Spans between neighbouring cuts, and over up to `skips` cuts that are not certain."""
        odds = np.zeros(len(cuts)) if log_odds is None else log_odds
        doubt = np.concatenate([[0], np.cumsum(np.maximum(odds, 0))]).tolist()
        links = [
            (i, j)
            for j in range(1, len(cuts))
            for i in range(max(0, j - 1 - skips), j)
            if doubt[j] - doubt[i + 1] < CERTAIN
        ]
        return cls(cuts, odds, np.array(links, int).reshape(-1, 2))

    @property
    def spans(self) -> np.ndarray:
        """(n, 2): left and right x."""
        return self.cuts[self.links]


CERTAIN = 2.5  # log-odds that no span may skip


class Segmenter(Protocol):
    def segment(self, strips: Sequence[Strip]) -> list[Segmentation]: ...


@dataclass(frozen=True)
class WindowSegmenter:
    """Slides a window along the strip, and keeps the peaks of its score."""

    reader: Reader
    threshold: float = 0.04
    skips: int = 2

    def scores(self, strips: Sequence[Strip]) -> list[np.ndarray]:
        """For each strip, the log-odds of a cut at x = 1, 3, 5..."""
        return [self.reader.cut_logits(features) for features in strip_features(self.reader, strips)]

    def segment(self, strips: Sequence[Strip]) -> list[Segmentation]:
        return [Segmentation.of(*peaks(logits, self.threshold), self.skips) for logits in self.scores(strips)]


def peaks(logits: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """The x and the log-odds of each local maximum above a probability, between the strip's two ends."""
    padded = np.concatenate([logits[:1] - 1, logits, logits[-1:] - 1])
    rise, fall = logits - padded[:-2], logits - padded[2:]
    found = np.flatnonzero((rise > 0) & (fall >= 0) & (logits > np.log(threshold / (1 - threshold))))
    vertex = 0.5 * (rise[found] - fall[found]) / (rise[found] + fall[found])  # of the parabola through three scores
    x = (found + 0.5 + vertex) * CUT_STRIDE
    return np.concatenate([[0], x, [len(logits) * CUT_STRIDE]]), np.concatenate([[0], logits[found], [0]])


def cuts_between(strip: Strip, boxes: np.ndarray) -> np.ndarray:
    """The true cuts for (n, 4, 2) character boxes, spaces included: n + 1 ascending values of x.

    They lie midway between neighbours at mid-height, and at the ends of the ink.
    """
    sides = strip.x_of(np.concatenate([boxes[:, 0] + boxes[:, 3], boxes[:, 1] + boxes[:, 2]]) / 2)
    left, right = sides.reshape(2, -1)
    centres = np.maximum.accumulate((left + right) / 2)
    steps = np.diff(centres)
    # An overhanging letter must not push the cut to its neighbour's middle.
    inner = ((right[:-1] + left[1:]) / 2).clip(centres[:-1] + 0.15 * steps, centres[1:] - 0.15 * steps)
    return np.concatenate([left[:1], inner, np.maximum(right[-1:], centres[-1:])]).clip(0, strip.width)
