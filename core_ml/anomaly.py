"""Anomaly detection: fit a density p(x) to normal examples, and flag those with p(x) < ε.

Densities are kept as logarithms, because a product of a few hundred probabilities underflows.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import (
    as_floats,
    as_labels,
    as_matrix,
    check_count,
    mean_and_covariance,
    mean_and_variance,
    row_blocks,
    squared_norms,
)
from core_ml.base import Estimator, NotFittedError
from core_ml.metrics import Threshold, best_threshold

_LEAST_VARIANCE = 1e-12  # along any direction, with each feature in units of its own deviation


def select_epsilon(y: ArrayLike, log_densities: ArrayLike, steps: int | None = None) -> Threshold:
    """Return the least log ε for which "p < ε" has the best F1 at finding the anomalies, marked 1 in `y`.

    Every distinct threshold is tried, and ε falls midway between two examples. With `steps`, only that many equal steps
    from the least p to the greatest are tried, as in the course's exercise.
    """
    y, log_p = as_labels(y), as_floats(log_densities, "log_densities")
    if not np.isin(y, (0, 1)).all() or y.all() or not y.any():
        raise ValueError("y must hold both classes: 1 for anomalies and 0 for normal examples")
    if steps is None:
        distinct = np.unique(log_p)
        candidates = np.append((distinct[:-1] + distinct[1:]) / 2, distinct[-1] + 1)
    else:
        check_count("steps", steps)
        candidates = np.log(np.linspace(np.exp(log_p.min() - log_p.max()), 1, steps + 1)[1:]) + log_p.max()
    # "log p < log ε" is "-log p >= the next number above -log ε".
    threshold, f1 = best_threshold(y, -log_p, np.nextafter(-candidates, np.inf))
    return Threshold(-float(np.nextafter(threshold, -np.inf)), f1)


class GaussianDetector(Estimator, ABC):
    """`fit` on normal examples, `choose_epsilon` on labelled ones (or set `log_epsilon_`), then `predict`.

    A constant or redundant feature is given a tiny variance, so that any departure from it is an anomaly.
    """

    mean_: np.ndarray
    _log_determinant: float

    @abstractmethod
    def _estimate(self, X: np.ndarray) -> None:
        """Set `mean_`, `_log_determinant`, and whatever `_whiten` needs."""

    @abstractmethod
    def _whiten(self, centred: np.ndarray) -> np.ndarray:
        """Map x - μ to coordinates in which the fitted Gaussian is the standard one."""

    def fit(self, X: ArrayLike) -> Self:
        """Estimate the Gaussian by maximum likelihood, so with variances over m. Any earlier ε is forgotten."""
        self._estimate(as_matrix(X))
        self.log_epsilon_: float | None = None
        return self

    def log_density(self, X: ArrayLike) -> np.ndarray:
        """Return log p(x) for each example."""
        X = as_matrix(X, len(self.mean_))
        distances = [squared_norms(self._whiten(X[rows] - self.mean_)) for rows in row_blocks(*X.shape)]
        return -(np.concatenate(distances) + self._log_determinant + len(self.mean_) * np.log(2 * np.pi)) / 2

    def choose_epsilon(self, X: ArrayLike, y: ArrayLike, steps: int | None = None) -> Self:
        """Learn `log_epsilon_`, and its `f1_`, from a validation set by `select_epsilon`."""
        log_p = self.log_density(X)
        self.log_epsilon_, self.f1_ = select_epsilon(as_labels(y, len(log_p)), log_p, steps)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return True for each anomaly."""
        if self.log_epsilon_ is None:
            raise NotFittedError("there is no threshold yet: call choose_epsilon, or set log_epsilon_")
        return self.log_density(X) < self.log_epsilon_


@dataclass(eq=False)
class IndependentGaussian(GaussianDetector):
    """p(x) = Π N(xⱼ; μⱼ, σⱼ²). Learns `mean_` and `variance_`."""

    def _estimate(self, X: np.ndarray) -> None:
        self.mean_, self.variance_ = mean_and_variance(X)
        self._deviations = _deviations(self.mean_, self.variance_)
        self._log_determinant = 2 * np.log(self._deviations).sum()

    def _whiten(self, centred: np.ndarray) -> np.ndarray:
        return centred / self._deviations


@dataclass(eq=False)
class MultivariateGaussian(GaussianDetector):
    """p(x) = N(x; μ, Σ), which also catches unusual combinations of usual values. Learns `mean_` and `covariance_`."""

    def _estimate(self, X: np.ndarray) -> None:
        if len(X) <= X.shape[1]:
            raise ValueError(f"a covariance needs more examples than features, not {X.shape}: use IndependentGaussian")
        self.mean_, self.covariance_ = mean_and_covariance(X)
        deviations = _deviations(self.mean_, self.covariance_.diagonal())
        variances, axes = np.linalg.eigh(self.covariance_ / np.outer(deviations, deviations))
        variances = np.maximum(variances, _LEAST_VARIANCE)
        self._whitening = axes / np.sqrt(variances) / deviations[:, None]
        self._log_determinant = np.log(variances).sum() + 2 * np.log(deviations).sum()

    def _whiten(self, centred: np.ndarray) -> np.ndarray:
        return centred @ self._whitening


def _deviations(mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Return standard deviations, with a millionth of its value (or of 1) for a constant feature."""
    return np.sqrt(np.where(variance > 0, variance, _LEAST_VARIANCE * np.maximum(mean**2, 1)))
