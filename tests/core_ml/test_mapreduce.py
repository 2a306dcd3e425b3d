from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from multiprocessing import get_context

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core_ml import linear
from core_ml.mapreduce import MapReduce, distribute, map_reduce
from core_ml.network import NeuralNetwork
from core_ml.optimize import GradientDescent, Objective


@pytest.mark.parametrize(
    "pool", [nullcontext, partial(ThreadPoolExecutor, 2), partial(ProcessPoolExecutor, 1, get_context("spawn"))]
)
def test_shards_add_up_to_the_whole(pool, regression, rng):
    objective, theta = Objective(linear.cost_and_gradient, *regression, lam=9), rng.normal(size=5)
    with pool() as executor:
        for n_shards in (1, 7, 100):
            assert_allclose(np.hstack(distribute(objective, executor, n_shards)(theta)), np.hstack(objective(theta)))


def test_an_estimator_learns_the_same_weights(blobs):
    X, y = blobs(3)
    alone = NeuralNetwork((4,), 1, GradientDescent(max_iter=20)).fit(X, y)
    with ThreadPoolExecutor(2) as executor:
        shared = NeuralNetwork((4,), 1, MapReduce(alone.optimizer, executor, 3)).fit(X, y)
    assert_allclose(shared.decision_function(X), alone.decision_function(X))


def test_weights_and_dtype_are_respected_and_the_parts_left_alone():
    parts = [(1.0, np.ones(2, np.float32)), (5.0, np.full(2, 5, np.float32))]
    cost, gradient = map_reduce(parts.__getitem__, [0, 1], weights=np.array([3, 1]))
    assert (cost, gradient.tolist(), gradient.dtype) == (2, [2, 2], np.float32)
    assert parts[0][1].tolist() == [1, 1]


@pytest.mark.parametrize(("shards", "weights"), [([], None), ([1], [1, 2]), ([1], [0])])
def test_bad_shards(shards, weights):
    with pytest.raises(ValueError, match="shard"):
        map_reduce(lambda shard: (0.0, np.zeros(1)), shards, weights=weights)
