"""Checking and converting input, and the few array operations that several topics share."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

CACHE_ELEMENTS = 1 << 16  # float64 values that fit in one core's cache


def as_floats(values: ArrayLike, name: str) -> np.ndarray:
    """Return `values` as a finite float64 array, without a copy if it already is one."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("complex numbers are not supported")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a dense, rectangular array of numbers: {error}") from None
    flat = array.ravel(order="K")
    # A dot product is the quickest pass over the data; it can overflow on finite values, hence the second look.
    if not np.isfinite(np.vdot(flat, flat)) and not np.isfinite(flat).all():
        raise ValueError(f"{name} contains NaN or infinity")
    return array


def as_matrix(X: ArrayLike, n_features: int | None = None, name: str = "X") -> np.ndarray:
    """Return `X` as a finite float64 matrix with one example a row, and `n_features` columns if that is given."""
    X = as_floats(X, name)
    if X.ndim != 2:
        raise ValueError(f"{name} must be 2-D, one example a row, not of shape {X.shape}; try reshape(-1, 1)")
    if X.size == 0:
        raise ValueError(f"{name} is empty: its shape is {X.shape}")
    if n_features is not None and X.shape[1] != n_features:
        raise ValueError(f"{name} has {X.shape[1]} features, but the model expects {n_features}")
    return X


def as_targets(y: ArrayLike, m: int) -> np.ndarray:
    """Return real targets for `m` examples: a vector, or a matrix with one column an output."""
    y = as_floats(y, "y")
    if y.ndim not in (1, 2) or len(y) != m:
        raise ValueError(f"y must have one row for each of {m} examples, but its shape is {y.shape}")
    return y


def as_labels(y: ArrayLike, m: int | None = None, name: str = "y") -> np.ndarray:
    """Return labels of any type as a vector, of length `m` if that is given. A single column is flattened."""
    y = np.asarray(y)
    if y.ndim == 2 and y.shape[1] == 1:
        y = y[:, 0]
    if y.ndim != 1 or y.size == 0:
        raise ValueError(f"{name} must be a non-empty vector, but its shape is {y.shape}")
    if m is not None and len(y) != m:
        raise ValueError(f"{name} must have one row for each of {m} examples, but its shape is {y.shape}")
    if (y.dtype.kind == "f" and not np.isfinite(y).all()) or (y.dtype.kind == "O" and (y != y).any()):
        raise ValueError(f"{name} contains NaN or infinity")
    return y


def check_number(name: str, value: float, *, zero: bool = False) -> None:
    """Raise unless the setting is finite and positive, or zero where `zero` allows it."""
    if not (0 < value < np.inf or (zero and value == 0)):
        raise ValueError(f"{name} must be {'zero or ' if zero else ''}positive and finite, not {value!r}")


def check_count(name: str, value: int, most: float = np.inf) -> None:
    """Raise unless the setting is a whole number from 1 to `most`."""
    if not isinstance(value, Integral) or not 1 <= value <= most:
        allowed = "of at least 1" if most == np.inf else f"from 1 to {most}"
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r}")


def row_blocks(rows: int, width: int, elements: int = CACHE_ELEMENTS) -> Iterator[slice]:
    """Cut `rows` rows of `width` values into slices of at most `elements` values, and at least one row."""
    step = max(1, elements // max(1, width))
    return (slice(start, start + step) for start in range(0, rows, step))


def squared_norms(X: np.ndarray) -> np.ndarray:
    """Return the squared length of each row."""
    return np.einsum("ij,ij->i", X, X)


def centre(X: np.ndarray, weights: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return `X` less its (weighted) column means, and those means. A constant column becomes exactly zero."""
    centred = X - X[0]
    offset = np.ones(len(X)) @ centred / len(X) if weights is None else weights @ centred / weights.sum()
    centred -= offset
    return centred, X[0] + offset


def mean_and_variance(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's mean and its variance over m, which is exactly zero for a constant column."""
    centred, mean = centre(X)
    return mean, squared_norms(centred.T) / len(X)


def mean_and_covariance(X: np.ndarray, weights: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return the column means μ and the covariance Σ = (X - μ)ᵀ(X - μ) / m, or their weighted forms."""
    if weights is None and X.size > CACHE_ELEMENTS:
        mean = np.ones(len(X)) @ X / len(X)
        covariance = X.T @ X / len(X) - np.outer(mean, mean)
        # That shortcut saves a large copy, but cancels digits when a mean dwarfs the spread around it.
        if (covariance.diagonal() >= 1e-3 * mean**2).all():
            return mean, covariance
    centred, mean = centre(X, weights)
    if weights is None:
        return mean, centred.T @ centred / len(X)
    return mean, (centred.T * weights) @ centred / weights.sum()
