import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import FastICA

from core_ml.ica import ICA


@pytest.fixture
def voices(rng):
    time = np.linspace(0, 40, 4000)
    return np.column_stack([np.sin(7 * time), np.sign(np.sin(3 * time)), rng.laplace(size=len(time))])


def worst_match(found, sources):
    return np.abs(np.corrcoef(found.T, sources.T)[:3, 3:]).max(axis=0).min()


@pytest.mark.parametrize("microphones", [3, 5])
def test_the_cocktail_party(microphones, voices, rng):
    X = voices @ rng.normal(size=(3, microphones)) + 4
    ica = ICA().fit(X)
    found = ica.transform(X)
    assert ica.converged_ and worst_match(found, voices) > 0.995
    assert_allclose(np.cov(found.T, ddof=0), np.eye(3), atol=1e-9)
    assert_allclose(ica.inverse_transform(found), X)


def test_agrees_with_scikit_learn(voices, rng):
    X = voices @ rng.normal(size=(3, 3))
    assert worst_match(ICA(tol=1e-8).fit_transform(X), FastICA(tol=1e-8, random_state=0).fit_transform(X)) > 0.99999


def test_more_sources_than_were_mixed(voices):
    with pytest.raises(ValueError, match="only 2 directions"):
        ICA(3).fit(voices[:, [0, 1, 1]])
