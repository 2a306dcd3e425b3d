"""Losses. Each returns its value and its gradient at the first argument; `weights` weigh the terms of the sum."""

from collections.abc import Mapping

from core_ml.nn.base import Array, module_of
from core_ml.nn.layers import sigmoid


def log_softmax(logits: Array) -> Array:
    xp = module_of(logits)
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - xp.log(xp.exp(shifted).sum(axis=-1, keepdims=True))


def cross_entropy(logits: Array, labels: Array, weights: Array, smoothing: float = 0.0) -> tuple[float, Array]:
    """-Σ w log softmax(logits)[label], over rows; `smoothing` of each target is spread over all classes."""
    xp, log_p = module_of(logits), log_softmax(logits)
    rows = xp.arange(len(labels))
    loss = -(weights * ((1 - smoothing) * log_p[rows, labels] + smoothing * log_p.mean(axis=1))).sum()
    gradient = xp.exp(log_p) - smoothing / logits.shape[1]
    gradient[rows, labels] -= 1 - smoothing
    gradient *= weights[:, None]
    return float(loss), gradient


def binary_cross_entropy(logits: Array, targets: Array, weights: Array | None = None) -> tuple[float, Array]:
    """-Σ w (y log h + (1 - y) log(1 - h)), with h = sigmoid(logits)."""
    xp = module_of(logits)
    odds = xp.exp(-xp.minimum(xp.abs(logits), 80))  # against the likelier class; the limit avoids slow underflow
    costs, gradient = (
        xp.maximum(logits, 0) - targets * logits + xp.log1p(odds),
        xp.maximum(odds, logits >= 0) / (1 + odds) - targets,
    )
    if weights is None:
        return float(costs.sum()), gradient
    return float((weights * costs).sum()), weights * gradient


def dice(logits: Array, targets: Array, weights: Array | float) -> tuple[float, Array]:
    """1 - overlap of sigmoid(logits) with the targets: it does not drown when nearly all targets are zero."""
    h = sigmoid(logits)
    shared, total = 2 * (weights * h * targets).sum() + 1, (weights * (h + targets)).sum() + 1
    return float(1 - shared / total), weights * (shared / total - 2 * targets) / total * h * (1 - h)


def huber(predictions: Array, targets: Array, weights: Array | float, delta: float = 1.0) -> tuple[float, Array]:
    """Squared error up to `delta`, scaled to slope 1 there; absolute error beyond it."""
    error = predictions - targets
    slope = module_of(error).clip(error / delta, -1, 1)
    return float((weights * slope * (error - 0.5 * delta * slope)).sum()), weights * slope


def l2_penalty(parameters: Mapping[str, Array], strength: float) -> tuple[float, dict[str, Array]]:
    """strength / 2 * Σ weight², biases and scales aside. In the course's terms, strength is λ / m."""
    gradients = {name: strength * name.endswith("weight") * value for name, value in parameters.items()}
    return sum(float((gradients[name] * value).sum()) for name, value in parameters.items()) / 2, gradients
