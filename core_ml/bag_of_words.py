"""The spam classifier's features: which of the most frequent words a document contains."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Self

import numpy as np

from core_ml.arrays import check_count
from core_ml.base import Transformer

# Spam is marked by having a link or a price at all, not by which, so each kind becomes one word.
_EMAIL_RULES = (
    (re.compile(r"<[^<>]+>"), " "),
    (re.compile(r"[0-9]+"), "number"),
    (re.compile(r"https?://\S*"), "httpaddr"),
    (re.compile(r"(?<!\S)\S+@\S+"), "emailaddr"),
    (re.compile(r"\$+"), "dollar"),
)
_WORD = re.compile(r"[^\W_]+")


def split_words(document: str) -> list[str]:
    """Return the runs of letters and digits, in lower case."""
    return _WORD.findall(document.lower())


def split_email(document: str) -> list[str]:
    """Split a mail as the course does: without HTML, and with one word each for numbers, links, addresses and $."""
    document = document.lower()
    for pattern, replacement in _EMAIL_RULES:
        document = pattern.sub(replacement, document)
    return split_words(document)


@dataclass(eq=False)
class BagOfWords(Transformer):
    """One 0/1 feature for each of the `n_words` most frequent words, or for each word of a given `vocabulary`.

    `stemmer` maps a word to its stem, so that "discounts" and "discounted" share a feature. Learns `vocabulary_`, a
    list in the order of the columns: the most frequent word first, and ties in alphabetical order.
    """

    n_words: int = 10_000
    tokenizer: Callable[[str], Iterable[str]] = split_words
    stemmer: Callable[[str], str] | None = None
    vocabulary: Sequence[str] | None = None

    def fit(self, X: Iterable[str]) -> Self:
        """Choose the vocabulary from the documents `X`."""
        return self._choose(self._words(X))

    def transform(self, X: Iterable[str]) -> np.ndarray:
        """Return a uint8 matrix with a row for each document."""
        return self._mark(self.vocabulary_, self._words(X))

    def fit_transform(self, X: Iterable[str]) -> np.ndarray:
        """Choose the vocabulary and mark its words, reading each document once."""
        documents = self._words(X)
        return self._mark(self._choose(documents).vocabulary_, documents)

    def _words(self, X: Iterable[str]) -> list[list[str]]:
        documents = list(X)
        if isinstance(X, str) or not all(isinstance(document, str) for document in documents):
            raise ValueError("X must be a collection of documents, each a string")
        if self.stemmer is None:
            return [list(self.tokenizer(document)) for document in documents]
        stem = cache(self.stemmer)
        return [list(map(stem, self.tokenizer(document))) for document in documents]

    def _choose(self, documents: list[list[str]]) -> Self:
        check_count("n_words", self.n_words)
        if self.vocabulary is None:
            counts = Counter(chain.from_iterable(documents))
            words = heapq.nsmallest(self.n_words, counts, key=lambda word: (-counts[word], word))
        else:
            words = list(self.vocabulary)
        if not words or len(set(words)) != len(words):
            raise ValueError("the vocabulary must have at least one word, and no word twice")
        self.vocabulary_: list[str] = words
        return self

    @staticmethod
    def _mark(vocabulary: list[str], documents: list[list[str]]) -> np.ndarray:
        columns = {word: column for column, word in enumerate(vocabulary)}
        features = np.zeros((len(documents), len(columns)), np.uint8)
        for row, words in zip(features, documents, strict=True):
            row[[columns[word] for word in columns.keys() & words]] = 1
        return features
