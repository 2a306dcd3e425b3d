import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics as theirs

from core_ml import metrics


def test_agrees_with_scikit_learn(rng):
    y, predicted = rng.choice(["a", "b", "c"], 60), rng.choice(["a", "b", "d"], 60)
    labels, counts = metrics.confusion_matrix(y, predicted)
    assert labels.tolist() == ["a", "b", "c", "d"]
    assert_array_equal(counts, theirs.confusion_matrix(y, predicted))
    expected = theirs.precision_recall_fscore_support(y == "b", predicted == "b", average="binary")[:3]
    assert_allclose(metrics.precision_recall_f1(y, predicted, positive="b"), expected)
    assert_allclose(metrics.misclassification_error(y, predicted), 1 - theirs.accuracy_score(y, predicted))


def test_the_curve_and_best_threshold_with_tied_scores(rng):
    y = rng.random(200) < 0.2
    scores = np.round(y + rng.normal(size=200), 1)
    thresholds, precision, recall, _ = metrics.precision_recall_curve(y, scores)
    for found, expected in zip((precision, recall, thresholds), theirs.precision_recall_curve(y, scores), strict=True):
        assert_allclose(found[::-1], expected[: len(found)])
    f1s = [metrics.precision_recall_f1(y, scores >= threshold).f1 for threshold in thresholds]
    assert metrics.best_threshold(y, scores) == (thresholds[np.argmax(f1s)], max(f1s))


def test_never_predicting_the_rare_class_scores_zero():
    assert metrics.precision_recall_f1([0, 0, 0, 1], [0, 0, 0, 0]) == (0, 0, 0)


def test_squared_error_does_not_broadcast_a_column():
    assert metrics.squared_error([[1], [2]], [1, 4]) == 1


@pytest.mark.parametrize(
    ("function", "y", "answers", "message"),
    [
        (metrics.confusion_matrix, [0, 1], [0], "one row for each"),
        (metrics.misclassification_error, [0, 1], ["0", "1"], "string labels"),
        (metrics.precision_recall_f1, ["a"], ["a"], "positive"),
        (metrics.best_threshold, [0, 0], [0.1, 0.2], "no example"),
        (metrics.squared_error, [[0, 1]], [0], "shape"),
    ],
)
def test_bad_input(function, y, answers, message):
    with pytest.raises(ValueError, match=message):
        function(y, answers)
