"""Optimisers, all over one interface: a function of θ that returns the cost and its gradient."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_floats, check_count, check_number, row_blocks
from core_ml.nn.check import numerical_gradient, relative_error

CostAndGradient = tuple[float, np.ndarray]
CostFunction = Callable[[np.ndarray], CostAndGradient]

_RISES_ALLOWED = 10  # consecutive steps uphill before batch gradient descent gives up
_BLOW_UP = 1e12  # growth over the first batch's cost that noise between batches cannot explain


class DivergenceError(ArithmeticError):
    """The cost rose instead of falling."""

    def __init__(self, alpha: float, cost: float) -> None:
        super().__init__(alpha, cost)

    def __str__(self) -> str:
        alpha, cost = self.args
        return f"gradient descent diverged, reaching a cost of {cost:.3g}: lower alpha ({alpha}) or scale the features"


@dataclass(frozen=True, eq=False)
class Objective:
    """A cost function tied to its data, so that it can be taken over part of the examples.

    `function(theta, X, y, lam)` must be a mean over the examples plus λ/m times a penalty.
    """

    function: Callable[[np.ndarray, np.ndarray, np.ndarray, float], CostAndGradient]
    X: np.ndarray
    y: np.ndarray
    lam: float = 0.0

    def __post_init__(self) -> None:
        check_number("lam", self.lam, zero=True)
        if len(self.X) != len(self.y):
            raise ValueError(f"X has {len(self.X)} rows, but y has {len(self.y)}")

    def __call__(self, theta: np.ndarray) -> CostAndGradient:
        return self.function(theta, self.X, self.y, self.lam)

    def __len__(self) -> int:
        return len(self.X)

    def part(self, rows: slice | np.ndarray) -> "Objective":
        """Return the objective of some rows, with their share of λ, so that the parts average to the whole."""
        X, y = (data[rows] if isinstance(rows, slice) else data.take(rows, axis=0) for data in (self.X, self.y))
        return Objective(self.function, X, y, self.lam * len(y) / len(self))


@dataclass(frozen=True, eq=False)
class Result:
    """Where an optimiser stopped, the costs along the way, and whether its convergence test was met."""

    theta: np.ndarray
    costs: np.ndarray
    converged: bool


class Optimizer(Protocol):
    """What an estimator's `optimizer` setting must provide."""

    def minimize(self, objective: Objective, theta: ArrayLike) -> Result:
        """Minimise from the starting point `theta`, of any shape, which is left unchanged."""


@dataclass(frozen=True)
class GradientDescent:
    """Batch gradient descent: θ := θ - alpha ∇J(θ), until a step changes J by less than the fraction `tol`."""

    alpha: float = 0.1
    max_iter: int = 1000
    tol: float = 1e-9

    def __post_init__(self) -> None:
        check_number("alpha", self.alpha)
        check_count("max_iter", self.max_iter)
        check_number("tol", self.tol, zero=True)

    @np.errstate(over="ignore", invalid="ignore")  # overflow is reported as divergence
    def minimize(self, objective: CostFunction, theta: ArrayLike) -> Result:
        """Descend from `theta`. The costs are those at the start and after each step."""
        theta = as_floats(theta, "theta")
        cost, gradient = objective(theta)
        costs, rises, converged = [cost], 0, False
        while len(costs) <= self.max_iter and not converged:
            theta = theta - self.alpha * gradient
            cost, gradient = objective(theta)
            rises = rises + 1 if _is_above(cost, costs[-1]) else 0
            if rises == _RISES_ALLOWED or not np.isfinite(cost):
                raise DivergenceError(self.alpha, cost)
            converged = self.tol > 0 and abs(costs[-1] - cost) <= self.tol * abs(cost)
            costs.append(cost)
        if _is_above(cost, costs[0]):
            raise DivergenceError(self.alpha, cost)
        return Result(theta, np.array(costs), bool(converged))


@dataclass(frozen=True)
class StochasticGradientDescent:
    """Stochastic (`batch_size` 1) or mini-batch gradient descent, at the rate alpha / (1 + decay · step).

    Each batch's cost is taken before its step, and the history holds their means over `average_over` examples.
    There is no convergence test: that history is for judging it by eye.
    """

    alpha: float = 0.01
    batch_size: int = 1
    epochs: int = 10
    decay: float = 0.0
    average_over: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        check_number("alpha", self.alpha)
        check_number("decay", self.decay, zero=True)
        for name in ("batch_size", "epochs", "average_over"):
            check_count(name, getattr(self, name))

    def minimize(self, objective: Objective, theta: ArrayLike) -> Result:
        """Pass over the examples `epochs` times, shuffling them each time."""
        rng = np.random.default_rng(self.seed)
        orders = (rng.permutation(len(objective)) for _ in range(self.epochs))
        batches = (objective.part(order[rows]) for order in orders for rows in self._batches(objective))
        return self._descend(batches, theta, 0)

    def one_pass(self, objective: Objective, theta: ArrayLike, steps_taken: int) -> Result:
        """Pass over the examples once and in order, as in online learning, continuing the rate's decay."""
        return self._descend(map(objective.part, self._batches(objective)), theta, steps_taken)

    def steps(self, m: int) -> int:
        """Return the number of steps in one pass over `m` examples."""
        return -(-m // self.batch_size)

    def _batches(self, objective: Objective) -> Iterator[slice]:
        return row_blocks(len(objective), 1, self.batch_size)

    @np.errstate(over="ignore", invalid="ignore")
    def _descend(self, batches: Iterable[Objective], theta: ArrayLike, first_step: int) -> Result:
        theta = as_floats(theta, "theta")
        costs, total, seen, ceiling = [], 0.0, 0, None
        for step, batch in enumerate(batches, first_step):
            cost, gradient = batch(theta)
            ceiling = ceiling or _BLOW_UP * (1 + abs(cost))
            if not cost < ceiling:
                raise DivergenceError(self.alpha, cost)
            theta = theta - self.alpha / (1 + self.decay * step) * gradient
            total, seen = total + cost * len(batch), seen + len(batch)
            if seen >= self.average_over:
                costs.append(total / seen)
                total, seen = 0.0, 0
        return Result(theta, np.array([*costs, total / seen] if seen else costs), converged=False)


@dataclass(frozen=True)
class Minimizer:
    """Conjugate gradient, BFGS or L-BFGS from SciPy, in the place of the course's `fminunc` and `fmincg`.

    They choose their own step size, and stop when no component of the gradient exceeds `tol`.
    """

    method: Literal["cg", "bfgs", "l-bfgs"] = "l-bfgs"
    max_iter: int = 1000
    tol: float = 1e-6

    def __post_init__(self) -> None:
        if self.method not in ("cg", "bfgs", "l-bfgs"):
            raise ValueError(f"method must be 'cg', 'bfgs' or 'l-bfgs', not {self.method!r}")
        check_count("max_iter", self.max_iter)
        check_number("tol", self.tol, zero=True)

    def minimize(self, objective: CostFunction, theta: ArrayLike) -> Result:
        """Minimise from `theta`. The costs are those at the start and after each iteration."""
        from scipy.optimize import OptimizeResult, minimize

        start = as_floats(theta, "theta")
        costs: list[float] = []

        def unrolled(vector: np.ndarray) -> CostAndGradient:
            cost, gradient = objective(vector.reshape(start.shape))
            if not costs:
                costs.append(cost)
            return cost, np.ravel(gradient)

        def record(intermediate_result: OptimizeResult) -> None:  # SciPy picks the callback's form by this name
            costs.append(intermediate_result.fun)

        method: str = self.method
        options = {"maxiter": self.max_iter, "gtol": self.tol}
        if self.method == "l-bfgs":  # its default test on the cost would stop long before `tol` on unscaled features
            method, options = "l-bfgs-b", options | {"ftol": 1e-14}
        found = minimize(unrolled, start.ravel(), jac=True, method=method, options=options, callback=record)
        return Result(found.x.reshape(start.shape), np.array(costs), bool(found.success))


def check_gradient(objective: CostFunction, theta: ArrayLike) -> float:
    """Return the relative difference between the gradient at `theta` and central differences: 1e-7 or less if right."""
    point = as_floats(theta, "theta").copy()
    return relative_error(objective(point)[1], numerical_gradient(lambda: objective(point)[0], point))


def _is_above(cost: float, reference: float) -> bool:
    """Tell a real rise from rounding at the minimum."""
    return cost > reference + 1e-9 * abs(reference) + 1e-20
