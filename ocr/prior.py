"""The language prior: a light preference for text that is spelt and shaped like words, numbers and codes."""

import math
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

from ocr.ngram import BOUNDARY, LAST_SYMBOL, NGram

# The contexts of the letters and of the shapes, the open word's gain from each, what it was already granted, and
# whether it ends in a letter (1), a digit (-1) or neither (0).
State = tuple[int, int, float, float, float, int]
_CODE = -1  # for the letters' context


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
    """Numbered as they first occur, so that an alphabet can grow at its end."""
    numbers = {kind: min(BOUNDARY + 1 + i, LAST_SYMBOL) for i, kind in enumerate(dict.fromkeys(kinds.values()))}
    return {char: numbers[kind] for char, kind in kinds.items()}


@dataclass(frozen=True)
class PriorSettings:
    letter_weight: float = 0.7
    letter_bonus: float = 2.9  # added to each log-probability, so that long words are not at a loss
    shape_weight: float = 0.5
    shape_bonus: float = 0.7
    floor: float = 4.0  # the most, in nats, that any word can lose by the n-grams: clear print always wins
    switch: float = 1.0  # the cost of a letter next to a digit: even in codes, each tends to come in runs


@dataclass(frozen=True)
class Prior:
    """Scores a word by two n-grams: one over each run of letters, and one over its shape, such as Aaaa or 99.99.

    A digit straight after a letter makes the word a code, whose spelling counts for nothing.
    """

    alphabet: str
    letters: NGram
    shapes: NGram
    settings: PriorSettings = field(default_factory=PriorSettings)
    start = (BOUNDARY, BOUNDARY, 0.0, 0.0, 0.0, 0)
    sway = 0.0

    @cached_property
    def _symbols(self) -> dict[str, tuple[int, int]]:
        """Characters that the n-grams never saw count as boundaries: the prior has no view on them."""
        letters = {char: s for char, s in letter_symbols(self.alphabet).items() if self.letters.knows(s)}
        shapes = {char: s for char, s in shape_symbols(self.alphabet).items() if self.shapes.knows(s)}
        return {char: (letters.get(char, BOUNDARY), shapes.get(char, BOUNDARY)) for char in self.alphabet}

    def step(self, state: State, char: str) -> tuple[State, float]:
        (letters, shapes, spelling, form, granted, last), settings = state, self.settings
        letter, shape = self._symbols.get(char, (BOUNDARY, BOUNDARY))
        kind = char.isalpha() - char.isdigit()
        if letters == _CODE or (last, kind) == (1, -1):
            letters, spelling = _CODE, 0.0
        elif letter != BOUNDARY or letters != BOUNDARY:
            following, log_p = self.letters.step(letters, letter)
            letters = BOUNDARY if letter == BOUNDARY else following
            spelling += settings.letter_weight * (log_p + settings.letter_bonus)
        if shape != BOUNDARY or (char == " " and shapes != BOUNDARY):
            shapes, log_p = self.shapes.step(shapes, shape)
            form += settings.shape_weight * (log_p + settings.shape_bonus)
        gain = spelling + form
        # A mixture with "anything goes", whose log is a soft maximum.
        total = max(gain, -settings.floor) + math.log1p(math.exp(-abs(gain + settings.floor)))
        change = total - granted - settings.switch * (last * kind < 0)
        return self.start if char == " " else (letters, shapes, spelling, form, total, kind), change

    def accepts(self, state: State) -> bool:
        return True


class OneScript:
    """Words keep to one script, and lines mostly do. Nothing else tells a Cyrillic А or a Greek Α from a Latin A."""

    start = ("", False)  # the last letter's script, and whether it was in this word
    sway = 3.0
    WITHIN_WORD, BETWEEN_WORDS = 10.0, 2.0  # nats that a change costs

    def __init__(self, alphabet: str) -> None:
        self.scripts = {char: script_of(char) for char in alphabet if char.isalpha()}

    def step(self, state: tuple[str, bool], char: str) -> tuple[tuple[str, bool], float]:
        last, in_word = state
        if not (script := self.scripts.get(char)):
            return (last, False), 0.0
        return (script, True), 0.0 if last in ("", script) else -(self.WITHIN_WORD if in_word else self.BETWEEN_WORDS)

    def accepts(self, state: tuple[str, bool]) -> bool:
        return True


def script_of(letter: str) -> str:
    """ "LATIN", "GREEK" or "CYRILLIC"; empty for a letter, such as µ, that is none of these."""
    name = unicodedata.name(letter, "").partition(" ")[0]
    return name if name in ("LATIN", "GREEK", "CYRILLIC") else ""
