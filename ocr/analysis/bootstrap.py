"""How far a score would move on another sample of the same size."""

from collections.abc import Callable

import numpy as np

Metric = Callable[[np.ndarray], float]  # of counts summed over examples
Interval = tuple[float, float]

DRAWS = 2000
LEVEL = 0.95


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def resampled_totals(counts: np.ndarray) -> np.ndarray:
    """The sums of `DRAWS` samples drawn with replacement from (examples, ...) counts: (DRAWS, ...).

    An example is drawn whole, since words of one photo succeed and fail together. The seed is fixed.
    """
    distinct, repeats = np.unique(counts.reshape(len(counts), -1), axis=0, return_counts=True)
    rng, shares = np.random.default_rng(0), repeats / len(counts)
    totals = [rng.multinomial(len(counts), shares) @ distinct for _ in range(DRAWS)]
    return np.reshape(totals, (DRAWS, *counts.shape[1:]))


def interval(values: np.ndarray) -> Interval:
    """The central `LEVEL` of resampled values."""
    low, high = np.quantile(values, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
    return low, high


def rounded(span: Interval) -> list[float]:
    return [round(end, 1) + 0.0 for end in span]
