"""Which lines are the cells of one row.

Each line is paired with the next on its level, and the gaps of such pairs that lie under one another form a gutter.
What stands on both sides of a gutter tells a table from columns of prose, and both from signs that are merely level.
Distances are in text heights.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from ocr.layout.boxes import Box

LEVEL = 0.55  # the most by which the middles of a row's cells differ
CLOSE = 1.8  # a gap that may be only a wide space
NEARBY = 4.5  # from one row of a table to the next
SAME_SIZE, SAME_SIZE_IN_TABLE = 1.5, 2.2  # ratios of heights
_PRICE = re.compile(r"\D{0,5}(\d[\d ,.']*[.,] ?(\d\d|-)|[$€£¥₹] ?\d[\d,.]*|\d[\d,.]* ?[$€£¥₹¢])\D{0,5}")


class Pair(NamedTuple):
    first: Box
    second: Box

    @property
    def y(self) -> float:
        return (self.first.y + self.second.y) / 2

    @property
    def height(self) -> float:
        return (self.first.height + self.second.height) / 2

    @property
    def gap(self) -> float:
        return (self.second.left - self.first.right) / self.height

    @property
    def offset(self) -> float:
        return abs(self.second.y - self.first.y) / self.height

    @property
    def cost(self) -> float:
        return self.gap + 3 * self.offset


class Levels:
    """Boxes sorted from the top, found by their level."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._boxes, self._ys = boxes, [box.y for box in boxes]

    def near(self, y: float, reach: float) -> Sequence[Box]:
        return self._boxes[bisect_left(self._ys, y - reach) : bisect_right(self._ys, y + reach)]


def rows(boxes: Sequence[Box]) -> Iterator[list[Box]]:
    """The boxes, which come sorted from the top, as rows of one or more cells from the left."""
    levels = Levels(boxes)
    following = dict(pair for gutter in _gutters(_pairs(boxes, levels)) for pair in _bridged(gutter, levels))
    followers = set(following.values())
    for box in boxes:
        if box not in followers:
            row = [box]
            while row[-1] in following:
                row.append(following[row[-1]])
            yield row


def _pairs(boxes: Sequence[Box], levels: Levels) -> list[Pair]:
    """Boxes that are each other's neighbours, from the top."""
    best: dict[Box, Pair] = {}
    for box in boxes:
        start = max(box.right - box.height, (box.left + box.right) / 2)
        beyond = [other for other in levels.near(box.y, box.height) if other.left > start]
        nearest = sorted(beyond, key=lambda other: other.left)[:6]
        if level := [pair for other in nearest if (pair := Pair(box, other)).offset < LEVEL]:
            pair = min(level, key=lambda pair: pair.cost)
            if pair.cost <= best.get(pair.second, pair).cost:
                best[pair.second] = pair
    return sorted(best.values(), key=lambda pair: pair.y)


def _gutters(pairs: list[Pair]) -> list[list[Pair]]:
    gutters: list[list[Pair]] = []
    recent: list[tuple[float, float, float, list[Pair]]] = []  # of each open gutter: left, right, where it ends
    for pair in pairs:
        left, right, y = pair.first.right, pair.second.left, pair.y
        recent = [entry for entry in recent if entry[2] > y]
        shares = [min(right, entry[1]) - max(left, entry[0]) for entry in recent]
        if shares and max(shares) > 0:
            above_left, above_right, _, gutter = recent.pop(shares.index(max(shares)))
            left, right = max(left, above_left), min(right, above_right)
        else:
            gutters.append(gutter := [])
        gutter.append(pair)
        recent.append((left, right, y + NEARBY * pair.height, gutter))
    return gutters


def _bridged(gutter: list[Pair], levels: Levels) -> Iterator[Pair]:
    """Those of a gutter's pairs that belong to one row."""
    before, after = ([pair[side].line.text for pair in gutter] for side in (0, 1))
    priced = _mostly_prices([_last_on_level(pair.second, levels).line.text for pair in gutter])
    labelled = sum(map(_is_labelled, gutter)) >= len(gutter) / 2
    prose = not (priced or labelled) and _is_prose(before) and _is_prose(after)
    table = len(gutter) >= (2 if priced or labelled else 3)
    if len(gutter) >= 3 and priced and _mostly_prices(before) and _is_worded(after) and median(map(len, after)) > 3:
        return  # a second price list starts here, as on a menu of two columns
    for pair in gutter:
        heights = pair.first.height, pair.second.height
        ratio = max(heights) / min(heights)
        if ratio > SAME_SIZE_IN_TABLE:
            continue
        if prose:
            joined = len(gutter) < 3 and pair.gap < CLOSE
        elif table or pair.first.line.text.endswith(":") or _PRICE.fullmatch(pair.second.line.text):
            joined = True
        else:
            joined = ratio < SAME_SIZE and (pair.gap < CLOSE or priced or _is_spanned(pair, levels))
        if joined:
            yield pair


def _is_labelled(pair: Pair) -> bool:
    first, second = pair.first.line.text, pair.second.line.text
    return (
        ":" in first[-1:] + second[:1]
        or first.rstrip(".)").isdigit()
        or 3 * sum(map(str.isdigit, second)) >= len(second)
    )


def _is_prose(texts: list[str]) -> bool:
    return _is_worded(texts) and median(map(len, texts)) >= 14 and median(text.count(" ") for text in texts) >= 2


def _is_worded(texts: list[str]) -> bool:
    return sum(sum(map(str.isalpha, text)) for text in texts) > 0.6 * sum(map(len, texts))


def _mostly_prices(texts: list[str]) -> bool:
    return sum(bool(_PRICE.fullmatch(text)) for text in texts) > len(texts) / 2


def _last_on_level(box: Box, levels: Levels) -> Box:
    return max(levels.near(box.y, LEVEL * box.height), key=lambda other: other.left)


def _is_spanned(pair: Pair, levels: Levels) -> bool:
    """Whether a line of the same size runs past most of the gap just above or below, which puts them on one sheet."""
    left, right = pair.first.right, pair.second.left
    return any(
        min(right, box.right) - max(left, box.left) > (right - left) / 2
        and 1 / SAME_SIZE < box.height / pair.height < SAME_SIZE
        for box in levels.near(pair.y, NEARBY * pair.height)
    )
