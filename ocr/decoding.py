"""Decoding: the best chain of spans and characters through a strip, by beam search."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Any, NamedTuple, Protocol

import numpy as np

from ocr.segmentation import Segmentation

FORBIDDEN = -math.inf


class Guide(Protocol):
    """Scores text a character at a time. Every word, the last too, is followed by exactly one space."""

    @property
    def start(self) -> Hashable: ...

    @property
    def narrow(self) -> bool:
        """Whether it may favour characters that the classifier thinks unlikely, so that the search must try them."""

    def step(self, state: Any, char: str) -> tuple[Hashable, float]:
        """The next state, and the gain in nats."""

    def accepts(self, state: Any) -> bool:
        """Whether the text may end here."""


class Choice(NamedTuple):
    """One character of a reading."""

    char: str
    left: float  # x in the strip
    right: float
    log_p: float  # the classifier's
    lead: float  # nats by which the best path through it beats the best that reads this place otherwise
    gain: float  # from the guides


_Candidate = tuple[int, str, float]  # a span, a character, and the score that they add
_Path = tuple[Any, int, str, float] | None  # the path before, then a span, its character and the guides' gain
_START, _INK, _SPACE = range(3)  # what a reading ends in
_Beam = dict[tuple[int, tuple[Hashable, ...]], tuple[float, _Path]]  # by that, and by the guides' states


@dataclass(frozen=True)
class Decoder:
    guides: tuple[Guide, ...] = ()
    allowed: str | None = None  # besides the space
    cut_weight: float = 1.0
    beam: int = 8
    reach: float = 8.0  # nats behind the best path within which a character is tried

    def decode(self, lattice: Segmentation, log_p: np.ndarray, alphabet: str, force: bool = False) -> list[Choice]:
        """The reading, with one space between words. With `force`, it is empty only if no text satisfies the guides."""
        if self.allowed is not None:
            log_p = _restricted(log_p, np.array([char in self.allowed or char == " " for char in alphabet]))
        scores = log_p + self.cut_weight * lattice.log_odds[lattice.links[:, 1], None]
        through = scores + _best_around(lattice, scores.max(axis=1))[:, None]
        best = through.max(initial=FORBIDDEN)
        if best == FORBIDDEN:
            return []
        narrow = any(guide.narrow for guide in self.guides)
        tried = through >= best - (60 if narrow else self.reach)
        path = self._search(lattice, _candidates(scores, tried, alphabet, 48 if narrow else 5), narrow, False)
        if force and not path:
            path = self._search(lattice, _candidates(scores, np.isfinite(scores), alphabet, 48), True, True)
        if not path:
            return []
        spans, chars = np.array([span for span, _, _ in path]), [alphabet.index(char) for _, char, _ in path]
        edges, leads = lattice.spans[spans], _leads(lattice, through, spans, np.array(chars))
        columns = zip(path, edges.tolist(), log_p[spans, chars].tolist(), leads.tolist(), strict=True)
        return [Choice(char, *edge, own, lead, gain) for (_, char, gain), edge, own, lead in columns]

    def _search(
        self, lattice: Segmentation, candidates: Sequence[_Candidate], wide: bool, force: bool
    ) -> list[tuple[int, str, float]]:
        links, width = lattice.links.tolist(), self.beam * (3 if wide else 1)
        beams: list[_Beam] = [{} for _ in lattice.cuts]
        beams[0][_START, tuple(guide.start for guide in self.guides)] = (0.0, None)
        for span, char, score in candidates:
            start, end = links[span]
            if len(beams[start]) > width:
                beams[start] = dict(nlargest(width, beams[start].items(), key=lambda item: item[1][0]))
            ahead = beams[end]
            for key, (total, path) in beams[start].items():
                if char != " " or key[0] == _INK:
                    states, gain = self._step(key[1], char)
                    key, total, path = (_SPACE if char == " " else _INK, states), total + gain, (path, span, char, gain)
                if total + score > ahead.get(key, (FORBIDDEN,))[0]:
                    ahead[key] = (total + score, path)
        return self._best_ending({key: end for key, end in beams[-1].items() if end[1] or not force})

    def _step(self, states: tuple[Hashable, ...], char: str) -> tuple[tuple[Hashable, ...], float]:
        following, total = [], 0.0
        for guide, state in zip(self.guides, states, strict=True):
            state, gain = guide.step(state, char)
            following.append(state)
            total += gain
        return tuple(following), total

    def _best_ending(self, beam: _Beam) -> list[tuple[int, str, float]]:
        best: tuple[float, _Path, float] = (FORBIDDEN, None, 0.0)
        for (last, states), (total, path) in beam.items():
            closing = 0.0
            if last == _INK:
                states, closing = self._step(states, " ")
            elif path:
                closing, total, path = path[3], total - path[3], path[0]
            accepted = all(guide.accepts(state) for guide, state in zip(self.guides, states, strict=True))
            if total + closing > best[0] and accepted:
                best = (total + closing, path, closing)
        _, path, closing = best
        steps = []
        while path:  # the gain for closing a word goes to its last character
            path, span, char, gain = path
            steps.append((span, char, 0.0 if char == " " else gain + closing))
            closing = gain if char == " " else 0.0
        return steps[::-1]


def _restricted(log_p: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Give the allowed characters part of what the others had: O is evidence for 0 where only digits occur."""
    kept = np.where(allowed, log_p, FORBIDDEN)
    lost = np.logaddexp.reduce(log_p, axis=1) - np.logaddexp.reduce(kept, axis=1).clip(-80)
    return kept + lost.clip(0, 6)[:, None]


def _best_around(lattice: Segmentation, scores: np.ndarray) -> np.ndarray:
    """For each span, the score of the best path up to it plus that of the best path after it (Viterbi, both ways)."""
    steps = list(zip(lattice.links.tolist(), scores.tolist(), strict=True))
    before, after = [FORBIDDEN] * len(lattice.cuts), [FORBIDDEN] * len(lattice.cuts)
    before[0] = after[-1] = 0.0
    for (start, end), score in steps:
        before[end] = max(before[end], before[start] + score)
    for (start, end), score in reversed(steps):
        after[start] = max(after[start], after[end] + score)
    return np.take(before, lattice.links[:, 0]) + np.take(after, lattice.links[:, 1])


def _candidates(scores: np.ndarray, tried: np.ndarray, alphabet: str, most: int) -> list[_Candidate]:
    """The `most` best of each span's tried characters, in the order of the spans."""
    spans, chars = np.nonzero(tried)
    values = scores[spans, chars]
    order = np.lexsort((-values, spans))
    order = order[np.arange(len(order)) - np.searchsorted(spans, spans[order]) < most]
    return list(
        zip(spans[order].tolist(), [alphabet[i] for i in chars[order].tolist()], values[order].tolist(), strict=True)
    )


def _leads(lattice: Segmentation, through: np.ndarray, spans: np.ndarray, chars: np.ndarray) -> np.ndarray:
    """For each chosen span and character: how far it is ahead of any other character over the span's middle."""
    first, rows = through.argmax(axis=1), np.arange(len(through))
    top = through[rows, first]
    others = through.copy()
    others[rows, first] = FORBIDDEN
    second, (left, right), leads = others.max(axis=1), lattice.spans.T, []
    for start in range(0, len(spans), 64):  # in parts, each against the spans near it, so that time stays linear
        span, char = spans[start : start + 64], chars[start : start + 64]
        middles = (left[span] + right[span])[:, None] / 2
        near = np.flatnonzero((right >= middles[0]) & (left <= middles[-1]))
        rivals = np.where(first[near] == char[:, None], second[near], top[near])
        covering = (left[near] <= middles) & (middles <= right[near])
        leads.append(through[span, char] - np.where(covering, rivals, FORBIDDEN).max(axis=1))
    return np.concatenate(leads).clip(-20, 20)
