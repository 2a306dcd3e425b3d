import numpy as np
import pytest

from core_ml import nn
from core_ml.nn import losses
from core_ml.nn.check import check_gradients, numerical_gradient, relative_error

LAYERS = {
    "dense": (lambda: nn.Dense(4, 3), (2, 5, 4)),
    "relu": (nn.ReLU, (3, 7)),
    "sigmoid": (nn.Sigmoid, (3, 7)),
    "norm of rows": (lambda: nn.BatchNorm(3), (6, 3)),
    "norm of images": (lambda: nn.BatchNorm(3), (2, 3, 4, 3)),
    "depth to space": (lambda: nn.DepthToSpace(2, 3), (2, 2, 3, 12)),
    "interpolate": (lambda: nn.Interpolate(np.array([[0, 0.5], [3.25, 4], [0.5, 0.75]])), (5, 3)),
    "conv": (lambda: nn.Conv(2, 3, (3, 3)), (2, 4, 5, 2)),
    "conv by tiles": (lambda: nn.Conv(16, 16, (3, 3)), (1, 3, 5, 16)),
    "strided conv": (lambda: nn.Conv(2, 3, (3, 3), (2, 2)), (2, 6, 8, 2)),
    "even conv": (lambda: nn.Conv(1, 3, (4, 4), (2, 2), first=True), (2, 6, 8, 1)),
    "dilated conv": (lambda: nn.Conv(2, 3, (1, 3), dilation=(1, 2), bias=False), (2, 1, 7, 2)),
    "unpadded conv": (lambda: nn.Conv(2, 3, (4, 1), padding=(0, 0)), (2, 4, 3, 2)),
    "residual": (lambda: nn.Residual(nn.Conv(2, 2, (3, 3), bias=False), nn.BatchNorm(2), nn.ReLU()), (2, 4, 4, 2)),
}


@pytest.mark.parametrize("name", LAYERS)
def test_backpropagation_matches_differences(name):
    rng = np.random.default_rng(0)
    make, shape = LAYERS[name]
    layer, x = make(), rng.normal(size=shape)
    for value in layer.parameters().values():
        value[...] = rng.normal(size=value.shape)
    target = rng.normal(size=layer.forward(x).shape)
    errors = check_gradients(layer, x, lambda y: losses.huber(y, target, 1.0, delta=3), penalty=0.3)
    assert errors.keys() >= layer.parameters().keys()
    assert max(errors.values()) < 1e-6


def test_the_check_catches_a_wrong_gradient():
    class Wrong(nn.Sigmoid):
        def backward(self, dy):
            return 1.1 * super().backward(dy)

    assert check_gradients(Wrong(), np.ones((2, 2)), lambda y: losses.huber(y, 0, 1.0))["input"] > 0.01


@pytest.mark.parametrize("name", ["cross_entropy", "binary_cross_entropy", "dice", "huber"])
def test_loss_gradients(name):
    rng = np.random.default_rng(1)
    z = 2 * rng.normal(size=(6, 4))
    if name == "cross_entropy":
        arguments = (rng.integers(4, size=6), rng.random(6), 0.1)
    else:
        arguments = (rng.random(z.shape), rng.random(z.shape))
    loss = getattr(losses, name)
    assert relative_error(loss(z, *arguments)[1], numerical_gradient(lambda: loss(z, *arguments)[0], z)) < 1e-7
