"""Fitting the language prior: letters from the word lists, and shapes from composed text."""

from collections import Counter
from random import Random

from ocr.ngram import NGram
from ocr.prior import Prior, letter_symbols, shape_symbols
from synth.text import Writer

LINES = 40_000


def fit_prior(writer: Writer, lines: int = LINES) -> Prior:
    alphabet, rng = writer.materials.alphabet, Random(0)
    letters, shapes = letter_symbols(alphabet), shape_symbols(alphabet)
    runs: Counter[tuple[int, ...]] = Counter()
    weights: dict[tuple[int, ...], float] = {}
    for language, words in writer.materials.words.items():
        for rank, word in enumerate(words):
            if all(char in letters for char in word):  # common words count more, but far less than they occur
                run = tuple(letters[char] for char in word)
                weights[run] = weights.get(run, 0) + (len(words) / (rank + 20)) ** 0.6 * (
                    1 if language == "en" else 0.3
                )
    weights = weights or {(symbol,): 1 for symbol in letters.values()} or {(): 1}
    for _ in range(lines):
        runs.update(tuple(shapes[char] for char in word) for word in writer.line(rng, rng.choice((1, 1, 3))).split())
    return Prior(
        alphabet,
        NGram.fit(list(weights), list(weights.values()), order=6, least=1.2),
        NGram.fit(list(runs), list(runs.values()), order=4, least=3),
    )
