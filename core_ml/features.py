"""Feature scaling, polynomial terms, transforms towards a Gaussian shape, and chaining them before a model."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_floats, as_matrix, check_count, check_number, mean_and_variance
from core_ml.base import Predictor, Transformer


class Scaler(Transformer):
    """Maps x to (x - `mean_`) / `scale_`. A constant column has a scale of 1, and so becomes zero."""

    @abstractmethod
    def _mean_and_spread(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]: ...

    def fit(self, X: ArrayLike) -> Self:
        """Learn each column's mean and scale."""
        self.mean_, spread = self._mean_and_spread(as_matrix(X))
        self.scale_ = np.where(spread > 0, spread, 1.0)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the scaled features."""
        scaled = as_matrix(X, len(self.mean_)) - self.mean_
        scaled /= self.scale_
        return scaled

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        """Return scaled features to their original units."""
        return as_matrix(X, len(self.mean_)) * self.scale_ + self.mean_


@dataclass(eq=False)
class StandardScaler(Scaler):
    """Scales by the standard deviation, taken over m - `ddof`. Octave's `std`, and so the exercises, use `ddof` 1."""

    ddof: int = 0

    def _mean_and_spread(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        check_number("ddof", self.ddof, zero=True)
        mean, variance = mean_and_variance(X)
        return mean, np.sqrt(variance * len(X) / max(len(X) - self.ddof, 1))


@dataclass(eq=False)
class MeanNormalizer(Scaler):
    """Scales by the range, max - min, as the lectures' mean normalisation does."""

    def _mean_and_spread(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return mean_and_variance(X)[0], np.ptp(X, axis=0)


@dataclass(eq=False)
class PolynomialFeatures(Transformer):
    """All products of 1 to `degree` features, lowest degree first: x₁, x₂, x₁², x₁x₂, x₂², ...

    There is no column of ones, since the models have their own bias. `powers_` has each term's exponents in a row.
    """

    degree: int = 2

    def fit(self, X: ArrayLike) -> Self:
        """Learn the number of features."""
        check_count("degree", self.degree)
        n = as_matrix(X).shape[1]
        terms = (term for d in range(self.degree) for term in combinations_with_replacement(range(n), d + 1))
        self.powers_ = np.array([np.bincount(term, minlength=n) for term in terms])
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the terms, one column each."""
        (n_terms, n), degree = self.powers_.shape, self.powers_[-1, -1]
        X = as_matrix(X, n)
        terms = np.empty((n_terms, len(X)))  # one term a row while it is built, so that each product is contiguous
        terms[:n] = X.T
        # The terms of the last degree that have no factor before xⱼ lie in starts[j]:end. Times xⱼ, they are new terms.
        starts, end = list(range(n)), n
        for _ in range(degree - 1):
            filled = end
            for j, start in enumerate(starts):
                starts[j], filled = filled, filled + end - start
                np.multiply(terms[start:end], terms[j], out=terms[starts[j] : filled])
            end = filled
        return terms.T


def log_transform(X: ArrayLike, shift: ArrayLike = 0.0) -> np.ndarray:
    """Return log(x + shift), which makes a feature with a long upper tail more nearly Gaussian."""
    shifted = as_floats(X, "X") + as_floats(shift, "shift")
    if (shifted <= 0).any():
        raise ValueError(f"the logarithm needs x + shift > 0, but the least value is {shifted.min()}")
    return np.log(shifted)


def power_transform(X: ArrayLike, power: float = 0.5) -> np.ndarray:
    """Return |x| to the given power, with the sign of x. A power under 1 shortens long tails."""
    check_number("power", power)
    X = as_floats(X, "X")
    return np.copysign(np.abs(X) ** power, X)


@dataclass(eq=False)
class Pipeline(Predictor):
    """Transformers and then a model, so that the transformers learn from the training set alone.

    The fitted copies are `steps_` and `model_`; the originals are left as they are.
    """

    steps: Sequence[Transformer]
    model: Predictor

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit each step on the output of the one before."""
        steps = [replace(step) for step in self.steps]
        for step in steps:
            X = step.fit_transform(X)
        self.model_, self.steps_ = replace(self.model).fit(X, y), steps
        return self

    def transform(self, X: ArrayLike) -> ArrayLike:
        """Return the features that the model sees."""
        for step in self.steps_:
            X = step.transform(X)
        return X

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the model's predictions."""
        return self.model_.predict(self.transform(X))

    def error(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the model's test error."""
        return self.model_.error(self.transform(X), y)
