"""The support vector machine's solver: sequential minimal optimisation (SMO) within working sets.

With y = ±1 and β = yα, the dual problem is to maximise y·β - βᵀKβ/2 subject to Σβ = 0 and 0 <= yβ <= C. Its gradient
is y - Kβ. Raising one β and lowering another by as much keeps the sum, and gains while the first has the larger
gradient; β is optimal when no such pair is left (Platt 1998; pairs are chosen as by Fan, Chen and Lin 2005).

The m x m kernel matrix is never held. Each round solves the problem over the few hundred examples that are furthest
from optimal, then brings every gradient up to date with matrix products.
"""

from typing import NamedTuple

import numpy as np

from core_ml.kernels import Kernel, similarities, weighted_similarity

WORKING_SET = 512


class Solution(NamedTuple):
    """The decision function is Σ βᵢ K(x, xᵢ) + bias."""

    beta: np.ndarray
    bias: float
    converged: bool


def solve_dual(kernel: Kernel, X: np.ndarray, y: np.ndarray, C: float, tol: float, max_iter: int) -> Solution:
    """Solve for labels y = ±1, until no pair's gradients differ by `tol` or `max_iter` pairs have been moved."""
    beta, gradient = np.zeros(len(y)), y.copy()
    lower, upper = np.minimum(C * y, 0), np.maximum(C * y, 0)
    rows = np.empty(0, np.intp)
    while True:
        rising, falling = np.where(beta < upper, gradient, -np.inf), np.where(beta > lower, gradient, np.inf)
        gap = rising.max() - falling.min()
        free = (beta < upper) & (beta > lower)
        if gap < tol or max_iter <= 0:
            # Examples strictly inside their bounds lie on the margin, where the bias equals the gradient.
            bias = gradient[free].mean() if free.any() else (rising.max() + falling.min()) / 2
            return Solution(beta, float(bias), bool(gap < tol))
        rows = _working_set(rising, falling, rows[free[rows]])
        chosen = X[rows]
        # While examples outside the set are still far from optimal, solving it exactly would be wasted.
        goal = tol if len(rows) == len(y) else max(tol, gap / 10)
        K = similarities(kernel, chosen, chosen)
        new, steps = _move_pairs(K, beta[rows], lower[rows], upper[rows], rising[rows], falling[rows], goal, max_iter)
        change = new - beta[rows]
        beta[rows] = new
        gradient -= weighted_similarity(kernel, X, chosen[change != 0], change[change != 0])
        max_iter -= max(steps, 1)


def _working_set(rising: np.ndarray, falling: np.ndarray, recent: np.ndarray) -> np.ndarray:
    """Choose those that most want to rise or to fall, and keep `recent` ones so that rounds do not undo each other."""
    if len(rising) <= WORKING_SET:
        return np.arange(len(rising))
    kept = recent[: WORKING_SET // 2]
    each = (WORKING_SET - len(kept)) // 2
    wanting = np.concatenate([np.argpartition(-rising, each)[:each], np.argpartition(falling, each)[:each]])
    return np.concatenate([np.setdiff1d(wanting, kept), kept])


def _move_pairs(
    K: np.ndarray,
    start: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    rising: np.ndarray,
    falling: np.ndarray,
    tol: float,
    max_iter: int,
) -> tuple[np.ndarray, int]:
    """Run SMO on a small problem, and return its β and the number of steps.

    `rising` and `falling` are the gradient, with -∞ where β cannot rise and +∞ where it cannot fall; both are changed.
    """
    # Moving the pair (i, j) by t gains gap·t - curvature·t²/2: at best gap² / (2 curvature), at t = gap / curvature.
    reach = K.diagonal()[:, None] - 2 * K
    reach += K.diagonal()
    np.sqrt(reach.clip(1e-12, None, out=reach), out=reach)
    beta, least, most = start.tolist(), lower.tolist(), upper.tolist()  # Python floats are quicker one at a time
    for steps in range(max_iter):
        i = rising.argmax()
        gaps = rising.item(i) - falling
        j = (gaps / reach[i]).argmax()
        gap = gaps.item(j)
        if gap < tol and gaps.max() < tol:
            return np.array(beta), steps
        room_i, room_j = most[i] - beta[i], beta[j] - least[j]
        t = min(gap / reach.item(i, j) ** 2, room_i, room_j)
        beta[i] = most[i] if t == room_i else beta[i] + t
        beta[j] = least[j] if t == room_j else beta[j] - t
        change = K[i] - K[j]
        change *= t
        rising -= change
        falling -= change
        falling[i], rising[j] = rising[i], falling[j]
        if t == room_i:
            rising[i] = -np.inf
        if t == room_j:
            falling[j] = np.inf
    return np.array(beta), max_iter
