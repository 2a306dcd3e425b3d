import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neural_network import MLPClassifier

from core_ml import logistic, network

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("gate", "truth"),
    [
        (network.AND, [0, 0, 0, 1]),
        (network.OR, [0, 1, 1, 1]),
        (network.NOR, [1, 0, 0, 0]),
        (network.XNOR, [1, 0, 0, 1]),
    ],
)
def test_logic_gates(gate, truth):
    assert_allclose(network.feed_forward(gate, BITS)[:, 0], truth, atol=1e-4)


def test_negation():
    assert_allclose(network.feed_forward(network.NOT, [[0], [1]]), [[1], [0]], atol=1e-4)


def test_xnor_is_learned():
    assert network.NeuralNetwork((4,), lam=1e-3).fit(BITS, [1, 0, 0, 1]).predict(BITS).tolist() == [1, 0, 0, 1]


def test_unrolling_and_random_weights():
    thetas = network.random_weights((40, 25, 3), epsilon=0.12)
    assert [theta.shape for theta in thetas] == [(25, 41), (3, 26)]
    vector = network.unroll(thetas)
    assert len(set(vector)) == len(vector) and 0.11 < np.abs(vector).max() <= 0.12
    for rolled, theta in zip(network.roll(vector, (40, 25, 3)), thetas, strict=True):
        assert_array_equal(rolled, theta)
    with pytest.raises(ValueError, match="1103 weights"):
        network.roll(vector[1:], (40, 25, 3))
    with pytest.raises(ValueError, match="do not form a network"):
        network.feed_forward(thetas[::-1], np.ones((1, 25)))


def test_without_hidden_layers_it_is_logistic_regression(blobs):
    X, y = blobs(3)
    expected = logistic.LogisticRegression(lam=2).fit(X, y).predict_proba(X)
    assert_allclose(network.NeuralNetwork((), lam=2).fit(X, y).predict_proba(X), expected, atol=1e-4)


def test_agrees_with_scikit_learn(blobs):
    X, y = blobs(3)
    targets = np.eye(3)[y]
    theirs = MLPClassifier((4,), "logistic", solver="lbfgs", alpha=2, max_iter=999, random_state=0).fit(X, targets)
    thetas = [np.vstack(layer).T for layer in zip(theirs.intercepts_, theirs.coefs_, strict=True)]
    assert_allclose(network.feed_forward(thetas, X), theirs.predict_proba(X))
    cost, gradient = network.cost_and_gradient(network.unroll(thetas), X, targets, 2, sizes=(3, 4, 3))
    assert cost == pytest.approx(theirs.loss_) and np.abs(gradient).max() < 1e-3
    assert network.NeuralNetwork((4,), lam=2).fit(X, y).costs_[-1] == pytest.approx(cost, rel=0.02)
