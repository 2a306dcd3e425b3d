"""Linear regression, by the normal equation or by any optimiser.

θ holds the bias first; X takes no column of ones.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_floats, as_matrix, as_targets, centre, check_number, mean_and_covariance
from core_ml.base import Regressor
from core_ml.linear_model import LinearModel, penalised_cost
from core_ml.optimize import CostAndGradient, Objective, Result


def cost_and_gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0.0) -> CostAndGradient:
    """Return J(θ) = (Σ(h(x) - y)² + λ Σθⱼ²) / 2m, for j >= 1, and its gradient."""
    return penalised_cost(_squared_loss, theta, X, y, lam)


def normal_equation(X: ArrayLike, y: ArrayLike, lam: float = 0.0, weights: ArrayLike | None = None) -> np.ndarray:
    """Return the θ that minimises the cost, bias first: (n + 1,), or (n + 1, K) for y of K columns.

    `weights` multiply the examples' squared errors. Where XᵀX is singular (redundant or constant features, m <= n)
    the answer is the best fit with the smallest θ₁..ₙ.
    """
    X = as_matrix(X)
    y = as_targets(y, len(X))
    check_number("lam", lam, zero=True)
    if weights is not None:
        weights = as_floats(weights, "weights")
        if weights.shape != (len(X),) or weights.min() < 0 or not weights.any():
            raise ValueError(f"weights must be {len(X)} numbers of zero or more, not all zero")
        if not weights.all():  # rows that do not count must not make a constant column look varied
            X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
    # On centred data the bias drops out of the equation, and so out of the penalty.
    y, y_mean = centre(y, weights)
    if len(X) > X.shape[1]:
        x_mean, covariance = mean_and_covariance(X, weights)
        gram = covariance * (len(X) if weights is None else weights.sum())
        gram.flat[:: len(gram) + 1] += lam
        if _is_well_conditioned(gram):
            moments = X.T @ (y if weights is None else (y.T * weights).T)
            slopes = np.linalg.solve(gram, moments) if len(gram) > 1 else moments / gram[0, 0]
            return np.concatenate([[y_mean - x_mean @ slopes], slopes])
    (X, x_mean), root = centre(X, weights), 1.0 if weights is None else np.sqrt(weights)
    slopes = _solve_by_svd((X.T * root).T, (y.T * root).T, lam)
    return np.concatenate([[y_mean - x_mean @ slopes], slopes])


@dataclass(eq=False)
class LinearRegression(LinearModel, Regressor):
    """Minimises (Σ(h(x) - y)² + λ Σθⱼ²) / 2m with `optimizer`, or by the normal equation if that is None."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn `theta_`. `y` is a vector, or has a column for each output."""
        objective = self._objective(X, y)
        if self.optimizer is None:
            theta = normal_equation(objective.X, objective.y, self.lam)
            self._keep(Result(theta, costs=np.empty(0), converged=True), len(objective))
        else:
            self._learn(objective, self.optimizer)
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn online: take one pass of stochastic gradient descent over these examples, which are not kept."""
        self._learn_online(self._objective(X, y))
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return h(x) = θ₀ + θ₁x₁ + ... + θₙxₙ."""
        return self._scores(X)

    def _objective(self, X: ArrayLike, y: ArrayLike) -> Objective:
        X = as_matrix(X)
        return Objective(cost_and_gradient, X, as_targets(y, len(X)), self.lam)


def _squared_loss(scores: np.ndarray, y: np.ndarray) -> CostAndGradient:
    residual = scores - y
    return float(np.vdot(residual, residual)) / 2, residual


def _solve_by_svd(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Return pinv(XᵀX + λI) Xᵀy without forming XᵀX, which would square the condition number."""
    U, singular, Vt = np.linalg.svd(X, full_matrices=False)
    kept = singular > singular[0] * max(X.shape) * np.finfo(float).eps
    return (Vt[kept].T * (singular[kept] / (singular[kept] ** 2 + lam))) @ (U[:, kept].T @ y)


def _is_well_conditioned(gram: np.ndarray) -> bool:
    """Tell whether each feature has a part that the features before it do not explain, whatever its units."""
    if len(gram) == 1:  # fitting a straight line is the commonest call, and needs no factorisation
        return gram[0, 0] > 0
    try:
        return bool((np.linalg.cholesky(gram).diagonal() ** 2 > 1e-7 * gram.diagonal()).all())
    except np.linalg.LinAlgError:
        return False
