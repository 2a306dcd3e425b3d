import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from core_ml.kernels import GaussianKernel, LinearKernel, PolynomialKernel
from core_ml.svm import SVM, cost_and_gradient


def laplacian(A, B):
    return np.exp(-np.abs(A[:, None] - B).sum(axis=2))


@pytest.mark.parametrize(("classes", "m", "C"), [(2, 100, 0.001), (2, 600, 1), (2, 300, 20), (3, 300, 1)])
@pytest.mark.parametrize(
    ("kernel", "settings"),
    [
        (LinearKernel(), {"kernel": "linear"}),
        (GaussianKernel(0.5), {"gamma": 2}),
        (PolynomialKernel(3, 2, 0.1), {"kernel": "poly", "coef0": 2, "gamma": 0.1}),
        (laplacian, {"kernel": laplacian}),
    ],
)
def test_agrees_with_scikit_learn(classes, m, C, kernel, settings, blobs):
    (X, y), (unseen, _) = blobs(classes, m), blobs()
    expected = OneVsRestClassifier(SVC(C=C, tol=1e-5, **settings)).fit(X, y).decision_function(unseen)
    assert_allclose(SVM(C, kernel, tol=1e-5).fit(X, y).decision_function(unseen), expected, atol=3e-3)


@pytest.mark.parametrize("scale", [1, 300])
def test_the_primal_cost_meets_the_dual_even_on_unscaled_features(scale, blobs):
    X, y = blobs(m=400)
    X = scale * (X + 1)
    model = SVM(C=2, tol=1e-5, max_iter=200_000).fit(X, y)
    primal, _ = cost_and_gradient([model.intercept_, *model.coef_], X, y, C=2)
    assert primal == pytest.approx(np.abs(model.dual_coef_).sum() - model.coef_ @ model.coef_ / 2, rel=1e-4)
    assert np.abs(model.dual_coef_).max() <= 2 and abs(model.dual_coef_.sum()) < 1e-9


def test_the_margin_is_the_widest():
    model = SVM(C=1000).fit([[0], [1], [3], [9]], [0, 0, 1, 1])
    assert model.support_.tolist() == [1, 2]
    assert (model.intercept_, *model.coef_) == pytest.approx((-2, 1))


def test_identical_examples_of_both_classes():
    assert SVM(kernel=GaussianKernel()).fit(np.ones((5, 2)), [0, 0, 1, 1, 1]).predict([[1, 1]]) == [1]


def test_neither_the_cache_nor_an_offset_changes_the_answer(blobs):
    X, y = blobs(m=600)
    expected = SVM(5, GaussianKernel(0.5), tol=1e-6).fit(X, y).decision_function(X)
    for cache_mb, offset in ((0, 0), (0.2, 0), (200, 1e7)):
        model = SVM(5, GaussianKernel(0.5), tol=1e-6, cache_mb=cache_mb).fit(X + offset, y)
        assert_allclose(model.decision_function(X + offset), expected, atol=1e-4)


def test_memory_is_far_below_the_kernel_matrix(blobs):
    X, y = blobs(m=5000)  # whose kernel matrix is 200 MB
    tracemalloc.start()
    accuracy = SVM(kernel=GaussianKernel(2), cache_mb=4).fit(X, y).score(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12e6 and accuracy > 0.9


def test_stopping_early_warns(blobs):
    with pytest.warns(UserWarning, match="no convergence"):
        assert not SVM(max_iter=3).fit(*blobs()).converged_


def test_only_the_linear_kernel_has_weights(blobs):
    with pytest.raises(AttributeError, match="only the linear kernel"):
        _ = SVM(kernel=GaussianKernel()).fit(*blobs()).coef_
