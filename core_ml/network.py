"""The course's neural network: fully connected sigmoid layers, built from `core_ml.nn`.

Θ⁽ˡ⁾ has a row for each unit of layer l + 1, and a column for the bias and then each unit of layer l. `sizes` lists the
units in every layer, from the inputs to the outputs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_matrix, check_count, check_number, row_blocks
from core_ml.base import Classifier, one_vs_all
from core_ml.logistic import probabilities
from core_ml.nn import Dense, Sequential, Sigmoid
from core_ml.nn.base import column_sums
from core_ml.nn.layers import sigmoid
from core_ml.nn.losses import binary_cross_entropy, l2_penalty
from core_ml.optimize import CostAndGradient, Minimizer, Objective, Optimizer

# The lectures' logic gates, as weights for `feed_forward`. XNOR is (x₁ AND x₂) OR (x₁ NOR x₂).
AND = ([[-30, 20, 20]],)
OR = ([[-10, 20, 20]],)
NOT = ([[10, -20]],)
NOR = ([[10, -20, -20]],)
XNOR = (AND[0] + NOR[0], OR[0])


def unroll(thetas: Sequence[ArrayLike]) -> np.ndarray:
    """Join the weight matrices, row by row, into the one vector that optimisers work on."""
    return np.concatenate([np.ravel(theta) for theta in thetas], dtype=np.float64)


def roll(vector: ArrayLike, sizes: Sequence[int]) -> list[np.ndarray]:
    """Cut an unrolled vector back into weight matrices."""
    vector = np.asarray(vector, dtype=np.float64)
    ends = np.cumsum([(inputs + 1) * outputs for inputs, outputs in pairwise(sizes)])
    if vector.shape != (ends[-1],):
        raise ValueError(f"layers of sizes {tuple(sizes)} have {ends[-1]} weights, not {vector.shape}")
    return [part.reshape(outputs, -1) for part, outputs in zip(np.split(vector, ends[:-1]), sizes[1:], strict=True)]


def random_weights(sizes: Sequence[int], seed: int = 0, epsilon: float | None = None) -> list[np.ndarray]:
    """Break symmetry: draw each weight uniformly from ±ε, by default √6 / √(units in + units out)."""
    rng = np.random.default_rng(seed)
    for size in sizes:
        check_count("each layer's size", size)
    if epsilon is not None:
        check_number("epsilon", epsilon)
    return [rng.uniform(-1, 1, (b, a + 1)) * (epsilon or np.sqrt(6 / (a + b))) for a, b in pairwise(sizes)]


def feed_forward(thetas: Sequence[ArrayLike], X: ArrayLike) -> np.ndarray:
    """Forward propagation: return the output units' activations, (m, K)."""
    return sigmoid(_scores(thetas, X))


def cost_and_gradient(
    theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0.0, *, sizes: Sequence[int]
) -> CostAndGradient:
    """Return J = mean cross-entropy, summed over the outputs, + λ/2m ΣΘ² without biases, and its gradient.

    `theta` and the gradient, which comes from backpropagation, are unrolled. `y` holds 0 and 1: (m, K), or (m,).
    """
    X, y = np.asarray(X), np.asarray(y)
    y = y[:, None] if y.ndim == 1 else y
    if X.shape[1:] != (sizes[0],) or y.shape != (len(X), sizes[-1]):
        raise ValueError(f"layers of sizes {tuple(sizes)} do not fit X of shape {X.shape} and y of shape {y.shape}")
    network = _layers(roll(theta, sizes))
    cost, totals = l2_penalty(network.parameters(), lam)
    for rows in row_blocks(len(X), sum(sizes), 1 << 18):  # backpropagation finds the activations still in cache
        block_cost, slope = binary_cross_entropy(network.forward(X[rows], train=True), y[rows])
        network.backward(slope)
        cost += block_cost
        for name, gradient in network.gradients().items():
            totals[name] += gradient
    dense = range(0, len(network.layers), 2)
    gradients = [np.column_stack([totals[f"{i}.bias"], totals[f"{i}.weight"].T]) for i in dense]
    return cost / len(X), unroll(gradients) / len(X)


@dataclass(eq=False)
class NeuralNetwork(Classifier):
    """Minimises the cost of `cost_and_gradient` with `optimizer`, or with 200 steps of L-BFGS if that is None.

    `hidden` lists the hidden layers' sizes. There is an output for each class, or a single one for two classes.
    `epsilon` and `seed` go to `random_weights`. Learns `thetas_`, and keeps the optimiser's `costs_` and `converged_`.
    """

    hidden: Sequence[int] = (25,)
    lam: float = 0.0
    optimizer: Optimizer | None = None
    epsilon: float | None = None
    seed: int = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the weights from a random start. Labels may be of any type."""
        X = as_matrix(X)
        classes, targets = one_vs_all(y, len(X))
        sizes = [X.shape[1], *np.ravel(self.hidden).tolist(), targets[0].size]
        objective = Objective(partial(cost_and_gradient, sizes=sizes), X, targets, self.lam)
        optimizer: Optimizer = self.optimizer or Minimizer(max_iter=200)
        result = optimizer.minimize(objective, unroll(random_weights(sizes, self.seed, self.epsilon)))
        self.classes_, self.thetas_ = classes, roll(result.theta, sizes)
        self.costs_, self.converged_ = result.costs, result.converged
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the output units' values before their sigmoid: (m,) for two classes, else (m, K)."""
        scores = _scores(self.thetas_, X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return (m, K) probabilities in the order of `classes_`."""
        return probabilities(self.decision_function(X))


class _FirstDense(Dense):
    """The examples need no gradient, which saves a third of this layer's products."""

    def backward(self, dy: np.ndarray) -> None:
        self.grads = {"weight": (dy.T @ self._rows).T, "bias": column_sums(dy)}


def _layers(thetas: Sequence[np.ndarray]) -> Sequential:
    """Build the network without its last sigmoid, which the loss applies more safely."""
    layers: list[Dense | Sigmoid] = []
    for theta in thetas:
        dense = (Dense if layers else _FirstDense)(theta.shape[1] - 1, len(theta))
        dense.params = {"weight": theta[:, 1:].T, "bias": theta[:, 0]}
        layers += [dense, Sigmoid()]
    return Sequential(*layers[:-1])


def _scores(thetas: Sequence[ArrayLike], X: ArrayLike) -> np.ndarray:
    matrices = [as_matrix(theta, name="each weight matrix") for theta in thetas]
    if not matrices or any(later.shape[1] != len(earlier) + 1 for earlier, later in pairwise(matrices)):
        raise ValueError(f"weight matrices of shapes {[theta.shape for theta in matrices]} do not form a network")
    return _layers(matrices).forward(as_matrix(X, matrices[0].shape[1] - 1))
