"""Optimisers for networks. They change named arrays in place, and their own state is named arrays too."""

from collections.abc import Mapping

from core_ml.nn.base import Array, module_of


class Optimiser:
    """`decay` shrinks weight matrices by `rate * decay` a step, apart from the gradient."""

    SLOTS: tuple[str, ...] = ()

    def __init__(self, parameters: Mapping[str, Array], rate: float, decay: float = 0.0) -> None:
        self.parameters, self.rate, self.decay = dict(parameters), rate, decay
        self.state = {f"{name}.{s}": module_of(p).zeros_like(p) for name, p in parameters.items() for s in self.SLOTS}

    def step(self, gradients: Mapping[str, Array], number: int, factor: float = 1.0) -> None:
        """Take step `number`, counted from 1, at `factor` times the rate."""
        rate = self.rate * factor
        for name, value in self.parameters.items():
            direction = self.direction(gradients[name], number, *(self.state[f"{name}.{s}"] for s in self.SLOTS))
            if value.ndim > 1:
                value *= 1 - rate * self.decay
            value -= rate * direction

    def direction(self, gradient: Array, number: int, *slots: Array) -> Array:
        raise NotImplementedError


class Momentum(Optimiser):
    """Stochastic gradient descent with Nesterov's momentum."""

    SLOTS = ("velocity",)
    MOMENTUM = 0.9

    def direction(self, gradient: Array, number: int, *slots: Array) -> Array:
        (velocity,) = slots
        velocity *= self.MOMENTUM
        velocity += gradient
        return gradient + self.MOMENTUM * velocity


class AdamW(Optimiser):
    """Divide each averaged gradient by its own running size (Kingma and Ba 2015; Loshchilov and Hutter 2019)."""

    SLOTS = ("mean", "square")
    BETAS = (0.9, 0.99)

    def direction(self, gradient: Array, number: int, *slots: Array) -> Array:
        (mean, square), (beta1, beta2) = slots, self.BETAS
        mean += (1 - beta1) * (gradient - mean)
        square += (1 - beta2) * (gradient * gradient - square)
        return mean / (1 - beta1**number) / (module_of(gradient).sqrt(square / (1 - beta2**number)) + 1e-8)


class Muon(Momentum):
    """Momentum whose step is made nearly orthogonal, so that every direction of a matrix learns (Jordan 2024)."""

    MOMENTUM = 0.93

    def direction(self, gradient: Array, number: int, *slots: Array) -> Array:
        inputs, outputs = gradient.shape
        return orthogonalise(super().direction(gradient, number, *slots)) * max(1, outputs / inputs) ** 0.5


def orthogonalise(matrix: Array) -> Array:
    """Push all singular values towards 1 by five Newton-Schulz steps, taken on the small Gram matrix."""
    if len(matrix) < matrix.shape[1]:
        return orthogonalise(matrix.T).T
    xp = module_of(matrix)
    matrix = matrix / (xp.linalg.norm(matrix) + 1e-20)
    gram, identity = matrix.T @ matrix, xp.eye(matrix.shape[1], dtype=matrix.dtype)
    # Rounding can leave an eigenvalue below zero, which the steps would blow up.
    gram += 1e-6 * identity
    product = None
    for remaining in reversed(range(5)):
        step = 3.4445 * identity - 4.775 * gram + 2.0315 * (gram.T @ gram)
        product = step if product is None else product @ step
        if remaining:
            gram = step @ gram @ step
    return matrix @ product
