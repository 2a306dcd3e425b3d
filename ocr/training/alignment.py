"""Find the cuts of a real line from its label alone, by dynamic programming over the reader's scores.

Labels are imperfect in known ways: some leave out punctuation, spaces or accents, and some ignore case. The
alignment may put these right where the reader is sure enough, so that it is not taught those habits.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ocr.classification import NeuralClassifier
from ocr.segmentation import Segmentation, WindowSegmenter, peaks
from ocr.strips import Strip
from synth.alphabet import VARIANTS

# What it costs, in nats, to depart from the label.
OTHER_CASE = 5.0
ADDED_ACCENT = 5.0
ADDED_MARK = 3.0
ADDED_SPACE = 5.0
DROPPED_SPACE = 4.0
WORST_MEAN = -4.0  # the mean log-probability of characters below which a label is taken to be wrong

_MARKS = ".,:;!?'\"-()&/*®"
_PLAIN = {ord(form): plain for plain, forms in VARIANTS.items() for form in forms}


@dataclass(frozen=True)
class Alignment:
    text: str
    cuts: np.ndarray  # len(text) + 1 shares of the strip's width


class Aligner:
    def __init__(self, segmenter: WindowSegmenter, classifier: NeuralClassifier) -> None:
        self.segmenter, self.classifier, self.alphabet = segmenter, classifier, classifier.alphabet
        self._marks = np.array([i for i, char in enumerate(self.alphabet) if char in _MARKS + " "])
        self._space = self.alphabet.index(" ")
        chars = np.array(list(self.alphabet))
        bases = np.array([unicodedata.normalize("NFD", char)[0] for char in self.alphabet])
        # Row: the labelled character. Column: what it is taken for.
        accent = np.where(chars[:, None] == chars, 0, np.where(chars[:, None] == bases, ADDED_ACCENT, np.inf))
        swapped = [self.alphabet.find(char.swapcase()[:1]) for char in self.alphabet]
        other = np.where(np.array(swapped)[:, None] >= 0, accent[swapped], np.inf)
        self._costs = {False: np.minimum(accent, other + OTHER_CASE), True: np.minimum(accent, other)}

    def align(self, strips: Sequence[Strip], texts: Sequence[str], caseless: Sequence[bool]) -> list[Alignment | None]:
        """None for a label that has an unknown character, or does not fit its picture."""
        lattices = [_generous(logits) for logits in self.segmenter.scores(strips)]
        scores = self.classifier.classify(strips, [lattice.spans for lattice in lattices])
        return [self._best(*case) for case in zip(lattices, scores, texts, caseless, strict=True)]

    def _best(self, lattice: Segmentation, log_p: np.ndarray, text: str, caseless: bool) -> Alignment | None:
        label = np.array([self.alphabet.find(char) for char in unicodedata.normalize("NFC", text).translate(_PLAIN)])
        if (label < 0).any():
            return None
        costs = self._costs[caseless][label]
        used = np.flatnonzero(np.isfinite(costs).any(axis=0))
        options = log_p[:, None, used] - costs[:, used]
        named, advance = used[options.argmax(axis=2)], options.max(axis=2)  # (spans, label)

        # A span may also add a character and stay at its place in the label. Margins are spaces that cost nothing.
        mark_costs = np.where(self._marks == self._space, ADDED_SPACE, ADDED_MARK)
        added = self._marks[(log_p[:, self._marks] - mark_costs).argmax(axis=1)]
        added = np.repeat(added[:, None], len(label) + 1, axis=1)
        stay = np.repeat((log_p[:, self._marks] - mark_costs).max(axis=1)[:, None], len(label) + 1, axis=1)
        free = np.concatenate([[True], label == self._space])
        free[-1] = True
        blank = np.maximum(log_p[:, self._space, None], -8)
        added[free & (blank > stay)] = self._space
        stay = np.where(free, np.maximum(stay, blank), stay)

        best = np.full((len(lattice.cuts), len(label) + 1), -np.inf)
        best[0, 0] = 0
        back = np.zeros((*best.shape, 3), int)  # the span, the place in the label before it, and its character
        places, spaces = np.arange(len(label) + 1), np.flatnonzero(label == self._space)
        bounds = np.searchsorted(lattice.links[:, 1], np.arange(len(lattice.cuts) + 1))
        for cut in range(1, len(lattice.cuts)):
            spans = np.arange(bounds[cut], bounds[cut + 1])
            before = best[lattice.links[spans, 0]]
            stayed, moved = before + stay[spans], np.full(before.shape, -np.inf)
            moved[:, 1:] = before[:, :-1] + advance[spans]
            both = np.concatenate([stayed, moved])
            winner = both.argmax(axis=0)
            went, span = winner >= len(spans), spans[winner % len(spans)]
            best[cut] = both[winner, places] + lattice.log_odds[cut]
            back[cut] = np.column_stack(
                [span, places - went, np.where(went, named[span, places - 1], added[span, places])]
            )
            dropped = spaces[best[cut, spaces] - DROPPED_SPACE > best[cut, spaces + 1]]
            best[cut, dropped + 1], back[cut, dropped + 1] = best[cut, dropped] - DROPPED_SPACE, back[cut, dropped]
        if not np.isfinite(best[-1, -1]):
            return None

        path, cut, place = [], len(lattice.cuts) - 1, len(label)
        while cut:
            span, place, char = back[cut, place]
            path.append((span, char))
            cut = lattice.links[span, 0]
        return self._alignment(lattice, log_p, np.array(path[::-1]))

    def _alignment(self, lattice: Segmentation, log_p: np.ndarray, path: np.ndarray) -> Alignment | None:
        spans, chars = path.T
        ink = chars != self._space
        if not ink.any() or log_p[spans[ink], chars[ink]].mean() < WORST_MEAN:
            return None
        last = np.flatnonzero(ink)[-1]
        kept = (ink | np.concatenate([[False], ink[:-1]])) & (np.arange(len(ink)) <= last)  # one span a run of spaces
        cuts = np.append(lattice.spans[spans[kept], 0], lattice.spans[spans[last], 1])
        return Alignment("".join(self.alphabet[char] for char in chars[kept]), cuts / lattice.cuts[-1])


def _generous(logits: np.ndarray) -> Segmentation:
    """Every faint peak, and a cut in each wide gap between peaks, so that blurred words align too."""
    cuts, odds = peaks(logits, 0.004)
    wide = np.flatnonzero(np.diff(cuts) > 13)
    middles = (cuts[wide] + cuts[wide + 1]) / 2
    odds = np.insert(odds, wide + 1, logits[(middles / cuts[-1] * len(logits)).astype(int)])
    return Segmentation.of(np.insert(cuts, wide + 1, middles), odds.clip(-6, 2), skips=4)
