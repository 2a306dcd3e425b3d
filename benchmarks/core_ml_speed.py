"""Time each `core_ml` estimator beside scikit-learn's, at a usual size and at ten times that, and print a table.

    python benchmarks/core_ml_speed.py [NAME ...]

Names select the rows that contain them. Both sides get the same data and one thread, and take turns; each time is the
least CPU time of several runs. One function measures the quality of both results, so that the times compare like work.
"""

import platform
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import sklearn
from sklearn import cluster, covariance, decomposition, linear_model, mixture, neural_network, preprocessing, svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.multiclass import OneVsRestClassifier
from threadpoolctl import threadpool_limits

from core_ml import kmeans, linear, logistic, network, recommender
from core_ml.anomaly import IndependentGaussian, MultivariateGaussian
from core_ml.bag_of_words import BagOfWords
from core_ml.features import PolynomialFeatures, StandardScaler
from core_ml.ica import ICA
from core_ml.kernels import GaussianKernel, Kernel, LinearKernel, PolynomialKernel
from core_ml.optimize import Minimizer, StochasticGradientDescent
from core_ml.pca import PCA
from core_ml.svm import SVM

SECONDS_A_ROW = 0.5  # runs are repeated until they have taken this long
LAM = 1.0


class Contest(NamedTuple):
    """Two ways to do one job, and a measure of what each returns."""

    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    measure: str
    quality: Callable[[Any], float]


def correlated(m: int, n: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    return rng.normal(size=(m, n)) @ (np.eye(n) + rng.normal(size=(n, n)) / np.sqrt(n)) + rng.normal(size=n)


def labelled(m: int, n: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Classes with curved, noisy borders."""
    X, rng = correlated(m, n), np.random.default_rng(1)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    hidden = np.tanh(2 * X @ rng.normal(size=(n, 8)) / np.sqrt(n))
    return X, (hidden @ rng.normal(size=(8, classes)) + rng.normal(0, 0.3, (m, classes))).argmax(axis=1)


def theta_of(model: Any) -> np.ndarray:
    """Either library's linear model, in the course's layout."""
    if hasattr(model, "estimators_"):
        return np.column_stack([theta_of(each) for each in model.estimators_])
    return model.theta_ if hasattr(model, "theta_") else np.append(model.intercept_, model.coef_)


def fits(ours: Any, theirs: Any, *data: Any) -> tuple[Callable[[], Any], Callable[[], Any]]:
    return partial(ours.fit, *data), partial(theirs.fit, *data)


def transforms(ours: Any, theirs: Any, X: Any) -> Contest:
    runs = partial(ours.fit_transform, X), partial(theirs.fit_transform, X)
    return Contest(*runs, "mean square", lambda Z: (Z**2 if isinstance(Z, np.ndarray) else Z.power(2)).mean())


def scaling(m: int, n: int) -> Contest:
    return transforms(StandardScaler(), preprocessing.StandardScaler(), correlated(m, n))


def polynomial(m: int, n: int) -> Contest:
    return transforms(PolynomialFeatures(3), preprocessing.PolynomialFeatures(3, include_bias=False), correlated(m, n))


def bag_of_words(m: int, n: int) -> Contest:
    documents = [
        " ".join(f"w{word}" for word in words) for words in np.random.default_rng(0).zipf(1.3, (m, n)).tolist()
    ]
    return transforms(BagOfWords(2000), CountVectorizer(max_features=2000, binary=True), documents)


def normal_equation(m: int, n: int) -> Contest:
    X = correlated(m, n)
    y = X.sum(axis=1) + np.random.default_rng(1).normal(size=m)
    runs = fits(linear.LinearRegression(LAM), linear_model.Ridge(LAM), X, y)
    return Contest(*runs, "cost", lambda model: linear.cost_and_gradient(theta_of(model), X, y, LAM)[0])


def logistic_contest(ours: Any, theirs: Any, m: int, n: int, classes: int) -> Contest:
    X, y = labelled(m, n, classes)
    targets = y if classes == 2 else np.eye(classes)[y]
    runs = fits(logistic.LogisticRegression(LAM, ours), theirs, X, y)
    return Contest(*runs, "cost", lambda model: logistic.cost_and_gradient(theta_of(model), X, targets, LAM)[0])


def logistic_regression(m: int, n: int, classes: int = 2) -> Contest:
    theirs = linear_model.LogisticRegression(alpha=LAM, tol=1e-4, max_iter=1000)
    return logistic_contest(Minimizer(tol=1e-4), theirs if classes == 2 else OneVsRestClassifier(theirs), m, n, classes)


def stochastic(m: int, n: int) -> Contest:
    ours = StochasticGradientDescent(alpha=2.0, batch_size=512, epochs=5, decay=0.02)
    theirs = linear_model.SGDClassifier(
        "log_loss", alpha=LAM / m, learning_rate="invscaling", eta0=0.2, max_iter=5, tol=None, random_state=0
    )
    return logistic_contest(ours, theirs, m, n, 2)


def sigmoid_network(m: int, n: int) -> Contest:
    X, y = labelled(m, n, 10)
    targets = np.eye(10)[y]  # given a matrix, scikit-learn uses sigmoid outputs too, and so the same cost
    ours = network.NeuralNetwork((25,), LAM, Minimizer(max_iter=30))
    theirs = neural_network.MLPClassifier((25,), "logistic", solver="lbfgs", alpha=LAM, max_iter=30, random_state=0)

    def cost(model: Any) -> float:
        if model is ours:
            return ours.costs_[-1]
        thetas = [np.vstack(layer).T for layer in zip(model.intercepts_, model.coefs_, strict=True)]
        return network.cost_and_gradient(network.unroll(thetas), X, targets, LAM, sizes=(n, 25, 10))[0]

    return Contest(partial(ours.fit, X, y), partial(theirs.fit, X, targets), "cost", cost)


def support_vectors(m: int, n: int, ours: Kernel, **settings: Any) -> Contest:
    X, y = labelled(m + 1000, n, 2)
    runs = fits(SVM(1.0, ours), svm.SVC(C=1.0, **settings), X[:m], y[:m])
    return Contest(*runs, "test accuracy", lambda model: model.score(X[m:], y[m:]))


def clustering(m: int, n: int) -> Contest:
    X = correlated(m, n)
    # From one start both do the same iterations. From their own, the times would differ by luck.
    runs = fits(kmeans.KMeans(16, init=X[:16], max_iter=50), cluster.KMeans(16, init=X[:16], max_iter=50), X)
    return Contest(*runs, "distortion", lambda model: kmeans.distortion(X, model.cluster_centers_, model.labels_))


def seeding(m: int, n: int) -> Contest:
    X = correlated(m, n)
    runs = fits(kmeans.KMeans(16, 3, max_iter=10), cluster.KMeans(16, n_init=3, max_iter=10, random_state=0), X)
    return Contest(*runs, "distortion", lambda model: kmeans.distortion(X, model.cluster_centers_, model.labels_))


def principal_components(m: int, n: int) -> Contest:
    return transforms(PCA(20), decomposition.PCA(20), correlated(m, n))


def independent_components(m: int, n: int) -> Contest:
    rng = np.random.default_rng(0)
    sources = rng.laplace(size=(m, n))
    X = sources @ rng.normal(size=(n, n))
    runs = fits(ICA(), decomposition.FastICA(whiten_solver="eigh", random_state=0), X)
    return Contest(
        *runs, "correlation", lambda model: np.abs(np.corrcoef(model.transform(X).T, sources.T)[:n, n:]).max(0).mean()
    )


def independent_gaussian(m: int, n: int) -> Contest:
    X = correlated(m, n)
    theirs = mixture.GaussianMixture(covariance_type="diag", init_params="random", max_iter=1, random_state=0)
    runs = lambda: IndependentGaussian().fit(X).log_density(X), lambda: theirs.fit(X).score_samples(X)
    return Contest(*runs, "mean log p", np.mean)


def multivariate_gaussian(m: int, n: int) -> Contest:
    X = correlated(m, n)

    def theirs() -> np.ndarray:
        model = covariance.EmpiricalCovariance().fit(X)
        return -(model.mahalanobis(X) + np.linalg.slogdet(2 * np.pi * model.covariance_)[1]) / 2

    return Contest(lambda: MultivariateGaussian().fit(X).log_density(X), theirs, "mean log p", np.mean)


def ratings(m: int, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Item features, and `m` ratings with about 100 for each item and each user."""
    rng = np.random.default_rng(0)
    items, users = rng.normal(size=(2, m // 100, n))
    pairs = rng.integers(m // 100, size=(m, 2))
    return items, pairs, np.sum(items[pairs[:, 0]] * users[pairs[:, 1]], axis=1) + rng.normal(size=m)


def ridge_for_each(owners: np.ndarray, X: np.ndarray, y: np.ndarray, bias: bool) -> np.ndarray:
    """scikit-learn has no recommender, so it is given the same regressions one by one."""
    groups = np.split(np.argsort(owners, kind="stable"), np.cumsum(np.bincount(owners))[:-1])
    return np.array([theta_of(linear_model.Ridge(LAM, fit_intercept=bias).fit(X[rows], y[rows])) for rows in groups])


def content_based(m: int, n: int) -> Contest:
    items, pairs, y = ratings(m, n)
    X = items[pairs[:, 0]]

    def error(thetas: np.ndarray) -> float:
        return np.mean((thetas[pairs[:, 1], 0] + np.sum(thetas[pairs[:, 1], 1:] * X, axis=1) - y) ** 2) / 2

    ours = recommender.ContentBased(items, LAM)
    return Contest(
        lambda: ours.fit(pairs, y).user_parameters_, partial(ridge_for_each, pairs[:, 1], X, y, True), "error", error
    )


def collaborative(m: int, n: int, rounds: int = 2) -> Contest:
    true_items, pairs, y = ratings(m, n)
    model = recommender.CollaborativeFilter(n, LAM, mean_normalize=False, max_iter=rounds, seed=1)

    def ours() -> np.ndarray:
        return np.vstack([model.fit(pairs, y).item_features_, model.user_parameters_])

    def theirs() -> np.ndarray:
        items = np.random.default_rng(model.seed).normal(0, 0.1, true_items.shape)
        for _ in range(rounds):
            users = ridge_for_each(pairs[:, 1], items[pairs[:, 0]], y, bias=False)[:, 1:]
            items = ridge_for_each(pairs[:, 0], users[pairs[:, 1]], y, bias=False)[:, 1:]
        return np.vstack([items, users])

    cost = partial(recommender.cost_and_gradient, X=pairs, y=y, lam=LAM, n_items=len(true_items))
    return Contest(ours, theirs, "cost / m", lambda factors: cost(factors)[0] / m)


gaussian_svm = partial(support_vectors, ours=GaussianKernel(np.sqrt(10)), gamma=0.05)
cubic_svm = partial(support_vectors, ours=PolynomialKernel(3, 1, 0.05), kernel="poly", coef0=1, gamma=0.05)
linear_svm = partial(support_vectors, ours=LinearKernel(), kernel="linear")

# Our estimator, scikit-learn's, how to set the contest up, and the usual numbers of examples and features.
ROWS: list[tuple[str, str, Callable[[int, int], Contest], int, int]] = [
    ("StandardScaler", "StandardScaler", scaling, 10_000, 50),
    ("PolynomialFeatures, degree 3", "PolynomialFeatures", polynomial, 5_000, 8),
    ("BagOfWords", "CountVectorizer", bag_of_words, 1_000, 100),
    ("LinearRegression", "Ridge", normal_equation, 10_000, 100),
    ("LogisticRegression", "LogisticRegression", logistic_regression, 10_000, 100),
    ("LogisticRegression, 10 classes", "OneVsRestClassifier", partial(logistic_regression, classes=10), 5_000, 100),
    ("LogisticRegression, mini-batch", "SGDClassifier", stochastic, 10_000, 100),
    ("NeuralNetwork, 25 hidden", "MLPClassifier", sigmoid_network, 2_000, 400),
    ("SVM, Gaussian", "SVC", gaussian_svm, 1_000, 20),
    ("SVM, cubic", "SVC", cubic_svm, 1_000, 20),
    ("SVM, linear", "SVC", linear_svm, 1_000, 20),
    ("KMeans, 16 colours", "KMeans", clustering, 16_384, 3),
    ("KMeans, 16 clusters", "KMeans", clustering, 10_000, 50),
    ("KMeans, 3 k-means++ starts", "KMeans", seeding, 10_000, 20),
    ("PCA, 20 components", "PCA", principal_components, 5_000, 200),
    ("ICA", "FastICA", independent_components, 20_000, 8),
    ("IndependentGaussian", "GaussianMixture", independent_gaussian, 10_000, 50),
    ("MultivariateGaussian", "EmpiricalCovariance", multivariate_gaussian, 10_000, 50),
    ("ContentBased", "Ridge for each user", content_based, 10_000, 10),
    ("CollaborativeFilter", "Ridge for each user and item", collaborative, 5_000, 10),
]


def race(contest: Contest) -> tuple[list[float], list[float]]:
    """Return each side's least time, and the quality of its result."""
    least, results = [np.inf, np.inf], [None, None]
    began, rounds = time.process_time(), 0
    while rounds < 2 or time.process_time() - began < SECONDS_A_ROW:
        for side, run in enumerate((contest.ours, contest.theirs)):
            start = time.process_time()
            results[side] = run()
            least[side] = min(least[side], time.process_time() - start)
        rounds += 1
    return least, [contest.quality(result) for result in results]


def processor() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if line.startswith("model name")] if info.exists() else []
    return names[0].partition(": ")[2] if names else platform.processor()


def main(names: list[str]) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)  # some rows fix the number of iterations
    print(f"{processor()}, one thread; NumPy {np.__version__}, scikit-learn {sklearn.__version__}.\n")
    print("| core_ml | scikit-learn | m x n | ours, ms | theirs, ms | ratio | quality | ours | theirs |")
    print("| --- | --- | --- | ---: | ---: | ---: | --- | ---: | ---: |")
    for name, rival, set_up, usual, n in ROWS:
        if names and not any(wanted.lower() in name.lower() for wanted in names):
            continue
        for m in (usual, 10 * usual):
            contest = set_up(m, n)
            (ours, theirs), qualities = race(contest)
            cells = [name, rival, f"{m:,} x {n}", f"{1000 * ours:.1f}", f"{1000 * theirs:.1f}", f"{ours / theirs:.2f}"]
            print("|", " | ".join([*cells, contest.measure, *(f"{q:.5g}" for q in qualities)]), "|", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:])
