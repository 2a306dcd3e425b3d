"""What every estimator promises, whatever it learns."""

import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import core_ml
from core_ml.anomaly import IndependentGaussian, MultivariateGaussian
from core_ml.base import NotFittedError, Predictor
from core_ml.features import MeanNormalizer, Pipeline, PolynomialFeatures, StandardScaler
from core_ml.ica import ICA
from core_ml.kernels import GaussianKernel
from core_ml.kmeans import KMeans
from core_ml.linear import LinearRegression
from core_ml.logistic import LogisticRegression
from core_ml.network import NeuralNetwork
from core_ml.optimize import Minimizer, StochasticGradientDescent
from core_ml.pca import PCA
from core_ml.recommender import CollaborativeFilter, ContentBased
from core_ml.svm import SVM

CLASSIFIERS = [
    LogisticRegression(1),
    NeuralNetwork((4,), 0.1, Minimizer(max_iter=30)),
    SVM(),
    SVM(kernel=GaussianKernel(3)),
    Pipeline([StandardScaler()], LogisticRegression(1)),
]
RECOMMENDERS = [ContentBased(np.eye(10).tolist()), CollaborativeFilter(2, lam=1)]
PREDICTORS = [*CLASSIFIERS, *RECOMMENDERS, LinearRegression(), LinearRegression(1, StochasticGradientDescent())]
TRANSFORMERS = [StandardScaler(), MeanNormalizer(), PolynomialFeatures(), PCA(), ICA()]
ESTIMATORS = [*PREDICTORS, *TRANSFORMERS, KMeans(3), IndependentGaussian(), MultivariateGaussian()]

# Small whole numbers, which every dtype holds exactly and which also serve as (item, user) pairs.
X = np.random.default_rng(0).integers(10, size=(40, 2)).astype(float)
y = (X.sum(axis=1) > 9).astype(int)


def each(models):
    return pytest.mark.parametrize("model", models, ids=lambda model: type(model).__name__)


def fitted(model, X=X, y=y):
    model = replace(model)
    assert (model.fit(X, y) if isinstance(model, Predictor) else model.fit(X)) is model
    return model


def output(model, X=X):
    return next(getattr(model, name) for name in ("log_density", "predict", "transform") if hasattr(model, name))(X)


@each(ESTIMATORS)
def test_fit_is_repeatable_and_changes_neither_data_nor_settings(model):
    frozen = X.copy()
    frozen.flags.writeable = False
    first = fitted(model, frozen)
    assert first.get_params() == model.get_params()
    assert all(name.endswith("_") or name.startswith("_") for name in vars(first).keys() - model.get_params())
    assert_array_equal(output(first, frozen), output(fitted(clone(model))))
    assert_array_equal(output(first), output(pickle.loads(pickle.dumps(first))))


@each(ESTIMATORS)
@pytest.mark.parametrize("convert", [np.ndarray.tolist, np.uint8, np.float32, np.asfortranarray])
def test_any_numeric_input_gives_the_same_answer(model, convert):
    assert_allclose(output(fitted(model, convert(X), convert(y)), convert(X)), output(fitted(model)), atol=1e-6)


@each(ESTIMATORS)
def test_a_constant_column_gives_finite_answers(model):
    constant = np.column_stack([X[:, 0], np.full(len(X), 3)])
    assert np.isfinite(output(fitted(model, constant), constant)).all()


@each(ESTIMATORS)
def test_use_before_fit(model):
    with pytest.raises(NotFittedError, match="call fit first"):
        output(model)


@each(ESTIMATORS)
@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (np.where(X == 3, np.nan, X), "NaN"),
        (np.where(X == 3, np.inf, X), "infinity"),
        (X[:, 0], "2-D"),
        (X[:0], "empty"),
        (X + 1j, "numbers"),
        ([[1, 2], [3]], "rectangular"),
        ([["a", "b"]], "numbers"),
    ],
)
def test_bad_examples(model, bad, message):
    with pytest.raises(ValueError, match=message):
        fitted(model, bad)
    with pytest.raises(ValueError, match=message):
        output(fitted(model), bad)


@each(ESTIMATORS)
def test_another_number_of_features(model):
    with pytest.raises(ValueError, match="3 features, but the model expects 2"):
        output(fitted(model), np.ones((4, 3)))


@each(PREDICTORS)
@pytest.mark.parametrize(("bad", "message"), [(y[1:], "each of 40 examples"), (np.where(y, np.nan, 0), "NaN")])
def test_bad_answers(model, bad, message):
    with pytest.raises(ValueError, match=message):
        fitted(model, X, bad)


@each(CLASSIFIERS)
def test_one_class(model):
    with pytest.raises(ValueError, match="at least two classes"):
        fitted(model, X, np.ones(len(X)))


@each(CLASSIFIERS)
@pytest.mark.parametrize("names", [["no", "yes"], ["cat", "dog", "eel"]])
def test_string_labels(model, names, blobs):
    X, y = blobs(len(names))
    labels = np.array(names)[y]
    named = fitted(model, X, labels.tolist())
    assert_array_equal(named.predict(X), np.array(names)[fitted(model, X, y[:, None]).predict(X)])
    assert named.error(X, labels) < 0.25


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (KMeans(41), "n_clusters must be a whole number from 1 to 40"),
        (KMeans(2.5), "n_clusters"),
        (KMeans(2, init="best"), "init"),
        (KMeans(2, init=[[0, 0]]), "1 centroids"),
        (PCA(3), "from 1 to 2"),
        (PCA(retain=99), "retain"),
        (PCA(1, 0.9), "not both"),
        (LinearRegression(-1), "lam"),
        (LogisticRegression(np.nan), "lam"),
        (NeuralNetwork((0,)), "size"),
        (SVM(0), "C must be positive"),
        (SVM(kernel="rbf"), "kernel must be a function"),
        (SVM(kernel=lambda A, B: A), "must return a matrix"),
        (PolynomialFeatures(0), "degree"),
        (CollaborativeFilter(n_items=3), "items must be whole numbers from 0 to 2"),
    ],
)
def test_bad_settings(model, message):
    with pytest.raises(ValueError, match=message):
        fitted(model)


def test_importing_and_predicting_load_neither_scipy_nor_matplotlib():
    folder = Path(core_ml.__file__).parent
    modules = ", ".join(f"core_ml.{path.stem}" for path in folder.glob("[!_]*.py"))
    script = f"""
import sys, core_ml.nn, {modules}
core_ml.linear.normal_equation([[0], [1]], [0, 1])
core_ml.logistic.LogisticRegression.from_theta([0, 1]).predict_proba([[1]])
core_ml.kmeans.KMeans(1).fit([[0], [1]])
print(sorted({{"scipy", "matplotlib", "sklearn"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=folder.parent, text=True).strip() == "[]"
