import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster

from core_ml.kmeans import KMeans, closest_centroids, distortion, distortion_curve, move_centroids


@pytest.fixture
def nine_groups(rng):
    return 10 * np.indices((3, 3)).reshape(2, -1).T.repeat(30, axis=0) + rng.normal(size=(270, 2))


@pytest.mark.parametrize(("m", "n", "k"), [(50, 2, 1), (6000, 2, 16), (1000, 20, 5), (1000, 3, 300)])
def test_takes_the_same_steps_as_scikit_learn(m, n, k, rng):
    X = rng.normal(size=(m, n))
    model, expected = KMeans(k, init=X[:k], tol=0).fit(X), cluster.KMeans(k, init=X[:k], tol=0).fit(X)
    assert_array_equal(model.labels_, expected.labels_)
    assert_array_equal(model.predict(X), expected.labels_)
    assert_allclose(model.cluster_centers_, expected.cluster_centers_)
    assert model.distortion_ == pytest.approx(expected.inertia_ / m)
    assert model.distortion_ == pytest.approx(distortion(X, model.cluster_centers_, model.labels_))


def test_restarts_and_spread_out_starts_escape_local_optima(nine_groups):
    def mean_distortion(**settings):
        return np.mean([KMeans(9, seed=seed, **settings).fit(nine_groups).distortion_ for seed in range(5)])

    assert mean_distortion(init="random", n_init=1) > 5
    assert mean_distortion(init="random", n_init=40) < 2.2
    assert mean_distortion(n_init=2) < 2.2


def test_empty_clusters_restart_at_different_far_examples():
    X = [[0], [1], [2], [20], [20], [-15]]
    assert move_centroids(X, [0] * 6, 3)[1:, 0].tolist() == [-15, 20]
    assert KMeans(3, init=[[1], [500], [600]]).fit(X).distortion_ == pytest.approx(2 / 6)


@pytest.mark.parametrize("init", ["random", "k-means++"])
@pytest.mark.parametrize("distinct", [1, 2])
def test_fewer_distinct_examples_than_clusters(init, distinct):
    X = np.array([[0.1, 7, 3], [200, 0.3, 9]])[:distinct].repeat(20, axis=0)
    model = KMeans(4, init=init).fit(X)
    assert_allclose(model.cluster_centers_[model.labels_], X)
    assert model.n_iter_ < 10


def test_far_from_the_origin(nine_groups):
    near, far = KMeans(9).fit(nine_groups), KMeans(9).fit(nine_groups + 1e9)
    assert far.distortion_ == pytest.approx(near.distortion_)
    assert_array_equal(closest_centroids(nine_groups + 1e9, far.cluster_centers_), far.labels_)


def test_the_elbow_is_at_the_true_number(nine_groups):
    distortions = distortion_curve(nine_groups, range(1, 12))
    assert distortions[0] == pytest.approx(nine_groups.var(axis=0).sum())
    assert np.argmax(distortions[:-1] / distortions[1:]) + 2 == 9
