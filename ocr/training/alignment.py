"""Find the cuts of a real line from its label alone, by dynamic programming over the reader's scores.

Labels are imperfect in known ways: some leave out punctuation, spaces or accents, and some ignore case. The
alignment may put these right where the reader is sure enough, so that it is not taught those habits.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ocr.classification import NeuralClassifier
from ocr.segmentation import Segmentation, WindowSegmenter, peaks
from ocr.strips import Strip
from synth.alphabet import VARIANTS

# What it costs, in nats, to depart from the label.
ADDED_ACCENT = 8.0
ADDED_MARK = 4.5
ADDED_SPACE = 14.0
DROPPED_SPACE = 8.0
OTHER_CASE = 4.0  # for each letter
WORST_MEAN = -4.0  # the mean log-probability of characters below which a label is taken to be wrong

_MARKS = ".,:;!?'\"-()&/*®"
_PLAIN = {ord(form): plain for plain, forms in VARIANTS.items() for form in forms}


def as_read(label: str) -> str:
    """A label as the reader would give it: in NFC, with ASCII quotes and dashes and single spaces."""
    return " ".join(unicodedata.normalize("NFC", label).translate(_PLAIN).split())


@dataclass(frozen=True)
class Alignment:
    text: str
    cuts: np.ndarray  # len(text) + 1 shares of the strip's width


class Aligner:
    """With `trusted`, labels are taken as they stand. `worst` is the least mean log-probability that is accepted."""

    def __init__(
        self, segmenter: WindowSegmenter, classifier: NeuralClassifier, trusted: bool = False, worst: float = WORST_MEAN
    ) -> None:
        self.segmenter, self.classifier, self.alphabet = segmenter, classifier, classifier.alphabet
        self.worst, self._liberty = worst, np.inf if trusted else 1.0
        self._marks = np.array([i for i, char in enumerate(self.alphabet) if char in _MARKS + " "])
        self._space = self.alphabet.index(" ")
        chars = np.array(list(self.alphabet))
        bases = np.array([unicodedata.normalize("NFD", char)[0] for char in self.alphabet])
        # Row: the labelled character. Column: what it is taken for.
        self._costs = np.where(chars[:, None] == bases, ADDED_ACCENT * self._liberty, np.inf)
        np.fill_diagonal(self._costs, 0)
        swapped = np.array([self.alphabet.find(char.swapcase()[:1]) for char in self.alphabet])
        self._swapped_costs = np.where(swapped[:, None] >= 0, self._costs[swapped], np.inf)

    def align(self, strips: Sequence[Strip], texts: Sequence[str], caseless: Sequence[bool]) -> list[Alignment | None]:
        """None for a label that has an unknown character, or does not fit its picture."""
        lattices = [_generous(logits) for logits in self.segmenter.scores(strips)]
        scores = self.classifier.classify(strips, [lattice.spans for lattice in lattices])
        return [self._align(*case) for case in zip(lattices, scores, texts, caseless, strict=True)]

    def _align(self, lattice: Segmentation, log_p: np.ndarray, text: str, caseless: bool) -> Alignment | None:
        label = np.array([self.alphabet.find(char) for char in text])
        if (label < 0).any():
            return None
        swap = 0 if caseless else OTHER_CASE * self._liberty
        costs = np.minimum(self._costs[label], self._swapped_costs[label] + swap)
        used = np.flatnonzero(np.isfinite(costs).any(axis=0))
        options = log_p[:, None, used] - costs[:, used]
        advance = _Moves(options.max(axis=2), used[options.argmax(axis=2)])
        droppable = np.flatnonzero(label == self._space)
        path = _best_path(lattice, advance, self._stays(log_p, label), droppable, DROPPED_SPACE * self._liberty)
        ink = path[:, 1] != self._space
        if not ink.any() or log_p[*path[ink].T].mean() < self.worst:
            return None
        last = np.flatnonzero(ink)[-1]
        spans, chars = path[(ink | np.append(False, ink[:-1])) & (np.arange(len(ink)) <= last)].T  # no runs of spaces
        found = "".join(self.alphabet[char] for char in chars)
        if found != text:
            found = self._cased(found, text, log_p[spans], caseless)
        return Alignment(found, np.append(lattice.spans[spans, 0], lattice.spans[spans[-1], 1]) / lattice.cuts[-1])

    def _stays(self, log_p: np.ndarray, label: np.ndarray) -> "_Moves":
        """A span may add a mark and stay at its place in the label. Margins, and more of a space, cost nothing."""
        marks = log_p[:, self._marks] - self._liberty * np.where(self._marks == self._space, ADDED_SPACE, ADDED_MARK)
        mark, blank = marks.max(axis=1, keepdims=True), np.maximum(log_p[:, [self._space]], -8)
        free = np.concatenate([[True], label[:-1] == self._space, [True]]) & (blank > mark)
        return _Moves(np.where(free, blank, mark), np.where(free, self._space, self._marks[marks.argmax(axis=1), None]))

    def _cased(self, found: str, label: str, log_p: np.ndarray, caseless: bool) -> str:
        """Give each run of letters a case that words have, since letters chosen one by one make "fERiALe"."""

        def best(run: re.Match[str]) -> str:
            forms = [run[0].upper(), run[0].lower(), run[0].capitalize(), *([run[0]] if run[0] in label else [])]
            usable = [form for form in forms if len(form) == len(run[0]) and set(form) <= set(self.alphabet)]

            def score(form: str) -> float:
                own = log_p[range(*run.span()), [self.alphabet.index(char) for char in form]].sum()
                return float(own) + OTHER_CASE * (form in label and not caseless)

            return max(usable, key=score, default=run[0])

        return re.sub(r"[^\W\d_]+", best, found)


class _Moves(NamedTuple):
    """For each span and each place in the label: the score of a move, and the character that it reads."""

    scores: np.ndarray
    chars: np.ndarray


def _best_path(lattice: Segmentation, advance: _Moves, stay: _Moves, droppable: np.ndarray, drop: float) -> np.ndarray:
    """The (span, character) pairs that spell the whole label best, from the first cut to the last; or none."""
    places = np.arange(stay.scores.shape[1])
    best = np.full((len(lattice.cuts), len(places)), -np.inf)
    best[0, 0] = 0
    back = np.zeros((*best.shape, 3), int)  # the span, the place in the label before it, and its character
    bounds = np.searchsorted(lattice.links[:, 1], np.arange(len(lattice.cuts) + 1))
    for cut in range(1, len(lattice.cuts)):
        spans = np.arange(bounds[cut], bounds[cut + 1])
        before = best[lattice.links[spans, 0]]
        advanced = np.full(before.shape, -np.inf)
        advanced[:, 1:] = before[:, :-1] + advance.scores[spans]
        both = np.concatenate([before + stay.scores[spans], advanced])
        winner = both.argmax(axis=0)
        went, span = winner >= len(spans), spans[winner % len(spans)]
        best[cut] = both[winner, places] + lattice.log_odds[cut]
        chars = np.where(went, advance.chars[span, places - 1], stay.chars[span, places])
        back[cut] = np.column_stack([span, places - went, chars])
        dropped = droppable[best[cut, droppable] - drop > best[cut, droppable + 1]]
        best[cut, dropped + 1], back[cut, dropped + 1] = best[cut, dropped] - drop, back[cut, dropped]
    path, cut, place = [], len(lattice.cuts) - 1, places[-1]
    while cut and np.isfinite(best[-1, -1]):
        span, place, char = back[cut, place]
        path.append((span, char))
        cut = lattice.links[span, 0]
    return np.array(path[::-1], int).reshape(-1, 2)


def _generous(logits: np.ndarray) -> Segmentation:
    """Every faint peak, and a cut in each wide gap between peaks, so that blurred words align too."""
    cuts, odds = peaks(logits, 0.004)
    wide = np.flatnonzero(np.diff(cuts) > 13)
    middles = (cuts[wide] + cuts[wide + 1]) / 2
    odds = np.insert(odds, wide + 1, logits[(middles / cuts[-1] * len(logits)).astype(int)])
    return Segmentation.of(np.insert(cuts, wide + 1, middles), odds.clip(-6, 2), skips=4)
