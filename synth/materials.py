"""What samples are made from: faces, words, backgrounds and colours."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from random import Random

import numpy as np

from synth.alphabet import ALPHABET, VARIANTS
from synth.fonts import Face
from synth.segments import SEGMENT_CHARS, SEGMENT_FACES
from synth.typeset import Style

# How often photos show each kind of face, for fonts that are kept in folders of these names.
GROUP_SHARES = {"plain": 0.7, "mono": 0.06, "display": 0.18, "script": 0.06}
_PRINTED_BOOST = {"plain": 1, "mono": 12, "display": 0.01, "script": 0.01}


class NothingToDrawError(ValueError):
    """The materials give no legible sample: the faces lack the text's characters, or the text does not fit."""


@dataclass(frozen=True)
class Materials:
    faces: Sequence[Face]
    words: Mapping[str, Sequence[str]]
    """Word lists by language, in lower case, most frequent first."""
    backgrounds: Sequence[np.ndarray]
    """RGB photos without text."""
    palette: np.ndarray
    """(n, 2, 3): pairs of ink and ground colours."""
    alphabet: str = ALPHABET
    texts: Sequence[str] = ()
    """If any, these are drawn as they stand, in place of composed text."""
    segment_share: float = 0.07
    """The share of numbers on signs that are drawn as on a seven-segment display, and not in one of the faces."""

    @cached_property
    def _repertoires(self) -> list[frozenset[str]]:
        return sorted({face.covers for face in self.faces}, key=len, reverse=True)

    def can_draw(self, text: str) -> bool:
        """Whether some one face has all of the text's characters."""
        needed = set(text)
        return any(needed <= repertoire for repertoire in self._repertoires)

    def drawable(self) -> "Materials":
        """The same, less the characters and texts that no face can draw."""
        alphabet, texts = "".join(filter(self.can_draw, self.alphabet)), tuple(filter(self.can_draw, self.texts))
        if not alphabet.strip() or (self.texts and not texts):
            raise NothingToDrawError("no face has the characters of the alphabet or of the texts")
        return replace(self, alphabet=alphabet, texts=texts)

    @cached_property
    def groups(self) -> dict[Face, str]:
        return {
            face: next((part for part in reversed(Path(face.path).parts) if part in GROUP_SHARES), "plain")
            for face in self.faces
        }

    @cached_property
    def _weights(self) -> dict[Face, float]:
        """A family with many faces is chosen more often than one with few, but less than in proportion."""
        sizes = Counter(face.family for face in self.faces)
        totals: dict[str, float] = dict.fromkeys(GROUP_SHARES, 0)
        for face, group in self.groups.items():
            totals[group] += sizes[face.family] ** -0.3
        return {face: sizes[face.family] ** -0.3 / totals[g] * GROUP_SHARES[g] for face, g in self.groups.items()}

    @cached_property
    def _cumulative(self) -> dict[bool, list[float]]:
        receipt = (weight * _PRINTED_BOOST[self.groups[face]] for face, weight in self._weights.items())
        return {False: list(accumulate(self._weights.values())), True: list(accumulate(receipt))}

    @cached_property
    def _detail(self) -> list[float]:
        edges = (float(np.abs(np.diff(photo[::8, ::2, 1].astype(int))).sum()) for photo in self.backgrounds)
        return list(accumulate(1 + amount**0.5 for amount in edges))

    @cached_property
    def _is_literal(self) -> bool:
        """Whether a curly quote or a dash must not stand for its ASCII form."""
        return bool(self.texts) or not set("".join(VARIANTS.values())).isdisjoint(self.alphabet)

    def background(self, rng: Random) -> np.ndarray:
        """A photo. Those with more in them, which teach more, are chosen more often."""
        return rng.choices(self.backgrounds, cum_weights=self._detail)[0]

    def face_for(self, text: str, rng: Random, printed: bool = False) -> Face | None:
        """A face that draws all of `text`; if `printed`, one such as tills and offices use."""
        needed = set(text)
        if not printed and needed <= SEGMENT_CHARS and text[-1].isdigit() and rng.random() < self.segment_share:
            return rng.choice(SEGMENT_FACES)
        for _ in range(12):
            (face,) = rng.choices(self.faces, cum_weights=self._cumulative[printed])
            if needed <= face.covers:
                return face
        able = [face for face in self.faces if needed <= face.covers]
        return rng.choice(able) if able else None

    def style_for(self, text: str, rng: Random, printed: bool = False) -> Style | None:
        """A face that draws all of `text`, and a way to set it."""
        if (face := self.face_for(text, rng, printed)) is None:
            return None
        return Style.draw(face, rng, printed, 0) if self._is_literal else Style.draw(face, rng, printed)
