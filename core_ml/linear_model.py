"""What linear and logistic regression share: the scores θ₀ + Xθ₁..ₙ, the penalty, and learning in batch or online.

θ has n + 1 rows, the bias first, and a column for each output if there are several. X has no column of ones.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_matrix, row_blocks
from core_ml.base import Estimator
from core_ml.optimize import CostAndGradient, Objective, Optimizer, Result, StochasticGradientDescent

Loss = Callable[[np.ndarray, np.ndarray], CostAndGradient]  # (scores, y) -> summed loss, its derivative by score


def penalised_cost(loss: Loss, theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float) -> CostAndGradient:
    """Return (Σ loss + λ/2 Σθⱼ²) / m, with the bias left out of the penalty, and its gradient."""
    theta, X, y = np.asarray(theta, dtype=np.float64), np.asarray(X), np.asarray(y)
    if X.ndim != 2 or theta.shape[:1] != (X.shape[1] + 1,) or y.shape != (len(X), *theta.shape[1:]):
        raise ValueError(
            f"X (m, n) needs theta (n + 1,) and y (m,), or theta (n + 1, K) and y (m, K), but X is {X.shape}, "
            f"theta {theta.shape} and y {y.shape}; X takes no column of ones"
        )
    bias, weights = theta[0], theta[1:]
    cost, gradient = lam / 2 * np.vdot(weights, weights), lam * theta
    gradient[0] = 0
    for rows in row_blocks(len(X), len(weights), 1 << 18):  # the second product finds the block still in cache
        block = X[rows]
        block_cost, slope = loss(block @ weights + bias, y[rows])
        cost += block_cost
        gradient[0] += slope.sum(axis=0)
        gradient[1:] += (slope.T @ block).T
    return float(cost) / len(X), gradient / len(X)


@dataclass(eq=False)
class LinearModel(Estimator):
    """Learns `theta_`, and keeps the optimiser's `costs_` and `converged_`."""

    lam: float = 0.0
    optimizer: Optimizer | None = None

    @property
    def intercept_(self) -> np.ndarray:
        """The bias θ₀."""
        return self.theta_[0]

    @property
    def coef_(self) -> np.ndarray:
        """The weights: (n,), or (K, n) for K outputs."""
        return self.theta_[1:].T

    def _scores(self, X: ArrayLike) -> np.ndarray:
        return as_matrix(X, len(self.theta_) - 1) @ self.theta_[1:] + self.theta_[0]

    def _keep(self, result: Result, n_examples: int, n_steps: int = 0) -> None:
        self.theta_: np.ndarray = result.theta
        self.costs_: np.ndarray = result.costs
        self.converged_: bool = result.converged
        self._n_examples: int = n_examples
        self._n_steps: int = n_steps

    def _learn(self, objective: Objective, optimizer: Optimizer) -> None:
        m = len(objective)
        steps = optimizer.epochs * optimizer.steps(m) if isinstance(optimizer, StochasticGradientDescent) else 0
        self._keep(optimizer.minimize(objective, _zero_theta(objective)), m, steps)

    def _learn_online(self, objective: Objective) -> None:
        optimizer = self.optimizer or StochasticGradientDescent()
        if not isinstance(optimizer, StochasticGradientDescent):
            raise ValueError(f"partial_fit needs StochasticGradientDescent as the optimizer, not {optimizer!r}")
        m = len(objective)
        if hasattr(self, "theta_"):
            theta, n_examples, n_steps = self.theta_, self._n_examples + m, self._n_steps
            as_matrix(objective.X, len(theta) - 1)
        else:
            theta, n_examples, n_steps = _zero_theta(objective), m, 0
        share = replace(objective, lam=self.lam * m / n_examples)  # the m of λ/2m is every example seen so far
        self._keep(optimizer.one_pass(share, theta, n_steps), n_examples, n_steps + optimizer.steps(m))


def _zero_theta(objective: Objective) -> np.ndarray:
    return np.zeros((objective.X.shape[1] + 1, *objective.y.shape[1:]))
