"""An n-gram model in three sorted arrays, which open at once and are searched in place."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

BITS = 10  # of a symbol in a key, which has the latest symbol in the lowest bits
LAST_SYMBOL = 2**BITS - 1
BOUNDARY = 1  # the symbol before and after each sequence
UNSEEN = -12.0


class NGram:
    def __init__(self, keys: np.ndarray, log_p: np.ndarray, backoff: np.ndarray) -> None:
        """For each n-gram: its key, log P(last symbol | the others), and the log weight left for unseen successors."""
        self.arrays = {"keys": keys, "log_p": log_p, "backoff": backoff}
        if not len(keys) == len(log_p) == len(backoff):
            raise ValueError("the prior's arrays differ in length")
        self._keys, self._log_p, self._backoff = keys.astype(np.int64, copy=False).data, log_p, backoff
        self.step = lru_cache(1 << 16)(self._step)

    def __reduce__(self) -> tuple[type["NGram"], tuple[np.ndarray, ...]]:
        return NGram, tuple(self.arrays.values())

    def knows(self, symbol: int) -> bool:
        return self._find(symbol) is not None

    def _find(self, key: int) -> int | None:
        index = bisect_left(self._keys, key)
        return index if index < len(self._keys) and self._keys[index] == key else None

    def _step(self, context: int, symbol: int) -> tuple[int, float]:
        """The next context, and log P(symbol | context). A sequence starts in the context `BOUNDARY`."""
        key = context << BITS | symbol
        if (index := self._find(key)) is not None:
            return key, float(self._log_p[index])
        if not context:
            return 0, UNSEEN
        shorter = context & ((1 << (context.bit_length() - 1) // BITS * BITS) - 1)
        following, log_p = self.step(shorter, symbol)
        index = self._find(context)
        return following, log_p + (0.0 if index is None else float(self._backoff[index]))

    @classmethod
    def fit(cls, sequences: Sequence[Sequence[int]], weights: Sequence[float], order: int, least: float) -> "NGram":
        """Interpolated absolute discounting. N-grams of three or more symbols that weigh under `least` are left out."""
        symbols = np.array([s for sequence in sequences for s in (BOUNDARY, *sequence, BOUNDARY)], np.int64)
        lengths = np.array([len(sequence) + 2 for sequence in sequences])
        place = np.arange(len(symbols)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        weight, grams = np.repeat(weights, lengths), np.zeros_like(symbols)
        levels: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        for n in range(1, order + 1):
            grams = np.roll(grams, 1) << BITS | symbols
            whole = place >= max(n - 1, 1)
            keys, which = np.unique(grams[whole], return_inverse=True)
            counts = np.bincount(which, weight[whole], len(keys))
            if n == 1:
                levels.append((keys, counts / counts.sum(), np.ones(len(keys))))
                continue
            shorter, shorter_p, shorter_rest = levels[-1]
            contexts, context = np.unique(keys >> BITS, return_inverse=True)
            kept = (counts >= least) | (n < 3)
            own = kept * (counts - 0.9 * np.minimum(counts, 1.5)) / np.bincount(context, counts)[context]
            rest, known = 1 - np.bincount(context, own), np.isin(contexts, shorter)
            shorter_rest[np.searchsorted(shorter, contexts[known])] = rest[known]
            keys = keys[kept]
            below = shorter_p[np.searchsorted(shorter, keys & ((1 << BITS * (n - 1)) - 1))]
            levels.append((keys, own[kept] + rest[context[kept]] * below, np.ones(len(keys))))
        keys, p, rest = map(np.concatenate, zip(*levels, strict=True))
        return cls(keys, np.log(p).astype(np.float16), np.log(rest).astype(np.float16))
