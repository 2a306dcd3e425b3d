"""Lines as level boxes, in groups that each read in one direction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ocr.frames import frame
from ocr.page import Line

SAME_DIRECTION = np.radians(20)
NEIGHBOURS = 8  # lines above and below, whose slope says how the page runs there


@dataclass(frozen=True, slots=True, eq=False)
class Box:
    line: Line
    left: float
    right: float
    y: float  # of its middle
    height: float


def levelled(lines: Sequence[Line]) -> Iterator[list[Box]]:
    """For each direction, the one with most text first, its lines as they lie once the page is turned upright."""
    x, y, length, height, degrees = np.array([frame(line.polygon) for line in lines]).T
    centres, headings = x + 1j * y, np.exp(-1j * np.radians(degrees))
    characters = np.array([len(line.text) for line in lines])
    weights = (length / height) ** 2  # a long line shows its direction far more exactly
    unsure = characters <= 2  # "0", "H" or "96" may have been read any way up
    left = np.ones(len(lines), bool)
    while left.any():
        heading = _commonest(headings[left], characters[left] + 1)
        agree = left & (abs(np.angle(headings / heading)) < SAME_DIRECTION)
        heading = np.exp(1j * np.angle(weights[agree] @ headings[agree]))
        group = np.flatnonzero(agree | (left & unsure))
        left[group] = False
        points = (centres[group] - centres[group].mean()) / heading
        slopes = _local(np.angle(headings[group] / heading), (weights * agree)[group], points.imag)
        half = length[group] / 2
        columns = points.real - half, points.real + half, points.imag - slopes * points.real, height[group]
        boxes = map(Box, [lines[i] for i in group.tolist()], *(column.tolist() for column in columns))
        yield sorted(boxes, key=lambda box: (box.y, box.left))


def _commonest(headings: np.ndarray, weights: np.ndarray) -> complex:
    """The heading that has most weight within 10 degrees of it."""
    bins = np.degrees(np.angle(headings)).round().astype(int) % 360
    near = np.convolve(np.pad(np.bincount(bins, weights, 360), 10, "wrap"), 11 - abs(np.arange(-10, 11)) / 2, "valid")
    return headings[near[bins].argmax()]


def _local(slopes: np.ndarray, weights: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The mean slope round each line. It changes down a page that is seen in perspective, or curls."""
    order, window = y.argsort(), NEIGHBOURS + 1 - abs(np.arange(-NEIGHBOURS, NEIGHBOURS + 1))
    total, weight = (np.convolve(v[order], window)[NEIGHBOURS:-NEIGHBOURS] for v in (slopes * weights, weights))
    return (total / np.maximum(weight, 1e-9))[order.argsort()]
