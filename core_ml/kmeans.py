"""K-means clustering, with restarts, and the distortion curve for choosing K."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_labels, as_matrix, centre, check_count, check_number, row_blocks, squared_norms
from core_ml.base import Estimator


def closest_centroids(X: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """The cluster assignment step: return the index of each example's nearest centroid."""
    centroids, origin = centre(as_matrix(centroids, name="centroids"))
    return _assign(_with_ones(as_matrix(X, len(origin)) - origin), centroids)


def move_centroids(X: ArrayLike, labels: ArrayLike, k: int) -> np.ndarray:
    """The move step: return each cluster's mean. An empty cluster restarts at the example furthest from its own."""
    points = _with_ones(as_matrix(X))
    labels = as_labels(labels, len(points), "labels")
    if labels.dtype.kind not in "iu" or labels.min() < 0 or labels.max() >= k:
        raise ValueError(f"labels must be whole numbers from 0 to {k - 1}")
    return _means(_totals(points, labels, k), points, labels)


def distortion(X: ArrayLike, centroids: ArrayLike, labels: ArrayLike) -> float:
    """Return the cost J: the mean squared distance from each example to the centroid that it is assigned to."""
    X = as_matrix(X)
    centroids = as_matrix(centroids, X.shape[1], "centroids")
    return float(_residuals(X, centroids, as_labels(labels, len(X), "labels")).mean())


@dataclass(eq=False)
class KMeans(Estimator):
    """Minimises the distortion, (1/m) Σ‖x - its centroid‖², keeping the best of `n_init` runs.

    `init` is "random" (the course's: K of the examples), "k-means++" (examples drawn far apart, which needs fewer
    restarts), or the centroids for a single run. A run ends when no example changes cluster, or when the centroids'
    squared moves add up to less than `tol` times the features' mean variance.

    Learns `cluster_centers_` (K, n), `labels_` (m,), `distortion_` and `n_iter_`.
    """

    n_clusters: int = 8
    n_init: int = 10
    init: Literal["k-means++", "random"] | ArrayLike = "k-means++"
    max_iter: int = 300
    tol: float = 1e-4
    seed: int = 0

    def fit(self, X: ArrayLike) -> Self:
        """Cluster the rows of `X`."""
        X, origin = centre(as_matrix(X))  # distances from dot products lose digits far from the origin
        check_count("n_clusters", self.n_clusters, most=len(X))
        check_count("n_init", self.n_init)
        check_count("max_iter", self.max_iter)
        check_number("tol", self.tol, zero=True)
        points, least_move = _with_ones(X), self.tol * float(np.vdot(X, X)) / X.size
        runs = (_lloyd(points, start, self.max_iter, least_move) for start in self._starts(X, origin))
        self.distortion_, centroids, self.labels_, self.n_iter_ = min(runs, key=lambda run: run.distortion)
        self.cluster_centers_ = centroids + origin
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the index of each example's nearest centroid."""
        return closest_centroids(X, self.cluster_centers_)

    def _starts(self, X: np.ndarray, origin: np.ndarray) -> list[np.ndarray]:
        k, rng = self.n_clusters, np.random.default_rng(self.seed)
        if not isinstance(self.init, str):
            centroids = as_matrix(self.init, X.shape[1], "init")
            if len(centroids) != k:
                raise ValueError(f"init has {len(centroids)} centroids, but n_clusters is {k}")
            return [centroids - origin]
        if self.init == "random":
            return [X[rng.choice(len(X), k, replace=False)] for _ in range(self.n_init)]
        if self.init == "k-means++":
            lifted = np.vstack([X.T, np.ones(len(X)), squared_norms(X)])
            return [X[_spread_out(lifted, k, rng)] for _ in range(self.n_init)]
        raise ValueError(f"init must be 'k-means++', 'random' or an array of centroids, not {self.init!r}")


def distortion_curve(X: ArrayLike, ks: Iterable[int], model: KMeans | None = None) -> np.ndarray:
    """Return the distortion for each K, for the elbow method. `model` supplies the other settings."""
    return np.array([replace(model or KMeans(), n_clusters=k).fit(X).distortion_ for k in ks])


class _Run(NamedTuple):
    distortion: float
    centroids: np.ndarray
    labels: np.ndarray
    n_iter: int


def _lloyd(points: np.ndarray, centroids: np.ndarray, max_iter: int, least_move: float) -> _Run:
    """Alternate the two steps. Once few examples change cluster, skip those that cannot have (Hamerly 2010)."""
    m, k, labels = len(points), len(centroids), _assign(points, centroids)
    leads = np.zeros(m)  # each example's second nearest centroid is at least this much further than its own
    totals, moved, n_iter = _totals(points, labels, k), np.arange(m), 0
    while n_iter < max_iter:
        n_iter += 1
        previous, centroids, before = centroids, _means(totals, points, labels), labels
        moves = np.sqrt(squared_norms(centroids - previous))
        if len(moved) > m / 50:
            labels, leads = _assign(points, centroids), np.zeros(m)
        else:
            leads -= (moves + moves.max()).take(labels)  # at worst its own centroid left, and another came closer
            unsure, labels = np.flatnonzero(leads <= 0), labels.copy()
            labels[unsure], leads[unsure] = _assign_with_leads(points, unsure, centroids)
        moved = np.flatnonzero(labels != before)
        if moved.size == 0 or moves @ moves <= least_move:
            break
        movers = points.take(moved, axis=0)  # soon very few, so the totals are corrected rather than computed again
        totals += _totals(movers, labels[moved], k) - _totals(movers, before[moved], k)
    return _Run(float(_residuals(points[:, :-1], centroids, labels).mean()), centroids, labels, n_iter)


def _with_ones(X: np.ndarray) -> np.ndarray:
    """Append a column of ones: in a product it adds a constant, and in a sum it counts."""
    return np.column_stack([X, np.ones(len(X))])


def _assign(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    weights = _weights(centroids)
    return np.concatenate([_least(weights @ points[rows].T)[0] for rows in row_blocks(len(points), len(centroids))])


def _assign_with_leads(points: np.ndarray, chosen: np.ndarray, centroids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the chosen points' nearest centroids, and how much further away the second nearest are."""
    weights, labels, leads = _weights(centroids), np.empty(len(chosen), np.intp), np.empty(len(chosen))
    for rows in row_blocks(len(chosen), max(weights.shape)):
        some = points.take(chosen[rows], axis=0)
        scores, norms = weights @ some.T, squared_norms(some[:, :-1])
        labels[rows], least = _least(scores)
        scores.ravel()[labels[rows] * len(some) + np.arange(len(some))] = np.inf
        first, second = np.sqrt(np.abs([least + norms, scores.min(axis=0) + norms]))
        leads[rows] = second - first
    return labels, leads


def _weights(centroids: np.ndarray) -> np.ndarray:
    """Return rows whose product with (x, 1) is ‖x - c‖² - ‖x‖²."""
    return np.column_stack([-2 * centroids, squared_norms(centroids)])


def _least(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's argmin and min. NumPy's own argmin does not use SIMD down columns."""
    k, least = len(scores), scores.min(axis=0)
    countdown = np.arange(k, 0, -1, dtype=np.min_scalar_type(k))[:, None]
    return k - ((scores == least).view(np.uint8) * countdown).max(axis=0).astype(np.intp), least


def _totals(points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """Return the sum of each cluster's points; the last column is its size."""
    totals = np.zeros((k, points.shape[1]))
    for rows in row_blocks(len(points), k):
        totals += (np.arange(k)[:, None] == labels[rows]).astype(np.float64) @ points[rows]
    return totals


def _means(totals: np.ndarray, points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sizes = totals[:, -1]
    centroids = totals[:, :-1] / np.maximum(sizes, 1)[:, None]
    if not sizes.all():
        X = points[:, :-1]
        distances = _residuals(X, centroids, labels)
        for empty in np.flatnonzero(sizes == 0):
            centroids[empty] = X[distances.argmax()]
            distances = np.minimum(distances, squared_norms(X - centroids[empty]))
    return centroids


def _residuals(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return each example's squared distance to its centroid."""
    return np.concatenate([squared_norms(X[rows] - centroids.take(labels[rows], 0)) for rows in row_blocks(*X.shape)])


def _spread_out(lifted: np.ndarray, k: int, rng: np.random.Generator) -> list[int]:
    """Greedy k-means++: draw a few examples in proportion to their squared distance from those chosen, keep the best.

    Each column of `lifted` is (x, 1, ‖x‖²), so that one product gives squared distances.
    """

    m, n_candidates = lifted.shape[1], 2 + int(np.log(k))
    chosen: list[int] = []
    candidates, nearest, outcomes = rng.integers(m, size=1), np.full(m, np.inf), np.empty((n_candidates, m))
    while len(chosen) < k:
        columns, totals = lifted[:, candidates], np.zeros(len(candidates))
        weights = np.column_stack([-2 * columns[:-2].T, columns[-1], columns[-2]])
        for rows in row_blocks(m, len(lifted)):
            block = outcomes[: len(candidates), rows]
            totals += np.minimum(weights @ lifted[:, rows], nearest[rows], out=block).sum(axis=1)
        chosen.append(int(candidates[totals.argmin()]))
        nearest = outcomes[totals.argmin()].copy()
        cumulative = np.cumsum(nearest)
        candidates = np.searchsorted(cumulative, rng.random(n_candidates) * cumulative[-1]).clip(max=m - 1)
    return chosen
