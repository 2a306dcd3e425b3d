"""The support vector machine's solver: sequential minimal optimisation (SMO) within working sets.

With y = ±1 and β = yα, the dual problem is to maximise y·β - βᵀKβ/2 subject to Σβ = 0 and 0 <= yβ <= C. Its gradient
is y - Kβ. Raising one β and lowering another by as much keeps the sum, and gains while the first has the larger
gradient; β is optimal when no such pair is left (Platt 1998; pairs are chosen as by Fan, Chen and Lin 2005).

The m x m kernel matrix is never needed. Each round solves the problem over the few hundred examples that are furthest
from optimal, then brings every gradient up to date with matrix products.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core_ml.kernels import KernelMatrix

WORKING_SET = 256


class Solution(NamedTuple):
    """The decision function is Σ βᵢ K(x, xᵢ) + bias."""

    beta: np.ndarray
    bias: float
    converged: bool


@dataclass
class _Dual:
    """Some or all of the variables, with their bounds and gradients."""

    beta: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    gradient: np.ndarray

    def part(self, rows: np.ndarray) -> "_Dual":
        return _Dual(self.beta[rows], self.lower[rows], self.upper[rows], self.gradient[rows])

    def free(self) -> np.ndarray:
        return (self.lower < self.beta) & (self.beta < self.upper)

    def pulls(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the gradient twice: with -∞ where β cannot rise, and with +∞ where it cannot fall."""
        rising = np.where(self.beta < self.upper, self.gradient, -np.inf)
        return rising, np.where(self.beta > self.lower, self.gradient, np.inf)


def solve_dual(matrix: KernelMatrix, y: np.ndarray, C: float, tol: float, max_iter: int) -> Solution:
    """Solve for labels y = ±1, until no pair's gradients differ by `tol` or `max_iter` pairs have been moved."""
    dual = _Dual(np.zeros(len(y)), np.minimum(C * y, 0), np.maximum(C * y, 0), y.copy())
    rows = np.empty(0, np.intp)
    while True:
        (rising, falling), free = dual.pulls(), dual.free()
        gap = rising.max() - falling.min()
        if gap < tol or max_iter <= 0:
            # Examples strictly inside their bounds lie on the margin, where the bias equals the gradient.
            bias = dual.gradient[free].mean() if free.any() else (rising.max() + falling.min()) / 2
            return Solution(dual.beta, float(bias), bool(gap < tol))
        rows = _working_set(rising, falling, rows[free[rows]])
        part = dual.part(rows)
        # While examples outside the set are still far from optimal, solving it exactly would be wasted.
        goal = tol if len(rows) == len(y) else max(tol, gap / 10)
        max_iter -= max(1, _solve_small(matrix.among(rows), part, goal, max_iter))
        dual.gradient -= matrix.times(rows, part.beta - dual.beta[rows], keep=part.free())
        dual.beta[rows] = part.beta


def _working_set(rising: np.ndarray, falling: np.ndarray, recent: np.ndarray) -> np.ndarray:
    """Choose those that most want to rise or to fall, and keep `recent` ones so that rounds do not undo each other."""
    if len(rising) <= WORKING_SET:
        return np.arange(len(rising))
    kept = recent[: WORKING_SET // 2]
    each = (WORKING_SET - len(kept)) // 2
    wanting = np.concatenate([np.argpartition(-rising, each)[:each], np.argpartition(falling, each)[:each]])
    return np.concatenate([np.setdiff1d(wanting, kept), kept])


def _solve_small(K: np.ndarray, dual: _Dual, tol: float, max_iter: int) -> int:
    """Optimise `dual`, whose kernel matrix is K, in place. Return the number of pairs moved."""
    distances = K * -2
    distances += K.diagonal()
    distances += K.diagonal()[:, None]
    np.sqrt(distances.clip(1e-12, None, out=distances), out=distances)
    steps = 0
    while steps < max_iter:
        # Pairs are the cheaper way to find which β end at a bound, so each gets a few turns before a Newton step.
        allowed = min(100 + 4 * int(dual.free().sum()), max_iter - steps)
        taken = _move_pairs(K, distances, dual, tol, allowed)
        steps += taken
        if taken < allowed:
            break
        _move_free(K, dual)
    return steps


def _move_pairs(K: np.ndarray, distances: np.ndarray, dual: _Dual, tol: float, max_iter: int) -> int:
    """Take SMO steps, and return how many. `distances` are between examples in the kernel's feature space.

    Moving a pair by t gains gap·t - distance²·t²/2, which is greatest, at (gap / distance)²/2, for t = gap / distance².
    """
    rising, falling = dual.pulls()
    beta, lower, upper = dual.beta.tolist(), dual.lower.tolist(), dual.upper.tolist()  # quicker one at a time
    steps = 0
    while steps < max_iter:
        i = rising.argmax()
        gaps = rising.item(i) - falling
        j = (gaps / distances[i]).argmax()
        gap = gaps.item(j)
        if gap < tol and gaps.max() < tol:
            break
        room_i, room_j = upper[i] - beta[i], beta[j] - lower[j]
        t = min(gap / distances.item(i, j) ** 2, room_i, room_j)
        change = K[i] - K[j]
        change *= t
        rising -= change
        falling -= change
        beta[i], beta[j], falling[i], rising[j] = beta[i] + t, beta[j] - t, rising[i], falling[j]
        if t == room_i:
            beta[i], rising[i] = upper[i], -np.inf
        if t == room_j:
            beta[j], falling[j] = lower[j], np.inf
        steps += 1
    dual.beta, dual.gradient = np.array(beta), np.where(rising > -np.inf, rising, falling)
    return steps


def _move_free(K: np.ndarray, dual: _Dual) -> None:
    """Move all the β that are inside their bounds at once, by Newton's method, fixing each that meets a bound.

    Pairs alone zigzag for very long when C is large or the features are unscaled.
    """
    rows = np.flatnonzero(dual.free())
    budget = 1e7  # in multiply-adds; a step costs about the cube of its size
    while len(rows) > 2 and budget > 0:
        budget -= len(rows) ** 3 / 3
        part, block = dual.part(rows), K.take(rows, axis=0).take(rows, axis=1)
        # The ridge keeps a singular block solvable: the step then runs along a flat direction, up to a bound.
        ridged = block + 1e-10 * (block.diagonal().max() or 1) * np.eye(len(rows))
        uphill, level = np.linalg.solve(ridged, np.column_stack([part.gradient, np.ones(len(rows))])).T
        step = uphill - level * (uphill.sum() / level.sum())
        step -= step.mean()  # Σβ must not drift by rounding
        slope, curvature = part.gradient @ step, step @ block @ step
        if not slope > 0:
            return
        bounds = np.where(step > 0, part.upper, part.lower)
        room = np.divide(bounds - part.beta, step, out=np.full(len(rows), np.inf), where=step != 0)
        t = slope / curvature if slope < curvature * room.min() else room.min()
        dual.beta[rows] = np.where(room <= t, bounds, part.beta + t * step).clip(part.lower, part.upper)
        dual.gradient -= (dual.beta[rows] - part.beta) @ K.take(rows, axis=0)
        if t < room.min():
            return
        rows = rows[room > t]
