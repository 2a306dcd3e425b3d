"""Logistic regression, for two classes or one-vs-all.

θ holds the bias first; X takes no column of ones.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_floats, as_labels, as_matrix
from core_ml.base import Classifier, one_vs_all
from core_ml.linear_model import LinearModel, penalised_cost
from core_ml.nn.losses import binary_cross_entropy
from core_ml.optimize import CostAndGradient, Minimizer, Objective, Result


def probabilities(scores: np.ndarray) -> np.ndarray:
    """Turn a classifier's sigmoid scores, (m,) or one-vs-all (m, K), into rows of probabilities that sum to 1."""
    scores = np.stack([-scores, scores], axis=1) if scores.ndim == 1 else scores
    logs = -np.logaddexp(0, -scores)  # of the sigmoids, which may all be too small to divide by their sum
    odds = np.exp(logs - logs.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def cost_and_gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0.0) -> CostAndGradient:
    """Return J(θ) = mean cross-entropy + λ/2m Σθⱼ², for j >= 1, and its gradient. `y` holds 0 and 1.

    With K columns in θ and `y`, this is the sum of K one-vs-all costs.
    """
    return penalised_cost(binary_cross_entropy, theta, X, y, lam)


@dataclass(eq=False)
class LogisticRegression(LinearModel, Classifier):
    """Minimises mean cross-entropy + λ/2m Σθⱼ² with `optimizer`, or with L-BFGS if that is None.

    More than two classes are learned one-vs-all, side by side in the columns of `theta_`.
    """

    @classmethod
    def from_theta(cls, theta: ArrayLike, classes: ArrayLike = (0, 1)) -> Self:
        """Return a model that predicts with stored parameters. `classes` are in the order of `classes_`."""
        model, theta, classes = cls(), as_floats(theta, "theta"), as_labels(classes, name="classes")
        if theta.ndim == 0 or theta.shape[1:] != (() if len(classes) == 2 else (len(classes),)):
            raise ValueError(f"theta of shape {theta.shape} does not fit {len(classes)} classes")
        model._keep(Result(theta, costs=np.empty(0), converged=True), n_examples=0)
        model.classes_ = classes
        return model

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn `classes_` and `theta_`. Labels may be of any type."""
        classes, objective = self._objective(X, y)
        self._learn(objective, self.optimizer or Minimizer())
        self.classes_ = classes
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn online: take one pass of stochastic gradient descent over these examples, which are not kept.

        The first call must list all `classes`, unless its examples include them all.
        """
        classes, objective = self._objective(X, y, getattr(self, "classes_", classes))
        self._learn_online(objective)
        self.classes_ = classes
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return θᵀx: (m,) for two classes, else (m, K)."""
        return self._scores(X)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return (m, K) probabilities in the order of `classes_`."""
        return probabilities(self._scores(X))

    def _objective(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> tuple[np.ndarray, Objective]:
        X = as_matrix(X)
        classes, targets = one_vs_all(y, len(X), classes)
        return classes, Objective(cost_and_gradient, X, targets, self.lam)
