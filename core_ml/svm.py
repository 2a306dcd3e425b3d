"""Support vector machines, for two classes or one-vs-all."""

import warnings
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_matrix, check_count, check_number
from core_ml.base import Classifier, one_vs_all
from core_ml.kernels import Kernel, KernelMatrix, LinearKernel, weighted_similarity
from core_ml.linear_model import penalised_cost
from core_ml.optimize import CostAndGradient
from core_ml.smo import solve_dual


def cost_and_gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike, C: float = 1.0) -> CostAndGradient:
    """Return the linear SVM's cost, C Σ hinge + ½ Σθⱼ² for j >= 1, and a subgradient. `y` holds 0 and 1."""
    check_number("C", C)
    cost, gradient = penalised_cost(_hinge, theta, X, y, lam=1 / C)
    scale = C * np.shape(X)[0]
    return scale * cost, scale * gradient


@dataclass(eq=False)
class SVM(Classifier):
    """Minimises C Σ max(0, 1 - y f(x)) + ½‖θ‖², with y = ±1, in the kernel's feature space.

    `tol` bounds how far any example may be from the optimality conditions, in units of the margin. Memory is
    proportional to the data, not to m², plus at most `cache_mb` megabytes of kernel values.

    Learns `support_` (row numbers), `support_vectors_`, their weights yα in `dual_coef_`, and `intercept_`. With K > 2
    classes the last two have a column for each class.
    """

    C: float = 1.0
    kernel: Kernel = field(default_factory=LinearKernel)
    tol: float = 1e-3
    max_iter: int = 5_000_000
    cache_mb: float = 200

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the support vectors. Labels may be of any type."""
        X = as_matrix(X)
        classes, targets = one_vs_all(y, len(X))
        check_number("C", self.C)
        check_number("tol", self.tol)
        check_count("max_iter", self.max_iter)
        check_number("cache_mb", self.cache_mb, zero=True)
        if not callable(self.kernel):
            raise ValueError(f"kernel must be a function of two matrices, like GaussianKernel(1), not {self.kernel!r}")
        signs = 2 * targets.reshape(len(X), -1).T - 1
        matrix = KernelMatrix(self.kernel, X, self.cache_mb)
        solutions = [solve_dual(matrix, labels, self.C, self.tol, self.max_iter) for labels in signs]
        betas = np.column_stack([solution.beta for solution in solutions])
        self.classes_, self.support_ = classes, np.flatnonzero(betas.any(axis=1))
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = betas.reshape(targets.shape)[self.support_]
        self.intercept_ = np.reshape([solution.bias for solution in solutions], targets.shape[1:])[()]
        self.converged_ = all(solution.converged for solution in solutions)
        if not self.converged_:
            warnings.warn(f"no convergence in {self.max_iter} steps: scale the features or lower C", stacklevel=2)
        return self

    @property
    def coef_(self) -> np.ndarray:
        """The weights θ₁..ₙ of a linear SVM: (n,), or (K, n) for K > 2 classes."""
        if not isinstance(self.kernel, LinearKernel):
            raise AttributeError("only the linear kernel has a weight for each feature")
        return self.dual_coef_.T @ self.support_vectors_

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return f(x), which is ±1 on the margins: (m,) for two classes, else (m, K)."""
        X = as_matrix(X, self.support_vectors_.shape[1])
        return weighted_similarity(self.kernel, X, self.support_vectors_, self.dual_coef_) + self.intercept_


def _hinge(scores: np.ndarray, y: np.ndarray) -> CostAndGradient:
    signs = 2.0 * y - 1
    shortfall = np.maximum(1 - signs * scores, 0)
    return float(shortfall.sum()), -signs * (shortfall > 0)
