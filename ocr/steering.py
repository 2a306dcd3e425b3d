"""What a user knows about the text, as guides for the decoder's search."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from ocr.decoding import FORBIDDEN, Decoder, Guide
from ocr.errors import InputError


class Pattern:
    """Each line must match a regular expression as a whole."""

    start = ""
    sway = 0.0

    def __init__(self, pattern: str) -> None:
        import regex

        try:
            self._match = lru_cache(1 << 16)(regex.compile(unicodedata.normalize("NFC", pattern)).fullmatch)
        except regex.error as error:
            raise InputError(f"the pattern {pattern!r} is not a regular expression: {error}") from error

    def step(self, state: str, char: str) -> tuple[str, float]:
        text = state + char
        return text, 0.0 if self._match(text, partial=True) or (char == " " and self._match(state)) else FORBIDDEN

    def accepts(self, state: str) -> bool:
        return bool(self._match(state.rstrip()))


class WordList:
    """Listed words, in any case, are strongly preferred. Other words are still read where they are clear."""

    start = ("", 0.0)  # the open word, and the gain that it has been granted
    GAIN, MOST = 2.5, 12.0  # nats a character, and a word
    sway = MOST - 4
    MARKS = ".,:;!?'\"()«»„¿¡"

    def __init__(self, entries: Iterable[str]) -> None:
        words = (word for entry in entries for word in unicodedata.normalize("NFC", entry).lower().split())
        self._words = {word.strip(self.MARKS) for word in words} - {""}
        if not self._words:
            raise InputError("the word list is empty")
        self._starts = {word[:end] for word in self._words for end in range(1, len(word) + 1)}

    def step(self, state: tuple[str, float], char: str) -> tuple[tuple[str, float], float]:
        text, granted = state[0] + char.lower(), state[1]
        word = text.strip(self.MARKS + " ")
        listed = word in self._words or (char != " " and text.lstrip(self.MARKS) in self._starts)
        gain = min(self.GAIN * len(word), self.MOST) if listed else 0.0
        return self.start if char == " " else (text, gain), gain - granted

    def accepts(self, state: tuple[str, float]) -> bool:
        return True


def steered(
    decoder: Decoder, alphabet: str, allow: str | None, pattern: str | None, words: Iterable[str] | None
) -> Decoder:
    guides: list[Guide] = list(decoder.guides)
    if pattern is not None:
        guides.append(Pattern(pattern))
    if words is not None:
        guides.append(WordList([words] if isinstance(words, str) else words))
    if allow is not None:
        allow = unicodedata.normalize("NFC", allow)
        if unknown := "".join(sorted(set(allow) - set(alphabet))):
            raise InputError(f"the model cannot read these allowed characters: {unknown!r}")
        if not allow.strip():
            raise InputError("no character is allowed")
    return replace(decoder, guides=tuple(guides), allowed=decoder.allowed if allow is None else allow)
