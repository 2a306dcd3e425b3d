"""Principal component analysis."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_matrix, centre, check_count, mean_and_covariance
from core_ml.base import Transformer


@dataclass(eq=False)
class PCA(Transformer):
    """Finds the k directions that minimise the mean squared projection error: the top eigenvectors of Σ = XᵀX / m.

    k is `n_components`, or the least number that keeps the fraction `retain` of the variance, or else min(m, n). The
    mean is removed here; features in different units should be scaled first.

    Learns `mean_`, `components_` (k, n), each with its largest entry positive, `explained_variance_` (the eigenvalues)
    and `explained_variance_ratio_`.
    """

    n_components: int | None = None
    retain: float | None = None

    def fit(self, X: ArrayLike) -> Self:
        """Find the components."""
        X = as_matrix(X)
        if self.n_components is not None and self.retain is not None:
            raise ValueError("give n_components or retain, not both")
        if self.n_components is not None:
            check_count("n_components", self.n_components, most=min(X.shape))
        if self.retain is not None and not 0 < self.retain <= 1:
            raise ValueError(f"retain must be above 0 and at most 1, not {self.retain}")
        self.mean_, variances, directions = _principal_axes(X)
        ratios = variances / (variances.sum() or 1)
        k = self.n_components or len(ratios)
        if self.retain is not None:
            k = int((np.cumsum(ratios) >= self.retain - 1e-12).argmax()) + 1
        largest = directions[np.arange(k), np.abs(directions[:k]).argmax(axis=1)]
        self.components_ = directions[:k] * np.sign(largest)[:, None]
        self.n_components_, self.explained_variance_, self.explained_variance_ratio_ = k, variances[:k], ratios[:k]
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Project: return z = Uᵀ(x - μ), of shape (m, k)."""
        return self._project(as_matrix(X, len(self.mean_)))

    def fit_transform(self, X: ArrayLike) -> np.ndarray:
        """Find the components and project, checking `X` only once."""
        return self.fit(X)._project(np.asarray(X, dtype=np.float64))

    def inverse_transform(self, Z: ArrayLike) -> np.ndarray:
        """Reconstruct: return x ≈ Uz + μ, of shape (m, n)."""
        return as_matrix(Z, self.n_components_, "Z") @ self.components_ + self.mean_

    def _project(self, X: np.ndarray) -> np.ndarray:
        Z = (self.components_ @ X.T).T
        Z -= self.components_ @ self.mean_
        return Z


def _principal_axes(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the mean, the variances from largest to smallest, and their directions in rows."""
    m, n = X.shape
    if m < n:  # the n x n covariance would be larger than the data
        centred, mean = centre(X)
        _, singular, directions = np.linalg.svd(centred, full_matrices=False)
        return mean, singular**2 / m, directions
    mean, covariance = mean_and_covariance(X)
    variances, vectors = np.linalg.eigh(covariance)
    return mean, np.maximum(variances[::-1], 0), vectors.T[::-1]
