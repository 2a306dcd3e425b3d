import numpy as np
import pytest
from numpy.testing import assert_array_equal

from core_ml.features import Pipeline, PolynomialFeatures
from core_ml.kernels import GaussianKernel
from core_ml.linear import LinearRegression
from core_ml.logistic import LogisticRegression
from core_ml.selection import REMEDIES, bias_or_variance, grid_search, learning_curve, split, validation_curve
from core_ml.svm import SVM


def polynomial(degree):
    return Pipeline([PolynomialFeatures(degree)], LinearRegression())


@pytest.fixture
def cubic(rng):
    x = rng.uniform(-2, 2, 200)
    return split(x[:, None], x**3 - 2 * x + rng.normal(0, 0.3, 200), validation=0.7, test=0.15)


def test_a_split_is_a_seeded_partition():
    rows = np.arange(100)
    parts = split(rows[:, None], rows)
    assert [len(part.y) for part in parts] == [60, 20, 20]
    assert sorted(np.concatenate([part.y for part in parts])) == rows.tolist()
    assert_array_equal(parts.test.X[:, 0], parts.test.y)
    assert_array_equal(parts.test.y, split(rows, rows).test.y)
    assert set(parts.test.y) != set(split(rows, rows, seed=1).test.y)


def test_a_stratified_split_shares_out_a_rare_class():
    y = np.arange(200) < 10
    assert [part.y.sum() for part in split(y, y, stratify=True)] == [6, 2, 2]


@pytest.mark.parametrize(("X", "y", "message"), [([1, 2], [1, 2], "none of the 2"), ([1, 2], [1], "one row for each")])
def test_bad_splits(X, y, message):
    with pytest.raises(ValueError, match=message):
        split(X, y)


def test_choice_of_degree(cubic):
    curve = validation_curve(polynomial, [1, 2, 3, 9, 15], cubic.train, cubic.validation)
    assert curve.best_value == 3
    assert (np.diff(curve.train_errors) < 0).all()
    assert curve.best_model.error(*cubic.validation) == curve.validation_errors.min()


def test_choice_of_c_and_sigma(blobs):
    grid = {"C": [0.5, 2], "kernel": [GaussianKernel(0.01), GaussianKernel(2)]}
    curve = grid_search(SVM(), grid, blobs(), blobs())
    assert len(curve.values) == 4 and curve.best_model.kernel.sigma == 2
    assert curve.best_model.get_params().items() >= curve.best_value.items()


@pytest.mark.parametrize(("degree", "verdict"), [(1, "high bias"), (15, "high variance"), (3, "good fit")])
def test_learning_curves_lead_to_the_verdict(degree, verdict, cubic):
    curve = learning_curve(polynomial(degree), cubic.train, cubic.validation, sizes=[2, 30], seed=None)
    assert curve.train_errors[0] == pytest.approx(0)
    assert bias_or_variance(curve.train_errors[-1], curve.validation_errors[-1], target_error=0.07) == verdict


def test_both_problems_at_once():
    assert "get more training examples" in REMEDIES[bias_or_variance(0.15, 0.30, target_error=0.01)]
    assert bias_or_variance(0.15, 0.30, target_error=0.01) == "high bias and high variance"


def test_a_stratified_learning_curve_starts_with_every_class(blobs):
    curve = learning_curve(LogisticRegression(1), blobs(3, m=12), blobs(3), stratify=True)
    assert (curve.values[0], curve.values[-1]) == (3, 12)
