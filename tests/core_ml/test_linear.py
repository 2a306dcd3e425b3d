import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model

from core_ml.features import PolynomialFeatures
from core_ml.linear import LinearRegression, normal_equation
from core_ml.optimize import Minimizer, StochasticGradientDescent


@pytest.mark.parametrize("lam", [0, 7])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("m", "n", "outputs"), [(30, 1, ()), (30, 4, ()), (30, 4, (2,)), (5, 9, ()), (4000, 20, ())])
def test_agrees_with_scikit_learn(lam, weighted, m, n, outputs, rng):
    X, y = rng.normal(2, 1, (m, n)), rng.normal(size=(m, *outputs))
    weights = rng.random(m) * (np.arange(m) > 0) if weighted else None
    expected = (linear_model.Ridge(lam) if lam else linear_model.LinearRegression()).fit(X, y, weights)
    theta = normal_equation(X, y, lam, weights)
    assert_allclose(theta[0], expected.intercept_, atol=1e-9)
    assert_allclose(theta[1:].T, expected.coef_, atol=1e-9)


def test_redundant_features_share_their_weight_and_constant_ones_get_none(rng):
    x = rng.normal(size=30)
    assert_allclose(normal_equation(np.column_stack([x, x, np.full(30, 0.1)]), 4 * x + 1), [1, 2, 2, 0], atol=1e-10)


@pytest.mark.parametrize("m", [1, 3, 70_000])
def test_a_vertical_line_of_points_gives_their_mean(m):
    assert_allclose(normal_equation(np.full((m, 1), 0.1), np.arange(m)), [(m - 1) / 2, 0])


def test_large_offsets_and_mixed_units(rng):
    units = np.array([1e-6, 1, 1e6])
    X = rng.normal(size=(30_000, 3))
    assert_allclose(normal_equation((X + 1e6) * units, X @ [1, 2, 3])[1:] * units, [1, 2, 3], rtol=1e-6)


def test_an_ill_conditioned_polynomial():
    x = np.linspace(0, 1, 50)
    X = PolynomialFeatures(12).fit_transform(x[:, None])
    assert_allclose(LinearRegression().fit(X, np.exp(x)).predict(X), np.exp(x), atol=1e-10)


@pytest.mark.parametrize("weights", [[1, 1], [1, -1, 1], [0, 0, 0]])
def test_bad_weights(weights):
    with pytest.raises(ValueError, match="weights must be 3 numbers"):
        normal_equation([[1], [2], [3]], [1, 2, 3], weights=weights)


def test_online_learning_follows_a_changing_stream(rng):
    model = LinearRegression(optimizer=StochasticGradientDescent(alpha=0.1))
    for slope in (2, -3):
        for x in rng.normal(size=150):
            model.partial_fit([[x]], [1 + slope * x])
        assert_allclose(model.theta_, [1, slope], atol=1e-3)


def test_online_learning_continues_the_decay_between_calls(regression):
    X, y = regression
    optimizer = StochasticGradientDescent(alpha=0.05, batch_size=4, decay=0.1)
    in_two = LinearRegression(0, optimizer).partial_fit(X[:40], y[:40]).partial_fit(X[40:], y[40:])
    assert_allclose(in_two.theta_, LinearRegression(0, optimizer).partial_fit(X, y).theta_)
    with pytest.raises(ValueError, match="expects 4"):
        in_two.partial_fit(X[:, :2], y)


def test_online_learning_refuses_a_batch_optimiser(regression):
    with pytest.raises(ValueError, match="needs StochasticGradientDescent"):
        LinearRegression(optimizer=Minimizer()).partial_fit(*regression)
