"""Decoding: the best chain of spans and characters through a strip, by beam search."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from ocr.segmentation import Segmentation

FORBIDDEN = -math.inf
TIE = 0.01  # nats within which scores are equal but for rounding


class Guide(Protocol):
    """Scores text a character at a time. Every word, the last too, is followed by exactly one space."""

    @property
    def start(self) -> Hashable: ...

    @property
    def sway(self) -> float:
        """By how many nats beyond the decoder's reach it may overrule the classifier."""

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
    reach: float = 9.0  # nats behind the best path within which a character is tried: the prior overrules no more
    trust: float = 2.75  # in clear print, the classifier's scores count this much more against guides of no sway
    clear: float = 0.007  # the doubt in a typical character, in nats, at which half of that is given
    illegible: float = 0.8  # the mean doubt in a character above which a strip of a photo is not worth a search

    def decode(self, lattice: Segmentation, log_p: np.ndarray, alphabet: str, force: bool = False) -> list[Choice]:
        """The reading, with one space between words. With `force`, it is empty only if no text satisfies the guides."""
        if self.allowed is not None:
            log_p = _restricted(log_p, np.array([char in self.allowed or char == " " for char in alphabet]))
        scores = log_p + self.cut_weight * lattice.log_odds[lattice.links[:, 1], None]
        before, after = _best_around(lattice, scores.max(axis=1))
        if after[0] == FORBIDDEN or not len(log_p):
            return []
        through = scores + (np.take(before, lattice.links[:, 0]) + np.take(after, lattice.links[:, 1]))[:, None]
        sway = max((guide.sway for guide in self.guides), default=0)
        typical, mean = _doubts(log_p, through, alphabet)
        weight = 1 if sway else 1 + self.trust / (1 + (typical / self.clear) ** 2)
        reach = self.reach if force or sway or mean < self.illegible else TIE
        after = [weight * score for score in after]
        for extra in (sway, sway + 10, sway + 60):  # wider only while no reading is acceptable
            tried = weight * through >= after[0] - reach - extra
            candidates = _candidates(weight * scores, tried, alphabet, int(4 + 3 * extra))
            if (path := self._search(lattice, candidates, after, extra, force)) is not None:
                break
        if not path:
            return []
        spans, chars = np.array([span for span, _, _ in path]), [alphabet.index(char) for _, char, _ in path]
        edges, leads = lattice.spans[spans], _leads(lattice, through, spans, np.array(chars))
        columns = zip(path, edges.tolist(), log_p[spans, chars].tolist(), leads.tolist(), strict=True)
        return [Choice(char, left, right, own, lead, gain) for (_, char, gain), (left, right), own, lead in columns]

    def _search(
        self, lattice: Segmentation, candidates: Sequence[_Candidate], after: list[float], extra: float, force: bool
    ) -> list[tuple[int, str, float]] | None:
        links, width = lattice.links.tolist(), self.beam * (2 if extra else 1)
        beams: list[_Beam] = [{} for _ in lattice.cuts]
        beams[0][_START, tuple(guide.start for guide in self.guides)] = (0.0, None)
        ranked: dict[int, list[Any]] = {}  # a cut's best entries: they are final once a span leaves it
        for span, char, score in candidates:
            start, end = links[span]
            if start not in ranked:
                ranked[start] = sorted(beams[start].items(), key=lambda item: -item[1][0])[:width]
            # How far behind the cut's best entry another may be, given what this character itself gives up.
            slack, ahead = self.reach + extra - (after[start] - score - after[end]), beams[end]
            for key, (total, path) in ranked[start]:
                if total < ranked[start][0][1][0] - max(slack, 0):
                    break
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

    def _best_ending(self, beam: _Beam) -> list[tuple[int, str, float]] | None:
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
        total, path, closing = best
        if total == FORBIDDEN:
            return None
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


def _best_around(lattice: Segmentation, scores: np.ndarray) -> tuple[list[float], list[float]]:
    """For each cut, the score of the best path up to it, and that of the best path after it (Viterbi, both ways)."""
    steps = list(zip(lattice.links.tolist(), scores.tolist(), strict=True))
    before, after = [FORBIDDEN] * len(lattice.cuts), [FORBIDDEN] * len(lattice.cuts)
    before[0] = after[-1] = 0.0
    for (start, end), score in steps:
        before[end] = max(before[end], before[start] + score)
    for (start, end), score in reversed(steps):
        after[start] = max(after[start], after[end] + score)
    return before, after


def _doubts(log_p: np.ndarray, through: np.ndarray, alphabet: str) -> tuple[float, float]:
    """Of -log p along the best path: the median, and the mean over all but the spaces."""
    spans, chars = np.nonzero(through >= through.max() - TIE)
    doubts = (-log_p[spans, chars]).tolist()
    ink = [doubt for doubt, char in zip(doubts, chars.tolist(), strict=True) if alphabet[char] != " "] or [math.inf]
    return sorted(doubts)[len(doubts) // 2], sum(ink) / len(ink)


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
