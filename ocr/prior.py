"""The language prior: a light preference for text that is spelt and shaped like words, numbers and codes."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from ocr.ngram import BOUNDARY, NGram

# The contexts of the letters and of the shapes, the open word's gain, and the part of that gain already granted.
State = tuple[int, int, float, float]


def letter_symbols(alphabet: str) -> dict[str, int]:
    """Each letter's symbol, the same for both cases."""
    return _numbered({char: char.lower()[0] for char in alphabet if char.isalpha()})


def shape_symbols(alphabet: str) -> dict[str, int]:
    """One symbol for all capitals, one for small letters, one for digits, and one for each other character."""
    shapes = {
        c: "A" if c.isupper() else "a" if c.isalpha() else "9" if c.isdigit() else c for c in alphabet if c != " "
    }
    return _numbered(shapes)


def _numbered(kinds: dict[str, str]) -> dict[str, int]:
    numbers = {kind: BOUNDARY + 1 + i for i, kind in enumerate(sorted(set(kinds.values())))}
    return {char: numbers[kind] for char, kind in kinds.items()}


@dataclass(frozen=True)
class PriorSettings:
    letter_weight: float = 0.5
    letter_bonus: float = 2.6  # added to each log-probability, so that long words are not at a loss
    shape_weight: float = 0.5
    shape_bonus: float = 0.5
    floor: float = 4.0  # the most, in nats, that any word can lose: clear print always wins


@dataclass(frozen=True)
class Prior:
    """Scores a word by two n-grams: one over each run of letters, and one over its shape, such as Aaaa or 99.99."""

    alphabet: str
    letters: NGram
    shapes: NGram
    settings: PriorSettings = field(default_factory=PriorSettings)
    start = (BOUNDARY, BOUNDARY, 0.0, 0.0)
    narrow = False

    @cached_property
    def _symbols(self) -> dict[str, tuple[int, int]]:
        letters, shapes = letter_symbols(self.alphabet), shape_symbols(self.alphabet)
        return {char: (letters.get(char, BOUNDARY), shapes.get(char, BOUNDARY)) for char in self.alphabet}

    def step(self, state: State, char: str) -> tuple[State, float]:
        (letters, shapes, gain, granted), settings = state, self.settings
        letter, shape = self._symbols.get(char, (BOUNDARY, BOUNDARY))
        if letter != BOUNDARY or letters != BOUNDARY:
            following, log_p = self.letters.step(letters, letter)
            letters = BOUNDARY if letter == BOUNDARY else following
            gain += settings.letter_weight * (log_p + settings.letter_bonus)
        shapes, log_p = self.shapes.step(shapes, shape)
        gain += settings.shape_weight * (log_p + settings.shape_bonus)
        # A mixture with "anything goes", whose log is a soft maximum.
        total = max(gain, -settings.floor) + math.log1p(math.exp(-abs(gain + settings.floor)))
        return self.start if char == " " else (letters, shapes, gain, total), total - granted

    def accepts(self, state: State) -> bool:
        return True
