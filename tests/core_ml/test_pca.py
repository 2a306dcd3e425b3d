import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import decomposition

from core_ml.pca import PCA


@pytest.mark.parametrize(("m", "n", "offset"), [(60, 6, 3), (8, 30, 3), (8000, 10, 3), (8000, 10, 1e7)])
def test_agrees_with_scikit_learn(m, n, offset, rng):
    X = rng.normal(size=(m, n)) @ rng.normal(size=(n, n)) + offset
    pca, expected = PCA(retain=0.9).fit(X), decomposition.PCA(0.9, svd_solver="full").fit(X)
    assert_allclose(pca.components_, expected.components_, atol=1e-7)
    assert_allclose(pca.explained_variance_, expected.explained_variance_ * (m - 1) / m)
    assert_allclose(pca.transform(X), expected.transform(X), atol=1e-6)


def test_the_reconstruction_error_is_the_variance_not_retained(rng):
    X = rng.normal(size=(50, 5)) * [5, 4, 3, 2, 1] + 7
    pca = PCA(2).fit(X)
    lost = np.sum((X - pca.inverse_transform(pca.transform(X))) ** 2) / np.sum((X - X.mean(axis=0)) ** 2)
    assert lost == pytest.approx(1 - pca.explained_variance_ratio_.sum())


@pytest.mark.parametrize("rank", [0, 2])
def test_retaining_everything_finds_the_rank(rank, rng):
    assert PCA(retain=1).fit(rng.normal(size=(30, rank)) @ rng.normal(size=(rank, 6))).n_components_ == max(rank, 1)
