import io

import numpy as np
from numpy.testing import assert_allclose

from core_ml import linear, plots
from core_ml.anomaly import IndependentGaussian
from core_ml.logistic import LogisticRegression
from core_ml.optimize import Objective
from core_ml.selection import learning_curve


def vertices(contours):
    return np.vstack([path.vertices for path in contours.get_paths()])


def test_the_boundary_is_where_the_score_is_zero(blobs):
    X, y = blobs(n=2)
    model = LogisticRegression(1).fit(X, np.array(["no", "yes"])[y])
    axes = plots.decision_boundary(model, X, y)
    assert_allclose(model.decision_function(vertices(axes.collections[-1])), 0, atol=0.1)
    axes.figure.savefig(png := io.BytesIO())
    assert png.getvalue().startswith(b"\x89PNG")


def test_curves_show_their_data(regression):
    curve = learning_curve(linear.LinearRegression(), regression, regression)
    assert_allclose(plots.error_curves(curve).lines[1].get_data(), [curve.values, curve.validation_errors])
    axes = plots.cost_history([3, 2])
    assert plots.elbow([1, 2], [9, 4], axes) is plots.precision_recall([0, 1], [0.9, 0.1], axes=axes) is axes
    drawn = [line.get_xydata().tolist() for line in axes.lines]
    assert drawn == [[[0, 3], [1, 2]], [[1, 9], [2, 4]], [[0, 0], [1, 0.5]]]


def test_a_regression_and_its_cost():
    X, y = np.array([[-1.0], [1.0]]), np.array([-1.0, 3.0])
    along, fitted = plots.regression_fit(linear.LinearRegression().fit(X, y), X, y).lines[0].get_data()
    assert_allclose(fitted, 1 + 2 * along)
    contours = plots.cost_contours(Objective(linear.cost_and_gradient, X, y), [[-2, -2], [4, 4]]).collections[0]
    assert_allclose(contours.get_paths()[0].vertices.mean(axis=0), [1, 2], atol=0.1)


def test_anomalies_are_circled(rng):
    X = np.vstack([rng.normal(size=(50, 2)), [9, 9]])
    detector = IndependentGaussian().fit(X).choose_epsilon(X, np.arange(51) == 50)
    assert plots.density_contours(detector, X).collections[-1].get_offsets().tolist() == [[9, 9]]
