"""Similarity functions for the support vector machine.

A kernel is any callable that takes examples A (a, n) and B (b, n) and returns their (a, b) similarities.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_floats, check_count, check_number, row_blocks, squared_norms

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class LinearKernel:
    """a·b, which the course calls "no kernel"."""

    def __call__(self, A: ArrayLike, B: ArrayLike) -> np.ndarray:
        return _rows(A) @ _rows(B).T


@dataclass(frozen=True)
class GaussianKernel:
    """exp(-‖a - b‖² / 2σ²)."""

    sigma: float = 1.0

    def __post_init__(self) -> None:
        check_number("sigma", self.sigma)

    def __call__(self, A: ArrayLike, B: ArrayLike) -> np.ndarray:
        origin = _rows(B)[0]  # distances from dot products lose digits far from the origin
        A, B = ((_rows(X) - origin) / self.sigma for X in (A, B))
        # -‖a - b‖²/2 = a·b - ‖a‖²/2 - ‖b‖²/2, as one product.
        A = np.column_stack([A, squared_norms(A) / -2, np.ones(len(A))])
        B = np.column_stack([B, np.ones(len(B)), squared_norms(B) / -2])
        exponents = A @ B.T
        # Below the lower limit the result is as good as zero, and underflow would make every later step slow.
        return np.exp(exponents.clip(-100, 0, out=exponents), out=exponents)


@dataclass(frozen=True)
class PolynomialKernel:
    """(scale · a·b + constant) to the power `degree`."""

    degree: int = 3
    constant: float = 1.0
    scale: float = 1.0

    def __post_init__(self) -> None:
        check_count("degree", self.degree)
        check_number("constant", self.constant, zero=True)
        check_number("scale", self.scale)

    def __call__(self, A: ArrayLike, B: ArrayLike) -> np.ndarray:
        base = _rows(A) @ (self.scale * _rows(B)).T
        base += self.constant
        result = base.copy()
        for _ in range(self.degree - 1):  # many times quicker than the general power function
            result *= base
        return result


def similarities(kernel: Kernel, A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Call a kernel, and check what it returns."""
    values = as_floats(kernel(A, B), "the kernel's result")
    if values.shape != (len(A), len(B)):
        raise ValueError(f"the kernel must return a matrix of shape {(len(A), len(B))}, not {values.shape}")
    return values


def weighted_similarity(kernel: Kernel, X: np.ndarray, landmarks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return kernel(X, landmarks) @ weights, holding only a small block of the kernel matrix at a time."""
    if isinstance(kernel, LinearKernel):
        return X @ (landmarks.T @ weights)
    sums = np.zeros((len(X), *weights.shape[1:]))
    for columns in row_blocks(len(landmarks), 1, 256):
        some = landmarks[columns]
        for rows in row_blocks(len(X), max(len(some), 64)):
            sums[rows] += similarities(kernel, X[rows], some) @ weights[columns]
    return sums


class KernelMatrix:
    """The m x m similarities among the examples X, computed on demand, with at most `cache_mb` of rows remembered."""

    def __init__(self, kernel: Kernel, X: np.ndarray, cache_mb: float) -> None:
        self.kernel, self.X = kernel, X
        capacity = 0 if isinstance(kernel, LinearKernel) else min(len(X), int(cache_mb * 1e6 / 8 / len(X)))
        self._cache, self._slots, self._used = np.empty((capacity, len(X))), np.full(len(X), -1), 0

    def among(self, rows: np.ndarray) -> np.ndarray:
        """Return K[rows][:, rows]."""
        if (self._slots[rows] >= 0).all():
            return self._cache.take(self._slots[rows, None] * len(self.X) + rows)
        some = self.X[rows]
        return similarities(self.kernel, some, some)

    def times(self, rows: np.ndarray, weights: np.ndarray, keep: np.ndarray) -> np.ndarray:
        """Return weights @ K[rows], and remember the rows marked in `keep` while there is room."""
        self._remember(rows[keep & (self._slots[rows] < 0)][: len(self._cache) - self._used])
        rows, weights = rows[weights != 0], weights[weights != 0]
        slots = self._slots[rows]
        total = weighted_similarity(self.kernel, self.X, self.X[rows[slots < 0]], weights[slots < 0])
        slots, weights = slots[slots >= 0], weights[slots >= 0]
        for block in row_blocks(len(slots), len(self.X)):
            total += weights[block] @ self._cache.take(slots[block], axis=0)
        return total

    def _remember(self, rows: np.ndarray) -> None:
        if len(rows):
            start, self._used = self._used, self._used + len(rows)
            self._slots[rows], some = np.arange(start, self._used), self.X[rows]
            for columns in row_blocks(len(self.X), max(len(rows), 64)):
                self._cache[start : self._used, columns] = similarities(self.kernel, some, self.X[columns])


def _rows(X: ArrayLike) -> np.ndarray:
    return np.atleast_2d(np.asarray(X, dtype=np.float64))
