"""Map-reduce: a cost and gradient that are sums over examples can be computed in parts, anywhere, and added."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import check_count
from core_ml.optimize import CostAndGradient, GradientDescent, Minimizer, Objective, Result


def map_reduce[Shard](
    function: Callable[[Shard], CostAndGradient],
    shards: Sequence[Shard],
    executor: Executor | None = None,
    weights: Sequence[float] | None = None,
) -> CostAndGradient:
    """Map `function` over the shards and return the weighted mean of its costs and gradients.

    A shard is whatever tells a worker what to do: data, row numbers, or a seed from which to make data. Without an
    executor the shards run here, one after another; a process pool needs `function` and the shards to be picklable.
    """
    weights = [1.0] * len(shards) if weights is None else weights
    if len(weights) != len(shards):
        raise ValueError(f"there are {len(shards)} shards, but {len(weights)} weights")
    return average(executor.map(function, shards) if executor else map(function, shards), weights)


def average(parts: Iterable[CostAndGradient], weights: Sequence[float]) -> CostAndGradient:
    """The reduce step: a weighted mean, in the gradients' own dtype, added in order so that runs repeat exactly."""
    total = sum(weights)
    if not total > 0 or min(weights) < 0:
        raise ValueError(f"there must be at least one shard, and weights of zero or more, not all zero: {weights}")
    shares = [float(weight / total) for weight in weights]
    scaled = ((share * cost, share * gradient) for share, (cost, gradient) in zip(shares, parts, strict=True))
    cost, gradient = next(scaled)
    for more_cost, more_gradient in scaled:
        cost += more_cost
        gradient += more_gradient
    return float(cost), gradient


def distribute(
    objective: Objective, executor: Executor | None, n_shards: int
) -> Callable[[np.ndarray], CostAndGradient]:
    """Return a function equal to `objective` that computes each of `n_shards` runs of examples on the executor.

    A process pool is sent its examples at every call. Threads share them, and NumPy's products release the GIL.
    """
    check_count("n_shards", n_shards)
    m, n_shards = len(objective), min(n_shards, len(objective))
    shards = [objective.part(slice(m * i // n_shards, m * (i + 1) // n_shards)) for i in range(n_shards)]
    sizes = [len(shard) for shard in shards]
    return lambda theta: map_reduce(partial(Objective.__call__, theta=theta), shards, executor, sizes)


@dataclass(frozen=True)
class MapReduce:
    """An optimiser for any estimator: a batch optimiser whose gradients are computed by `distribute`."""

    optimizer: GradientDescent | Minimizer
    executor: Executor | None
    n_shards: int

    def minimize(self, objective: Objective, theta: ArrayLike) -> Result:
        """Minimise from `theta`, as `optimizer` would on one machine."""
        return self.optimizer.minimize(distribute(objective, self.executor, self.n_shards), theta)
