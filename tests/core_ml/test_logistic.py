import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model
from sklearn.multiclass import OneVsRestClassifier

from core_ml.logistic import LogisticRegression, cost_and_gradient


@pytest.mark.parametrize("classes", [2, 3])
def test_agrees_with_scikit_learn(classes, blobs):
    X, y = blobs(classes)
    expected = OneVsRestClassifier(linear_model.LogisticRegression(alpha=4, tol=1e-9)).fit(X, y)
    model = LogisticRegression(lam=4).fit(X, y)
    assert model.converged_
    assert_allclose(model.decision_function(X), expected.decision_function(X), atol=1e-4)
    assert_allclose(model.predict_proba(X), expected.predict_proba(X), atol=1e-5)
    assert_array_equal(model.predict(X), expected.predict(X))


@np.errstate(all="raise")
def test_large_scores_give_the_exact_cost():
    cost, gradient = cost_and_gradient([0, 1], [[1e4], [-1e4]], [0, 0])
    assert (cost, *gradient) == pytest.approx((5e3, 0.5, 5e3))


def test_probabilities_when_every_class_is_very_unlikely():
    model = LogisticRegression.from_theta([[-1000, -1000, -1000 + np.log(2)], [0, 0, 0]], ["a", "b", "c"])
    assert_allclose(model.predict_proba([[0]]), [[0.25, 0.25, 0.5]])
    assert model.predict([[0]]) == ["c"]


def test_stored_parameters_must_fit_the_classes():
    with pytest.raises(ValueError, match="does not fit 3 classes"):
        LogisticRegression.from_theta([0, 1], ["a", "b", "c"])


def test_separable_classes_without_a_penalty():
    X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    assert_allclose(LogisticRegression().fit(X, y).predict_proba(X)[:, 1], y, atol=1e-4)


def test_online_learning_one_example_at_a_time(blobs):
    X, y = blobs(3, m=600)
    model = LogisticRegression(lam=1)
    for x, label in zip(X, y, strict=True):
        model.partial_fit([x], [label], classes=[0, 1, 2])
    assert model.score(X, y) > LogisticRegression(lam=1).fit(X, y).score(X, y) - 0.03
    with pytest.raises(ValueError, match="outside the classes"):
        model.partial_fit(X[:1], [7])
