import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import skew
from sklearn import preprocessing

from core_ml.features import (
    MeanNormalizer,
    Pipeline,
    PolynomialFeatures,
    StandardScaler,
    log_transform,
    power_transform,
)
from core_ml.linear import LinearRegression


def test_standardising_agrees_with_scikit_learn(regression):
    X, _ = regression
    assert_allclose(StandardScaler().fit(X).transform(2 * X), preprocessing.StandardScaler().fit(X).transform(2 * X))
    assert_allclose(StandardScaler(ddof=1).fit(X).scale_, X.std(axis=0, ddof=1))


def test_mean_normalisation():
    assert_allclose(MeanNormalizer().fit_transform([[0], [1], [5]]), [[-0.4], [-0.2], [0.6]])


@pytest.mark.parametrize("scaler", [StandardScaler(), MeanNormalizer()])
def test_a_constant_column_becomes_zero_and_scaling_can_be_undone(scaler):
    X = np.column_stack([np.arange(7), np.full(7, 0.1)])
    assert not scaler.fit_transform(X)[:, 1].any()
    assert_allclose(scaler.inverse_transform(scaler.transform(X)), X, atol=1e-12)


@pytest.mark.parametrize(("n", "degree"), [(1, 8), (2, 6), (4, 3), (3, 1)])
def test_polynomial_terms_agree_with_scikit_learn(n, degree, rng):
    X = rng.normal(size=(9, n))
    ours, theirs = PolynomialFeatures(degree), preprocessing.PolynomialFeatures(degree, include_bias=False)
    assert_allclose(ours.fit_transform(X), theirs.fit_transform(X))
    assert_allclose(ours.powers_, theirs.powers_)


def test_log_and_power_transforms_remove_skew(rng):
    x = rng.lognormal(size=2000)
    assert abs(skew(log_transform(x))) < 0.2 < skew(power_transform(x, 0.3)) < skew(x) / 3
    assert_allclose(power_transform([-8, 0, 27], 1 / 3), [-2, 0, 3])
    assert log_transform([0], shift=1) == [0]
    with pytest.raises(ValueError, match="shift > 0"):
        log_transform([0, 1])


def test_a_pipeline_fits_copies_of_its_steps():
    steps = [PolynomialFeatures(2), StandardScaler()]
    square = Pipeline(steps, LinearRegression()).fit([[0], [1], [2], [3]], [0, 1, 4, 9])
    Pipeline(steps, square.model).fit([[5], [9]], [0, 0])
    assert_allclose(square.predict([[10]]), [100])
