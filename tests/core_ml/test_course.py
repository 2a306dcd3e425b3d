"""The values that the course's exercises publish, or that separate code recomputed from their data."""

from functools import partial

import numpy as np
import pytest
from pytest import approx

from core_ml import kmeans, linear, logistic, network, recommender
from core_ml.anomaly import IndependentGaussian
from core_ml.bag_of_words import BagOfWords, split_email
from core_ml.features import Pipeline, PolynomialFeatures, StandardScaler
from core_ml.kernels import GaussianKernel
from core_ml.optimize import GradientDescent, Minimizer
from core_ml.pca import PCA
from core_ml.selection import grid_search, validation_curve
from core_ml.svm import SVM

six_places = partial(approx, abs=1e-6)


def assert_cost(found, cost, gradient):
    assert found[0] == six_places(cost)
    assert found[1][: len(gradient)] == six_places(gradient)


def test_ex1_one_variable(course):
    X, y = course("ex1data1")
    assert linear.cost_and_gradient([0, 0], X, y)[0] == six_places(32.072734)
    assert linear.cost_and_gradient([-1, 2], X, y)[0] == six_places(54.242455)
    model = linear.LinearRegression(optimizer=GradientDescent(alpha=0.01, max_iter=1500, tol=0)).fit(X, y)
    assert model.theta_ == six_places([-3.630291, 1.166362])
    assert linear.normal_equation(X, y) == six_places([-3.895781, 1.193034])


def test_ex1_house_prices(course):
    X, y = course("ex1data2")
    exact = linear.LinearRegression().fit(X, y)
    assert exact.theta_ == approx([89597.9095, 139.210674, -8738.0191], rel=1e-8)
    descent = Pipeline([StandardScaler()], linear.LinearRegression(optimizer=GradientDescent(0.1, 400, tol=0)))
    for model in (exact, descent.fit(X, y)):
        assert model.predict([[1650, 3]]) == approx([293081.46], abs=0.02)


def test_ex2_admissions(course):
    X, y = course("ex2data1")
    assert_cost(logistic.cost_and_gradient([0, 0, 0], X, y), 0.693147, [-0.1, -12.009217, -11.262842])
    assert_cost(logistic.cost_and_gradient([-24, 0.2, 0.2], X, y), 0.218330, [0.042903, 2.566234, 2.646797])
    model = logistic.LogisticRegression().fit(X, y)
    assert model.costs_[-1] == six_places(0.203498)
    assert model.theta_ == approx([-25.161334, 0.206232, 0.201472], rel=1e-5)
    assert model.predict_proba([[45, 85]])[0, 1] == approx(0.776291, abs=1e-5)
    assert model.score(X, y) == approx(0.89)


def test_ex2_microchips(course):
    X, y = course("ex2data2")
    X = PolynomialFeatures(6).fit_transform(X)
    cost = partial(logistic.cost_and_gradient, X=X, y=y)
    assert_cost(cost(np.zeros(28), lam=1), 0.693147, [0.008475, 0.018788, 0.000078, 0.050345, 0.011501])
    assert_cost(cost(np.ones(28), lam=10), 3.164509, [0.346045, 0.161352, 0.194796, 0.226863, 0.092186])
    model = logistic.LogisticRegression(lam=1).fit(X, y)
    assert (model.costs_[-1], model.score(X, y)) == six_places((0.529003, 98 / 118))


def test_ex3_regularised_cost():
    X = np.arange(1, 16).reshape(5, 3, order="F") / 10
    found = logistic.cost_and_gradient([-2, -1, 1, 2], X, [1, 0, 1, 0, 1], lam=3)
    assert_cost(found, 2.534819, [0.146561, -0.548558, 0.724722, 1.398003])


@pytest.fixture(scope="module")
def digits(course):
    X, y = course("ex3data1", "X", "y")
    return np.ascontiguousarray(X), y


def test_ex3_one_vs_all(digits):
    """The exercise runs the optimiser once for each class, where `fit` would run it once for all ten."""
    X, y = digits
    optimizer = Minimizer("cg", max_iter=50)
    thetas = [logistic.LogisticRegression(0.1, optimizer).fit(X, y == label).theta_ for label in range(1, 11)]
    model = logistic.LogisticRegression.from_theta(np.column_stack(thetas), classes=range(1, 11))
    assert model.score(X, y) == approx(0.9514, abs=0.004)


def test_ex3_one_vs_all_near_its_optimum(digits):
    model = logistic.LogisticRegression(0.1, Minimizer(tol=1e-4)).fit(*digits)
    assert model.score(*digits) == approx(0.9646, abs=0.002)


def test_ex3_given_network(course, digits):
    X, y = digits
    outputs = network.feed_forward(course("ex3weights", "Theta1", "Theta2"), X)
    assert np.mean(outputs.argmax(axis=1) + 1 == y) == approx(0.9752)


@pytest.mark.parametrize(("lam", "cost"), [(0, 0.28762917), (1, 0.38376986), (3, 0.57605125)])
def test_ex4_cost(course, digits, lam, cost):
    X, y = digits
    theta = network.unroll(course("ex4weights", "Theta1", "Theta2"))
    assert network.cost_and_gradient(theta, X, np.eye(10)[y - 1], lam, sizes=(400, 25, 10))[0] == approx(cost, abs=1e-8)


def test_ex4_training(digits):
    model = network.NeuralNetwork((25,), lam=1, optimizer=Minimizer("cg", max_iter=50), epsilon=0.12).fit(*digits)
    assert 0.943 <= model.score(*digits) <= 0.975


def test_ex5_straight_line(course):
    X, y, *validation = course("ex5data1", "X", "y", "Xval", "yval")
    assert_cost(linear.cost_and_gradient([1, 1], X, y, lam=1), 303.993192, [-15.303016, 598.250744])
    model = linear.LinearRegression().fit(X, y)
    assert model.theta_ == six_places([13.087904, 0.367779])
    assert (model.error(X, y), model.error(*validation)) == six_places((22.373906, 29.433818))


def test_ex5_choice_of_lambda(course):
    train, validation, test = (course("ex5data1", f"X{part}", f"y{part}") for part in ("", "val", "test"))
    steps = [PolynomialFeatures(8), StandardScaler(ddof=1)]
    lams = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    curve = validation_curve(lambda lam: Pipeline(steps, linear.LinearRegression(lam)), lams, train, validation)
    assert curve.best_value == 3
    assert curve.validation_errors.min() == approx(3.8229, abs=1e-4)
    assert curve.best_model.error(*test) == six_places(3.859888)


def test_ex6_gaussian_kernel():
    assert GaussianKernel(2)([1, 2, 1], [0, 4, -1]).item() == six_places(0.324652)


@pytest.mark.parametrize(
    ("name", "model", "wrong"),
    [("ex6data1", SVM(1), 1), ("ex6data1", SVM(100), 0), ("ex6data2", SVM(1, GaussianKernel(0.1)), 863 - 854)],
)
def test_ex6_training_errors(course, name, model, wrong):
    X, y = course(name, "X", "y")
    assert np.sum(model.fit(X, y).predict(X) != y) == wrong


def test_ex6_choice_of_c_and_sigma(course):
    values = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]
    grid = {"C": values, "kernel": map(GaussianKernel, values)}
    curve = grid_search(SVM(), grid, course("ex6data3", "X", "y"), course("ex6data3", "Xval", "yval"))
    assert curve.validation_errors.min() == approx(0.035)
    tied = [curve.values[i] for i in np.flatnonzero(curve.validation_errors == curve.validation_errors.min())]
    assert [(each["C"], each["kernel"].sigma) for each in tied] == [(1, 0.1), (1, 0.3), (3, 0.1)]


@pytest.fixture
def vocabulary(course_folder):
    return (course_folder / "vocab.txt").read_text().split()[1::2]


def test_ex6_spam(course, vocabulary):
    train = course("spamTrain", "X", "y")
    model = SVM(C=0.1).fit(*train)
    assert (model.score(*train), model.score(*course("spamTest", "Xtest", "ytest"))) == approx((0.99825, 0.989))
    assert [vocabulary[i] for i in np.argsort(-model.coef_)[:5]] == ["our", "click", "remov", "guarante", "visit"]


def test_ex6_mail_features(course_folder, vocabulary):
    stemmer = pytest.importorskip("snowballstemmer").stemmer("porter").stemWord
    words = BagOfWords(tokenizer=split_email, stemmer=stemmer, vocabulary=vocabulary)
    assert words.fit_transform([(course_folder / "emailSample1.txt").read_text()]).sum() == 45


def test_ex7_kmeans(course):
    (X,), start = course("ex7data2", "X"), [[3, 3], [6, 2], [8, 5]]
    labels = kmeans.closest_centroids(X, start)
    assert labels[:3].tolist() == [0, 2, 1]
    once = [[2.428301, 3.157924], [5.813503, 2.633656], [7.119387, 3.616684]]
    assert kmeans.move_centroids(X, labels, 3) == six_places(np.array(once))
    ten_times = [[1.953995, 5.025570], [3.043671, 1.015410], [6.033667, 3.000525]]
    assert kmeans.KMeans(3, init=start, max_iter=10, tol=0).fit(X).cluster_centers_ == six_places(np.array(ten_times))


def test_ex7_pca(course):
    """An eigenvector's sign is arbitrary, and ours is the opposite of the published one."""
    X = StandardScaler(ddof=1).fit_transform(*course("ex7data1", "X"))
    assert PCA().fit(X).explained_variance_ == approx([1.70082, 0.25918], abs=1e-5)
    pca = PCA(1).fit(X)
    assert -pca.components_[0] == six_places([-0.707107, -0.707107])
    assert -pca.transform(X)[0] == six_places([1.481274])
    assert pca.inverse_transform(pca.transform(X))[0] == six_places([-1.047419, -1.047419])


@pytest.mark.parametrize(
    ("name", "epsilon", "f1", "outliers"),
    [("ex8data1", 8.990853e-05, 0.875, 6), ("ex8data2", 1.377229e-18, 0.615385, 117)],
)
def test_ex8_anomalies(course, name, epsilon, f1, outliers):
    X, *validation = course(name, "X", "Xval", "yval")
    detector = IndependentGaussian().fit(X).choose_epsilon(*validation, steps=1000)
    assert detector.log_epsilon_ == six_places(np.log(epsilon))
    assert detector.f1_ == six_places(f1)
    assert detector.predict(X).sum() == outliers


def test_ex8_trying_every_threshold(course):
    X, *validation = course("ex8data2", "X", "Xval", "yval")
    assert IndependentGaussian().fit(X).choose_epsilon(*validation).f1_ == approx(0.75)


@pytest.mark.parametrize(("lam", "cost"), [(0, 22.224604), (1.5, 31.344056)])
def test_ex8_ratings_cost(course, lam, cost):
    (Y, R), (X, Theta) = course("ex8_movies", "Y", "R"), course("ex8_movieParams", "X", "Theta")
    ratings = recommender.ratings_from_matrix(Y[:5, :4], R[:5, :4])
    factors = np.vstack([X[:5, :3], Theta[:4, :3]])
    assert recommender.cost_and_gradient(factors, *ratings, lam, n_items=5)[0] == six_places(cost)


def test_ex8_mean_rating(course):
    ratings = recommender.ratings_from_matrix(*course("ex8_movies", "Y", "R"))
    assert recommender.CollaborativeFilter(max_iter=1).fit(*ratings).predict_new_user()[0] == six_places(3.878319)
