"""Recommender systems: content-based, and collaborative filtering.

Ratings are sparse, so they are examples like any other: row r of X is (item, user), both counted from 0, and y[r] is
that user's rating of that item. Nothing of size items x users is ever built.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_floats, as_labels, as_matrix, check_count, check_number, row_blocks, squared_norms
from core_ml.base import Regressor
from core_ml.linear import normal_equation
from core_ml.optimize import CostAndGradient, Objective, Optimizer, Result


def ratings_from_matrix(Y: Any, R: ArrayLike | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return the (item, user) pairs and the ratings in an items x users matrix.

    The ratings are the entries where the mask `R` is set. Without `R`, they are the entries that are not NaN, or those
    that a SciPy sparse matrix stores.
    """
    if hasattr(Y, "tocoo") and R is None:
        stored = Y.tocoo()
        return np.column_stack([stored.row, stored.col]), as_floats(stored.data, "Y")
    Y = np.asarray(Y)
    rated = ~np.isnan(Y) if R is None else np.asarray(R, dtype=bool)
    if Y.ndim != 2 or rated.shape != Y.shape:
        raise ValueError(f"Y and R must be matrices of one shape, not {Y.shape} and {rated.shape}")
    return np.argwhere(rated), as_floats(Y[rated], "Y")


def cost_and_gradient(
    factors: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0.0, *, n_items: int
) -> CostAndGradient:
    """Return J = ½ Σ(θ·x - y)² + λ/2 (Σx² + Σθ²), which the course does not divide by m, and its gradient.

    `factors` holds the features x of the `n_items` items in rows, and below them the users' parameters θ.
    """
    from scipy.sparse import coo_array

    factors, X, y = np.asarray(factors, dtype=np.float64), np.asarray(X, dtype=np.intp), np.asarray(y)
    if factors.ndim != 2 or y.ndim != 1 or X.shape != (len(y), 2):
        raise ValueError(f"factors must be 2-D, X (m, 2) and y (m,), not {factors.shape}, {X.shape} and {y.shape}")
    items, users = factors[:n_items], factors[n_items:]
    residuals = _dots(items, users, X) - y
    table = coo_array((residuals, tuple(X.T)), shape=(len(items), len(users)))
    return _cost(residuals, factors, lam), np.vstack([table @ users, table.T @ items]) + lam * factors


class Recommender(Regressor):
    """Predicts θ·x plus an offset, from `item_features_` (items, n) and `user_parameters_` (users, n).

    A user who has rated nothing is given each item's mean rating, `item_means_`.
    """

    item_features_: np.ndarray
    user_parameters_: np.ndarray
    item_means_: np.ndarray
    _offsets: np.ndarray
    _pairs: np.ndarray

    @abstractmethod
    def _fit_user(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        """Return the best θ for one user's ratings."""

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the predicted rating for each (item, user) row."""
        pairs = _as_pairs(X, len(self.item_features_))
        known = np.isin(pairs[:, 1], self._pairs[:, 1])
        ratings = self.item_means_[pairs[:, 0]]
        pairs = pairs[known]
        ratings[known] = _dots(self.item_features_, self.user_parameters_, pairs) + self._offsets[pairs[:, 0]]
        return ratings

    def recommend(self, user: int, count: int = 10) -> np.ndarray:
        """Return up to `count` items that the user has not rated, the highest predicted rating first."""
        check_count("count", count)
        items = np.arange(len(self.item_features_))
        ranked = np.argsort(-self.predict(np.column_stack([items, np.full(len(items), user)])), kind="stable")
        return ranked[~np.isin(ranked, self._pairs[self._pairs[:, 1] == user, 0])][:count]

    def related_items(self, item: int, count: int = 5) -> np.ndarray:
        """Return up to `count` other items, the smallest ‖x - x of `item`‖ first."""
        check_count("count", count)
        features = self.item_features_
        nearest = np.argsort(
            squared_norms(features - features[_as_indices(item, "item", len(features))]), kind="stable"
        )
        return nearest[nearest != item][:count]

    def predict_new_user(self, items: ArrayLike = (), ratings: ArrayLike = ()) -> np.ndarray:
        """Return every item's predicted rating for someone new who has rated `items`, without fitting again."""
        items, ratings = _as_indices(items, "items", len(self.item_features_)), as_floats(ratings, "ratings")
        if items.ndim != 1 or items.shape != ratings.shape:
            raise ValueError(f"items and ratings must be vectors of one length, not {items.shape} and {ratings.shape}")
        if items.size == 0:
            return self.item_means_.copy()
        return self.item_features_ @ self._fit_user(items, ratings - self._offsets[items]) + self._offsets


@dataclass(eq=False)
class ContentBased(Recommender):
    """One regularised linear regression for each user, on item features that are known.

    `item_features_` is `item_features` after a column of ones, so the first of a user's parameters is the bias.
    """

    item_features: ArrayLike
    lam: float = 1.0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn each user's parameters from (item, user) rows and their ratings."""
        features = as_matrix(self.item_features, name="item_features")
        check_number("lam", self.lam, zero=True)
        pairs, y = _as_ratings(X, y, len(features))
        self.item_features_ = np.column_stack([np.ones(len(features)), features])
        self.item_means_, self._offsets = _item_means(pairs, y, len(features)), np.zeros(len(features))
        self.user_parameters_, self._pairs = np.zeros((pairs[:, 1].max() + 1, features.shape[1] + 1)), pairs
        for user, rows in _groups(pairs[:, 1]):
            self.user_parameters_[user] = self._fit_user(pairs[rows, 0], y[rows])
        return self

    def _fit_user(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        return normal_equation(self.item_features_[items, 1:], ratings, self.lam)


@dataclass(eq=False)
class CollaborativeFilter(Recommender):
    """Learns `n_features` features for each item, and each user's parameters, from the ratings alone.

    Minimises ½ Σ(θ·x + μ - y)² + λ/2 (Σx² + Σθ²), where μ is the item's mean rating, or 0 without `mean_normalize`.
    `optimizer` moves all of x and θ at once and sees that cost divided by m. If it is None, θ and x are solved for in
    turn by least squares, for at most `max_iter` rounds or until a round gains less than the fraction `tol`.

    `n_items` is needed only if the last items have no ratings. Keeps `costs_` and `converged_`.
    """

    n_features: int = 10
    lam: float = 10.0
    mean_normalize: bool = True
    n_items: int | None = None
    optimizer: Optimizer | None = None
    max_iter: int = 100
    tol: float = 1e-4
    seed: int = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from (item, user) rows and their ratings."""
        check_count("n_features", self.n_features)
        check_count("max_iter", self.max_iter)
        check_number("lam", self.lam, zero=True)
        check_number("tol", self.tol, zero=True)
        pairs, y = _as_ratings(X, y, self.n_items)
        n_items, n_users = self.n_items or pairs[:, 0].max() + 1, pairs[:, 1].max() + 1
        means = _item_means(pairs, y, n_items)
        offsets = means if self.mean_normalize else np.zeros(n_items)
        y = y - offsets[pairs[:, 0]]
        # Small random values break the symmetry between features. What has no rating has its optimum at zero.
        rated = np.isin(np.arange(n_items + n_users), pairs + np.array([0, n_items]))
        start = np.random.default_rng(self.seed).normal(0, 0.1, (len(rated), self.n_features)) * rated[:, None]
        if self.optimizer is None:
            result = self._alternate(start[:n_items], n_users, pairs, y)
        else:
            result = self.optimizer.minimize(Objective(partial(_mean_cost, n_items=n_items), pairs, y, self.lam), start)
        self.item_features_, self.user_parameters_ = np.split(result.theta, [n_items])
        self.item_means_, self._offsets, self._pairs = means, offsets, pairs
        self.costs_, self.converged_ = result.costs * len(y), result.converged
        return self

    def _alternate(self, items: np.ndarray, n_users: int, pairs: np.ndarray, y: np.ndarray) -> Result:
        by_item = [(item, pairs[rows, 1], y[rows]) for item, rows in _groups(pairs[:, 0])]
        by_user = [(user, pairs[rows, 0], y[rows]) for user, rows in _groups(pairs[:, 1])]
        costs: list[float] = []
        converged = False
        while len(costs) < self.max_iter and not converged:
            users = _least_squares(items, by_user, n_users, self.lam)
            items = _least_squares(users, by_item, len(items), self.lam)
            residuals, factors = _dots(items, users, pairs) - y, np.vstack([items, users])
            costs.append(_cost(residuals, factors, self.lam) / len(y))
            converged = len(costs) > 1 and costs[-2] - costs[-1] <= self.tol * costs[-1]
        return Result(factors, np.array(costs), converged)

    def _fit_user(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        return _least_squares(self.item_features_, [(0, items, ratings)], 1, self.lam)[0]


def _cost(residuals: np.ndarray, factors: np.ndarray, lam: float) -> float:
    return float(residuals @ residuals + lam * np.vdot(factors, factors)) / 2


def _mean_cost(factors: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float, n_items: int) -> CostAndGradient:
    cost, gradient = cost_and_gradient(factors, X, y, lam, n_items=n_items)
    return cost / len(y), gradient / len(y)


def _least_squares(
    fixed: np.ndarray, problems: list[tuple[int, np.ndarray, np.ndarray]], count: int, lam: float
) -> np.ndarray:
    """Solve regressions without a bias, each given as (its row of the result, its rows of `fixed`, its targets)."""
    n = fixed.shape[1]
    solutions = np.zeros((count, n))
    for block in row_blocks(len(problems), n * n):
        some = problems[block]
        grams, moments = np.empty((len(some), n, n)), np.empty((len(some), n))
        for (_, rows, targets), gram, moment in zip(some, grams, moments, strict=True):
            A = fixed.take(rows, axis=0)
            A.T.dot(A, out=gram)
            targets.dot(A, out=moment)
        if lam > 0:
            found = np.linalg.solve(grams + lam * np.eye(n), moments[..., None])
        else:  # with fewer ratings than features the matrix is singular
            found = np.linalg.pinv(grams, rcond=1e-12, hermitian=True) @ moments[..., None]
        solutions[[row for row, _, _ in some]] = found[..., 0]
    return solutions


def _dots(items: np.ndarray, users: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Return θ·x for each (item, user) pair."""
    dots = np.empty(len(pairs))
    for rows in row_blocks(len(pairs), items.shape[1]):
        np.einsum("ij,ij->i", items.take(pairs[rows, 0], axis=0), users.take(pairs[rows, 1], axis=0), out=dots[rows])
    return dots


def _groups(keys: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each distinct key with the rows that hold it."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts[1:]), strict=True)


def _item_means(pairs: np.ndarray, y: np.ndarray, n_items: int) -> np.ndarray:
    """Return each item's mean rating; an item without ratings takes the mean of all."""
    counts, sums = (np.bincount(pairs[:, 0], weights, n_items) for weights in (None, y))
    return np.where(counts > 0, sums / np.maximum(counts, 1), y.mean())


def _as_indices(values: ArrayLike, name: str, count: int | None = None) -> np.ndarray:
    values = as_floats(values, name)
    if (values < 0).any() or (values != np.floor(values)).any() or (count is not None and (values >= count).any()):
        raise ValueError(f"{name} must be whole numbers from 0" + ("" if count is None else f" to {count - 1}"))
    return values.astype(np.intp)


def _as_pairs(X: ArrayLike, n_items: int | None) -> np.ndarray:
    X = as_matrix(X, 2)
    return np.column_stack([_as_indices(X[:, 0], "items", n_items), _as_indices(X[:, 1], "users")])


def _as_ratings(X: ArrayLike, y: ArrayLike, n_items: int | None) -> tuple[np.ndarray, np.ndarray]:
    pairs = _as_pairs(X, n_items)
    return pairs, as_labels(as_floats(y, "y"), len(pairs))
