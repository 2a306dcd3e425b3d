"""The course's plots. Each draws on the matplotlib axes that it is given, or on new ones, and returns them.

New axes belong to no window: save them with `axes.figure.savefig(path)`, or pass `plt.gca()` to draw on the screen.
"""

from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_labels, as_matrix
from core_ml.base import Predictor
from core_ml.kmeans import KMeans
from core_ml.metrics import precision_recall_curve
from core_ml.optimize import CostFunction
from core_ml.selection import Curve

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from core_ml.anomaly import GaussianDetector


def cost_history(costs: ArrayLike, axes: "Axes | None" = None) -> "Axes":
    """Plot J by iteration, which should fall at every step of batch gradient descent."""
    axes = _labelled(axes, "iteration", "cost J")
    axes.plot(np.asarray(costs))
    return axes


def cost_contours(objective: CostFunction, corners: ArrayLike, axes: "Axes | None" = None) -> "Axes":
    """Plot the contours of J(θ₀, θ₁) over the box around `corners`, which are values of θ in rows."""
    axes = _labelled(axes, "θ₀", "θ₁")
    grid = _evaluate(lambda thetas: np.array([objective(theta)[0] for theta in thetas]), corners, 60)
    axes.contour(*grid, levels=np.unique(np.quantile(grid[2], np.linspace(0.05, 1, 15) ** 2)))
    return axes


def regression_fit(model: Predictor, X: ArrayLike, y: ArrayLike, axes: "Axes | None" = None) -> "Axes":
    """Plot examples that have one feature, and the model's curve through them."""
    X, axes = as_matrix(X, 1), _labelled(axes, "x", "y")
    along = _span(X[:, 0], 200)
    axes.scatter(X[:, 0], as_labels(y, len(X)), marker="x", color="tab:red")
    axes.plot(along, model.predict(along[:, None]))
    return axes


def decision_boundary(model: Predictor | KMeans, X: ArrayLike, y: ArrayLike, axes: "Axes | None" = None) -> "Axes":
    """Plot examples that have two features by class or cluster, and outline the region predicted for each."""
    X, axes = as_matrix(X, 2), _labelled(axes, "x₁", "x₂")
    y = as_labels(y, len(X))
    for label in np.unique(y):
        axes.scatter(X[y == label, 0], X[y == label, 1], s=16, label=str(label))
    x1, x2, predicted = _evaluate(model.predict, X, 300)
    for label in np.unique(predicted)[1:]:
        axes.contour(x1, x2, predicted == label, levels=[0.5], colors="black", linewidths=1)
    axes.legend()
    return axes


def density_contours(detector: "GaussianDetector", X: ArrayLike, axes: "Axes | None" = None) -> "Axes":
    """Plot examples that have two features and the contours of log p(x), and circle any anomalies."""
    X, axes = as_matrix(X, 2), _labelled(axes, "x₁", "x₂")
    axes.scatter(X[:, 0], X[:, 1], marker="x", s=16)
    axes.contour(*_evaluate(detector.log_density, X, 200), linewidths=1)
    if detector.log_epsilon_ is not None:
        x1, x2 = X[detector.predict(X)].T
        axes.scatter(x1, x2, s=120, facecolors="none", edgecolors="tab:red")
    return axes


def error_curves(curve: Curve, xlabel: str = "training examples", axes: "Axes | None" = None) -> "Axes":
    """Plot a learning curve or a validation curve."""
    axes = _labelled(axes, xlabel, "error")
    values = [value if isinstance(value, Real) else str(value) for value in curve.values]
    for label, errors in (("training", curve.train_errors), ("validation", curve.validation_errors)):
        axes.plot(np.array(values), errors, marker=".", label=label)
    axes.legend()
    return axes


def precision_recall(y: ArrayLike, scores: ArrayLike, positive: object = 1, axes: "Axes | None" = None) -> "Axes":
    """Plot the trade between precision and recall as the threshold falls."""
    _, precision, recall, _ = precision_recall_curve(y, scores, positive=positive)
    axes = _labelled(axes, "recall", "precision")
    axes.plot(recall, precision)
    return axes


def elbow(ks: ArrayLike, distortions: ArrayLike, axes: "Axes | None" = None) -> "Axes":
    """Plot the distortion by the number of clusters."""
    axes = _labelled(axes, "clusters K", "distortion J")
    axes.plot(np.asarray(ks), np.asarray(distortions), marker="o")
    return axes


def _labelled(axes: "Axes | None", xlabel: str, ylabel: str) -> "Axes":
    if axes is None:
        from matplotlib.figure import Figure

        axes = Figure(layout="constrained").add_subplot()
    axes.set(xlabel=xlabel, ylabel=ylabel)
    return axes


def _span(values: np.ndarray, count: int) -> np.ndarray:
    margin = 0.05 * np.ptp(values) or 1.0
    return np.linspace(values.min() - margin, values.max() + margin, count)


def _evaluate(function: Callable[[np.ndarray], np.ndarray], points: ArrayLike, count: int) -> tuple[np.ndarray, ...]:
    """Return a `count` x `count` grid over the box around 2-D points, and the function's values on it."""
    x1, x2 = np.meshgrid(*(_span(column, count) for column in as_matrix(points, 2).T))
    return x1, x2, function(np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)
