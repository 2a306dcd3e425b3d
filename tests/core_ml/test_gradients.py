"""Every analytic gradient against central differences, with a penalty."""

from functools import partial

import numpy as np
import pytest

from core_ml import linear, logistic, network, recommender, svm
from core_ml.optimize import Objective, check_gradient


@pytest.mark.parametrize("module", [linear, logistic, svm])
@pytest.mark.parametrize("outputs", [(), (3,)])
def test_linear_models(module, outputs, rng):
    objective = Objective(module.cost_and_gradient, rng.normal(size=(12, 4)), rng.integers(2, size=(12, *outputs)), 3)
    assert check_gradient(objective, rng.normal(size=(5, *outputs))) < 1e-8


@pytest.mark.parametrize("sizes", [(3, 1), (3, 5, 3), (3, 4, 2, 2)])
def test_backpropagation(sizes, rng):
    X, y = rng.normal(size=(7, 3)), rng.integers(2, size=(7, sizes[-1]))
    objective = Objective(partial(network.cost_and_gradient, sizes=sizes), X, y, lam=3)
    assert check_gradient(objective, network.unroll(network.random_weights(sizes))) < 1e-8


def test_collaborative_filtering(rng):
    ratings = recommender.ratings_from_matrix(rng.normal(size=(4, 5)), rng.random((4, 5)) < 0.6)
    objective = Objective(partial(recommender.cost_and_gradient, n_items=4), *ratings, lam=1.5)
    assert check_gradient(objective, rng.normal(size=(9, 3))) < 1e-8


@pytest.mark.parametrize(
    "function",
    [linear.cost_and_gradient, logistic.cost_and_gradient, partial(network.cost_and_gradient, sizes=(99, 1))],
)
def test_data_larger_than_a_block_gives_the_mean_of_its_parts(function, rng):
    whole, theta = Objective(function, rng.normal(size=(4000, 99)), rng.integers(2, size=4000), 5), rng.normal(size=100)
    costs, gradients = zip(*(whole.part(slice(start, None, 2))(theta) for start in (0, 1)), strict=True)
    assert whole(theta)[0] == pytest.approx(np.mean(costs))
    assert whole(theta)[1] == pytest.approx(np.mean(gradients, axis=0))


def test_a_wrong_gradient_is_caught():
    assert check_gradient(lambda theta: (theta @ theta, 2.01 * theta), [1, 2]) > 1e-3


@pytest.mark.parametrize(("theta", "y"), [(np.zeros(2), np.zeros(5)), (np.zeros(3), np.zeros((5, 1)))])
def test_shapes_that_would_broadcast_are_refused(theta, y):
    with pytest.raises(ValueError, match="no column of ones"):
        linear.cost_and_gradient(theta, np.ones((5, 2)), y)
