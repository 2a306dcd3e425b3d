"""What samples are made from: faces, words, backgrounds and colours."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from random import Random

import numpy as np

from synth.alphabet import ALPHABET
from synth.fonts import Face

# How often photos show each kind of face, for fonts that are kept in folders of these names.
GROUP_SHARES = {"plain": 0.66, "mono": 0.10, "display": 0.18, "script": 0.06}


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
    texts: Sequence[str] = field(default_factory=tuple)
    """If any, these are drawn as they stand, in place of composed text."""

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
        receipt = (
            weight * {"mono": 7, "plain": 1}.get(self.groups[face], 0.01) for face, weight in self._weights.items()
        )
        return {False: list(accumulate(self._weights.values())), True: list(accumulate(receipt))}

    @cached_property
    def _detail(self) -> list[float]:
        return list(
            accumulate(
                1 + float(np.abs(np.diff(photo[::8, ::2, 1].astype(int))).sum()) ** 0.5 for photo in self.backgrounds
            )
        )

    def background(self, rng: Random) -> np.ndarray:
        """A photo. Those with more in them, which teach more, are chosen more often."""
        return rng.choices(self.backgrounds, cum_weights=self._detail)[0]

    def face_for(self, text: str, rng: Random, printed: bool = False) -> Face | None:
        """A face that draws all of `text`; if `printed`, one such as tills and offices use."""
        needed = set(text)
        for _ in range(12):
            (face,) = rng.choices(self.faces, cum_weights=self._cumulative[printed])
            if needed <= face.covers:
                return face
        able = [face for face in self.faces if needed <= face.covers]
        return rng.choice(able) if able else None
