import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.mixture import GaussianMixture

from core_ml.anomaly import IndependentGaussian, MultivariateGaussian, select_epsilon
from core_ml.base import NotFittedError


@pytest.mark.parametrize(("kind", "covariance"), [(IndependentGaussian, "diag"), (MultivariateGaussian, "full")])
def test_agrees_with_scikit_learn(kind, covariance, rng):
    X = rng.normal(size=(100, 3)) @ rng.normal(size=(3, 3)) * [1e-4, 1, 1e4] + 1e-3
    expected = GaussianMixture(covariance_type=covariance, reg_covar=0, random_state=0).fit(X)
    assert_allclose(kind().fit(X).log_density(2 * X), expected.score_samples(2 * X))


def test_only_the_multivariate_model_sees_an_unusual_combination(rng):
    X = rng.normal(size=(300, 1)) + rng.normal(0, 0.1, (300, 2))
    for kind, caught in ((IndependentGaussian, False), (MultivariateGaussian, True)):
        detector = kind().fit(X)
        assert (detector.log_density([[1, -1]]) < detector.log_density(X).min()) == caught


@pytest.mark.parametrize("steps", [None, 1000])
def test_densities_that_would_underflow(steps, rng):
    X, y = rng.normal(size=(60, 2000)), np.arange(60) < 5
    detector = IndependentGaussian().fit(rng.normal(size=(100, 2000)))
    X[y] *= 1.5
    assert not np.exp(detector.log_density(X)).any()
    assert detector.choose_epsilon(X, y, steps).predict(X)[y].all()
    assert steps or detector.f1_ == 1


@pytest.mark.parametrize("kind", [IndependentGaussian, MultivariateGaussian])
def test_leaving_a_constant_value_is_an_anomaly(kind, rng):
    X = np.column_stack([rng.normal(size=(50, 1)).repeat(2, axis=1), np.full(50, 0.1)])
    detector = kind().fit(X)
    assert detector.log_density([[0, 0, 0.11]]) < detector.log_density(X).min() - 100


def test_epsilon_lies_midway_and_ties_stay_together():
    assert select_epsilon([1, 1, 0, 0, 0], [-9, -5, -5, -1, 0]) == pytest.approx((-3, 0.8))


def test_errors(rng):
    X = rng.normal(size=(5, 5))
    with pytest.raises(ValueError, match="more examples than features"):
        MultivariateGaussian().fit(X)
    with pytest.raises(NotFittedError, match="choose_epsilon"):
        IndependentGaussian().fit(X).predict(X)
    with pytest.raises(ValueError, match="both classes"):
        IndependentGaussian().fit(X).choose_epsilon(X, np.zeros(5))
