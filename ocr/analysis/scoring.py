"""Comparing what was read in one image with its truth."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import shapely
from rapidfuzz.distance import Levenshtein

from ocr import geometry
from ocr.datasets import Example
from ocr.datasets.parsing import clean
from ocr.page import Line, Polygon, Word

Protocol = Literal["exact", "benchmark"]
LARGEST = 8  # how many times the area of its true region a read word may cover


class Counts(NamedTuple):
    """What adds up over images. Every score is a ratio of these sums."""

    true: float = 0  # words, or crops
    found: float = 0
    right: float = 0
    boxes_found: float = 0
    boxes_right: float = 0
    chars: float = 0
    edits: float = 0
    verbatim: float = 0  # crops that are right in case and punctuation, spaces aside


@dataclass(frozen=True)
class Outcome:
    """A true word and what was read in its place; or, with no `truth`, a word read where there is none."""

    truth: str
    read: str
    right: bool
    polygon: Polygon
    edits: tuple[tuple[str, str], ...] = ()  # each a true character and the one read for it; either may be ""


class Comparison(NamedTuple):
    counts: Counts
    words: list[Outcome]  # one for each true word, in the labels' order
    false_alarms: list[Outcome]


class _Token(NamedTuple):
    text: str
    key: str
    polygon: Polygon
    hull: shapely.Geometry
    area: float


def _letters_and_digits(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", text).lower() if char.isascii() and char.isalnum())


def _caseless(text: str) -> str:
    return _letters_and_digits(text) and unicodedata.normalize("NFKC", text).upper()


@dataclass(frozen=True)
class Scorer:
    """Compares readings with the truth of one kind of dataset."""

    kind: str
    protocol: Protocol = "exact"

    @property
    def by_line(self) -> bool:
        """The benchmark's rule for receipts: punctuation counts, and a word may lie anywhere in its line."""
        return self.protocol == "benchmark" and self.kind == "lines"

    def key(self, text: str) -> str:
        """What is compared. Text whose key is empty does not count."""
        if self.protocol == "exact":
            return clean(text)
        return _caseless(text) if self.by_line else _letters_and_digits(text)

    def compare(self, example: Example, lines: Sequence[Line]) -> Comparison:
        return self._crop(example, lines) if self.kind == "crops" else self._photo(example, lines)

    def _crop(self, example: Example, lines: Sequence[Line]) -> Comparison:
        read = clean(" ".join(line.text for line in lines))
        wanted, given = self.key(example.text), self.key(read)
        if not wanted:
            return Comparison(Counts(), [], [])
        edits, verbatim = _edits(wanted, given), read.replace(" ", "") == example.text.replace(" ", "")
        counts = Counts(1, bool(given), not edits, chars=len(wanted), edits=len(edits), verbatim=verbatim)
        return Comparison(counts, [Outcome(example.text, read, not edits, example.lines[0].polygon, edits)], [])

    def _photo(self, example: Example, lines: Sequence[Line]) -> Comparison:
        regions: list[Line | Word] = [
            r for line in example.lines for r in (() if self.by_line else line.words) or [line]
        ]
        truth = self._tokens([(region.text, region.polygon) for region in regions])
        found = self._tokens([share for line in lines for part in line.words or [line] for share in _shares(part)])
        shared = _shared_areas(found, truth)
        excused = _excused(found, example.ignored)

        def reads(word: _Token, true: _Token, area: float) -> bool:
            return word.key == true.key and word.area <= LARGEST * true.area and _lies_on(word, true, area)

        read = _match(found, truth, shared, reads)
        boxed = _match(found, truth, shared, lambda word, true, area: area > (word.area + true.area - area) / 2)
        wrong = sorted(set(range(len(found))) - set(read.values()) - excused)
        outcomes = {t: Outcome(truth[t].text, found[f].text, True, truth[t].polygon) for t, f in read.items()}
        near = {f: [t for t, area in shared[f] if t not in read and _lies_on(found[f], truth[t], area)] for f in wrong}
        for trues, words in _groups([t for t in range(len(truth)) if t not in read], near):
            outcomes |= zip(trues, self._misread([truth[t] for t in trues], [found[f] for f in words]), strict=True)
        alone = (found[f] for f in wrong if not near[f])
        alarms = [Outcome("", word.text, False, word.polygon, _edits("", word.key)) for word in alone]
        counts = Counts(
            true=len(truth),
            found=len(read) + len(wrong),
            right=len(read),
            boxes_found=len(found) - len(excused - set(boxed.values())),
            boxes_right=len(boxed),
            chars=sum(len(true.key) for true in truth),
            edits=sum(len(outcome.edits) for outcome in (*outcomes.values(), *alarms)),
        )
        return Comparison(counts, [outcomes[t] for t in range(len(truth))], alarms)

    def _tokens(self, regions: Sequence[tuple[str, Polygon]]) -> list[_Token]:
        tokens = []
        for text, polygon in regions:
            hull = _hull(polygon)
            tokens += [_Token(word, key, polygon, hull, hull.area) for word in text.split() if (key := self.key(word))]
        return tokens

    def _misread(self, trues: list[_Token], words: list[_Token]) -> Iterator[Outcome]:
        """Missed words and the wrong ones that lie on them, compared as one text: words may be split or joined."""
        gap = " " if words and self.key("a a") != "aa" else ""
        edits = _edits(*(gap.join(token.key for token in tokens) for tokens in (trues, words)))
        for true in trues:
            yield Outcome(true.text, " ".join(word.text for word in words), False, true.polygon, edits)
            edits = ()  # counted once


def _edits(truth: str, read: str) -> tuple[tuple[str, str], ...]:
    return tuple(
        ("" if edit.tag == "insert" else truth[edit.src_pos], "" if edit.tag == "delete" else read[edit.dest_pos])
        for edit in Levenshtein.editops(truth, read)
    )


def _hull(polygon: Polygon) -> shapely.Geometry:
    return shapely.convex_hull(shapely.linestrings(polygon))


def _shares(region: Line | Word) -> Iterator[tuple[str, Polygon]]:
    """The words of a quadrilateral that holds several, each with a part as long as its share of the characters."""
    text = region.text.strip()
    if len(region.polygon) != 4 or " " not in text:
        yield text, region.polygon
        return
    for word in re.finditer(r"\S+", text):
        band = geometry.rungs(geometry.band_of(region.polygon), np.divide(word.span(), len(text)))
        yield word[0], tuple(map(tuple, geometry.outline(band).tolist()))


def _shared_areas(found: list[_Token], truth: list[_Token]) -> list[list[tuple[int, float]]]:
    """For each found word, the true words that it touches, in order, and the area that they share."""
    shared: list[list[tuple[int, float]]] = [[] for _ in found]
    if found and truth:
        given, true = (np.array([token.hull for token in tokens]) for tokens in (found, truth))
        first, second = shapely.STRtree(true).query(given)
        areas = shapely.area(shapely.intersection(given[first], true[second]))
        for f, t, area in sorted(zip(first.tolist(), second.tolist(), areas.tolist(), strict=True)):
            shared[f].append((t, area))
    return shared


def _lies_on(word: _Token, true: _Token, area: float) -> bool:
    return area > min(word.area, true.area) / 2


def _excused(found: list[_Token], ignored: Sequence[Polygon]) -> set[int]:
    """The found words that lie mostly on illegible text."""
    if not ignored:
        return set()
    illegible = shapely.union_all([_hull(polygon) for polygon in ignored])
    return {f for f, word in enumerate(found) if word.hull.intersection(illegible).area > word.area / 2}


def _match(
    found: list[_Token],
    truth: list[_Token],
    shared: list[list[tuple[int, float]]],
    same: Callable[[_Token, _Token, float], bool],
) -> dict[int, int]:
    """True word -> found word. Each found word in turn takes the first true one that fits and is free."""
    pairs: dict[int, int] = {}
    for f, touched in enumerate(shared):
        for t, area in touched:
            if t not in pairs and same(found[f], truth[t], area):
                pairs[t] = f
                break
    return pairs


def _groups(missed: list[int], near: dict[int, list[int]]) -> list[tuple[list[int], list[int]]]:
    """The missed true words, grouped where one found word lies on several, each group with its found words."""
    leader = {t: t for t in missed}

    def top(t: int) -> int:
        while leader[t] != t:
            t = leader[t]
        return t

    for trues in near.values():
        for t in trues[1:]:
            leader[top(t)] = top(trues[0])
    groups: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for t in missed:
        groups[top(t)][0].append(t)
    for f, trues in near.items():
        if trues:
            groups[top(trues[0])][1].append(f)
    return list(groups.values())
