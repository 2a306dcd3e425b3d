"""The lexicon: a preference for whole words that are known, where the prior sees only a few letters at a time."""

import math
import zlib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

GAIN = 4.0  # nats, for a rare word
GAIN_BY_RANK = 0.3  # more for each factor of e by which it is commoner
RARE = 70_000  # the rank from which a word is rare
FULL_LENGTH = 7  # shorter words gain less, since a misreading of one is so often another
OTHER_LANGUAGES = 0.75  # their share of an English word's gain
_CODE = -1  # the state from a digit to the next space


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Gives a gain at the end of each run of letters that is a known word, in any case, and is not part of a code."""

    keys: np.ndarray  # ascending: the CRC-32 of each word, in lower case and UTF-8
    gains: np.ndarray
    start = 0
    sway = 0.0

    def __post_init__(self) -> None:
        if self.keys.dtype != np.uint32 or self.keys.shape != self.gains.shape:
            raise ValueError("the lexicon's arrays do not match")

    @classmethod
    def of(cls, words: Mapping[str, Sequence[str]]) -> "Lexicon":
        """From the words of each language, the commonest first."""
        gains: dict[int, float] = {}
        for language, listed in words.items():
            for rank, word in enumerate(listed):
                if word.isalpha() and len(word) > 1:
                    gain = GAIN + GAIN_BY_RANK * max(math.log(RARE / (rank + 300)), 0)
                    gain *= min((len(word) - 1) / (FULL_LENGTH - 1), 1) * (1 if language == "en" else OTHER_LANGUAGES)
                    key = zlib.crc32(word.lower().encode())
                    gains[key] = max(gain, gains.get(key, 0))
        keys = sorted(gains)
        return cls(np.array(keys, np.uint32), np.array([gains[key] for key in keys], np.float16))

    def step(self, state: int, char: str) -> tuple[int, float]:
        if char.isdigit() or (state == _CODE and char != " "):
            return _CODE, 0.0
        if char.isalpha():
            return zlib.crc32(char.lower().encode(), state), 0.0
        index = bisect_left(keys := self.keys.data, state)
        return self.start, float(self.gains[index]) if index < len(keys) and keys[index] == state else 0.0

    def accepts(self, state: int) -> bool:
        return True
