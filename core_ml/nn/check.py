"""Gradient checking: backpropagation against central differences."""

from collections.abc import Callable

import numpy as np

from core_ml.nn.base import Layer
from core_ml.nn.losses import l2_penalty

Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]


def numerical_gradient(cost: Callable[[], float], values: np.ndarray, epsilon: float = 1e-5) -> np.ndarray:
    """(J(θ + ε) - J(θ - ε)) / 2ε for each entry of `values`, an array that `cost` reads; it is restored afterwards."""
    gradient = np.zeros(values.shape)
    for index in np.ndindex(values.shape):
        original = values[index]
        values[index] = original + epsilon
        above = cost()
        values[index] = original - epsilon
        gradient[index] = (above - cost()) / (2 * epsilon)
        values[index] = original
    return gradient


def relative_error(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.linalg.norm(a - b) / max(float(np.linalg.norm(a + b)), 1e-4))


def check_gradients(layer: Layer, x: np.ndarray, loss: Loss, penalty: float = 0.0) -> dict[str, float]:
    """The relative error of the gradient at each parameter, and at the "input". The layer is converted to float64."""
    parameters, x = layer.convert(lambda array: array.astype(float)).parameters(), x.astype(float)

    def cost() -> float:
        return loss(layer.forward(x, train=True))[0] + l2_penalty(parameters, penalty)[0]

    dx = layer.backward(loss(layer.forward(x, train=True))[1])
    _, of_penalty = l2_penalty(parameters, penalty)
    pairs = {name: (parameters[name], gradient + of_penalty[name]) for name, gradient in layer.gradients().items()}
    if dx is not None:
        pairs["input"] = (x, dx)
    return {name: relative_error(found, numerical_gradient(cost, array)) for name, (array, found) in pairs.items()}
