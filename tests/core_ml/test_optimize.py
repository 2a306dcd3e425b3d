import numpy as np
import pytest
from numpy.testing import assert_allclose

from core_ml import linear, logistic
from core_ml.optimize import DivergenceError, GradientDescent, Minimizer, Objective, StochasticGradientDescent

START = np.zeros(5)


@pytest.fixture
def objective(regression):
    return Objective(linear.cost_and_gradient, *regression, lam=5)


@pytest.mark.parametrize(
    ("optimizer", "tolerance"),
    [
        (GradientDescent(0.2, max_iter=5000, tol=1e-14), 1e-4),
        (Minimizer("cg"), 1e-4),
        (Minimizer("bfgs"), 1e-4),
        (Minimizer("l-bfgs"), 1e-4),
        (StochasticGradientDescent(0.05, epochs=60, decay=0.004), 0.05),
        (StochasticGradientDescent(0.2, batch_size=16, epochs=200, decay=0.01), 0.02),
    ],
)
def test_every_optimiser_reaches_the_normal_equation(optimizer, tolerance, objective, regression):
    result = optimizer.minimize(objective, START)
    assert_allclose(result.theta, linear.normal_equation(*regression, lam=5), atol=tolerance)
    assert not START.any()


@pytest.mark.parametrize("kind", [GradientDescent, Minimizer])
def test_history_and_convergence(kind, objective):
    short, long = kind(max_iter=3).minimize(objective, START), kind(max_iter=5000).minimize(objective, START)
    assert (len(short.costs), short.converged) == (4, False)
    assert long.converged and len(long.costs) < 5000
    assert (long.costs[0], long.costs[-1]) == (objective(START)[0], objective(long.theta)[0])
    assert (np.diff(long.costs) <= 0).all()


@pytest.mark.parametrize(
    "optimizer",
    [GradientDescent(0.35), GradientDescent(1e200), GradientDescent(5, max_iter=2), StochasticGradientDescent(5)],
)
def test_divergence_is_an_error(optimizer, objective):
    with pytest.raises(DivergenceError, match="lower alpha"):
        optimizer.minimize(objective, START)


def test_a_cost_that_bounces_without_overflow_is_divergence_too(blobs):
    X, y = blobs()
    with pytest.raises(DivergenceError):
        logistic.LogisticRegression(optimizer=GradientDescent(1, max_iter=100)).fit(100 * X, y)


@pytest.mark.parametrize("scale", [1, 1e9])
def test_rounding_at_a_perfect_fit_is_not_divergence(scale, rng):
    X = rng.normal(size=(20, 2))
    model = linear.LinearRegression(optimizer=GradientDescent(0.5, tol=0)).fit(X, X @ [scale, scale / 3])
    assert_allclose(model.coef_, [scale, scale / 3])


def test_one_batch_of_everything_is_batch_descent(objective):
    stochastic = StochasticGradientDescent(0.1, batch_size=80, epochs=20, average_over=1).minimize(objective, START)
    batch = GradientDescent(0.1, max_iter=20).minimize(objective, START)
    assert_allclose(stochastic.theta, batch.theta)
    assert_allclose(stochastic.costs, batch.costs[:-1])


def test_the_rate_decays_and_costs_are_averaged():
    objective = Objective(lambda theta, X, y, lam: (y.mean(), np.ones(1)), np.zeros((5, 1)), np.arange(5.0))
    result = StochasticGradientDescent(alpha=1, decay=1, average_over=2).one_pass(objective, [0], steps_taken=0)
    assert_allclose(result.theta, -(1 + 1 / 2 + 1 / 3 + 1 / 4 + 1 / 5))
    assert_allclose(result.costs, [0.5, 2.5, 4])


@pytest.mark.parametrize(
    ("kind", "setting"), [(GradientDescent, "alpha"), (StochasticGradientDescent, "batch_size"), (Minimizer, "method")]
)
def test_bad_settings(kind, setting):
    with pytest.raises(ValueError, match=setting):
        kind(**{setting: 0})
