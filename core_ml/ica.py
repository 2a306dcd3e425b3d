"""Independent component analysis: the cocktail party problem."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_matrix, check_count, check_number, row_blocks, squared_norms
from core_ml.base import Transformer
from core_ml.pca import PCA


@dataclass(eq=False)
class ICA(Transformer):
    """Separates sources from linear mixtures of them, with a row for each instant and a column for each microphone.

    Mixing makes signals more Gaussian, so after whitening this seeks the rotation whose outputs are least Gaussian,
    measured by log cosh (FastICA: Hyvärinen 1999). The sources come back with unit variance, in any order and sign. By
    default there are as many as there are linearly independent columns.

    Learns `mean_`, the unmixing matrix `components_` (k, n), `mixing_` (n, k), `n_iter_` and `converged_`.
    """

    n_components: int | None = None
    max_iter: int = 200
    tol: float = 1e-4
    seed: int = 0

    def fit(self, X: ArrayLike) -> Self:
        """Find the unmixing matrix."""
        check_count("max_iter", self.max_iter)
        check_number("tol", self.tol, zero=True)
        pca = PCA(self.n_components).fit(X)
        k = int(np.sum(pca.explained_variance_ratio_ > 1e-12))
        if k < (self.n_components or 1):
            raise ValueError(f"X varies in only {k} directions, too few for {self.n_components or 1} sources")
        deviations, axes = np.sqrt(pca.explained_variance_[:k, None]), pca.components_[:k]
        white = pca.transform(X)[:, :k] / deviations.T
        rotation = _nearest_rotation(np.random.default_rng(self.seed).normal(size=(k, k)))
        self.n_iter_, self.converged_ = 0, False
        while self.n_iter_ < self.max_iter and not self.converged_:
            previous, rotation = rotation, _nearest_rotation(_fixed_point_step(white, rotation))
            self.converged_ = bool(1 - np.abs(np.sum(previous * rotation, axis=1)).min() < self.tol)
            self.n_iter_ += 1
        self.mean_ = pca.mean_
        self.components_, self.mixing_ = rotation @ (axes / deviations), (rotation @ (axes * deviations)).T
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the sources, one a column."""
        return (as_matrix(X, len(self.mean_)) - self.mean_) @ self.components_.T

    def inverse_transform(self, sources: ArrayLike) -> np.ndarray:
        """Mix sources again. Set a column to zero first to hear the microphones without that source."""
        return as_matrix(sources, len(self.components_), "sources") @ self.mixing_.T + self.mean_


def _fixed_point_step(white: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    """Return Σ x g(w·x) - w Σ g'(w·x) for each row w, where g = tanh and so g' = 1 - g²."""
    step = np.zeros_like(rotation)
    for rows in row_blocks(len(white), len(rotation)):
        g = np.tanh(rotation @ white[rows].T)
        step += g @ white[rows] - (g.shape[1] - squared_norms(g))[:, None] * rotation
    return step


def _nearest_rotation(matrix: np.ndarray) -> np.ndarray:
    U, _, Vt = np.linalg.svd(matrix)
    return U @ Vt
