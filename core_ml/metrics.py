"""Measures of a model's answers, including those for skewed classes. The truth is always the first argument."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_floats, as_labels, as_targets


class PrecisionRecall(NamedTuple):
    """Each is zero where its definition would divide by zero."""

    precision: float
    recall: float
    f1: float


class Threshold(NamedTuple):
    """A threshold and the F1 that it reaches."""

    value: float
    f1: float


def squared_error(y: ArrayLike, predicted: ArrayLike) -> float:
    """Return Σ(predicted - y)² / 2m."""
    predicted = as_floats(predicted, "predicted")
    y = as_targets(y, len(predicted))
    if y.size != predicted.size:
        raise ValueError(f"y has shape {y.shape}, but the predictions have shape {predicted.shape}")
    residual = predicted - y.reshape(predicted.shape)
    return float(np.vdot(residual, residual)) / (2 * len(y))


def misclassification_error(y: ArrayLike, predicted: ArrayLike) -> float:
    """Return the fraction of wrong labels."""
    y, predicted = _paired_labels(y, predicted)
    return float(np.mean(y != predicted))


def confusion_matrix(y: ArrayLike, predicted: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted labels and the counts, with a row for each true label and a column for each predicted one."""
    labels, codes = np.unique(np.concatenate(_paired_labels(y, predicted)), return_inverse=True)
    rows, columns = codes.reshape(2, -1)
    k = len(labels)
    return labels, np.bincount(rows * k + columns, minlength=k * k).reshape(k, k)


def precision_recall_f1(y: ArrayLike, predicted: ArrayLike, positive: object = 1) -> PrecisionRecall:
    """Score the predictions of the class `positive`."""
    y, predicted = _paired_labels(y, predicted)
    _check_comparable(y, np.asarray(positive))
    actual, flagged = y == positive, predicted == positive
    return PrecisionRecall(*map(float, _rates(np.sum(actual & flagged), np.sum(flagged), np.sum(actual))))


def precision_recall_curve(
    y: ArrayLike, scores: ArrayLike, thresholds: ArrayLike | None = None, positive: object = 1
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return thresholds, and the precision, recall and F1 of predicting `positive` where score >= threshold.

    By default every distinct score is a threshold, highest first.
    """
    actual = as_labels(y) == positive
    scores = as_labels(as_floats(scores, "scores"), len(actual), "scores")
    if not actual.any():
        raise ValueError(f"y has no example of the positive class {positive!r}")
    thresholds = np.unique(scores)[::-1] if thresholds is None else np.atleast_1d(thresholds)
    flagged, hits = (len(group) - np.searchsorted(np.sort(group), thresholds) for group in (scores, scores[actual]))
    return thresholds, *_rates(hits, flagged, actual.sum())


def best_threshold(
    y: ArrayLike, scores: ArrayLike, thresholds: ArrayLike | None = None, positive: object = 1
) -> Threshold:
    """Return the first threshold of `precision_recall_curve` that reaches the highest F1."""
    thresholds, _, _, f1 = precision_recall_curve(y, scores, thresholds, positive)
    return Threshold(float(thresholds[f1.argmax()]), float(f1.max()))


def _rates(hits: np.ndarray, flagged: np.ndarray, actual: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return hits / np.maximum(flagged, 1), hits / np.maximum(actual, 1), 2 * hits / np.maximum(flagged + actual, 1)


def _paired_labels(y: ArrayLike, predicted: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    predicted = as_labels(predicted, name="predicted")
    y = as_labels(y, len(predicted))
    _check_comparable(y, predicted)
    return y, predicted


def _check_comparable(first: np.ndarray, second: np.ndarray) -> None:
    kinds = {first.dtype.kind, second.dtype.kind}
    if kinds & set("US") and kinds & set("biuf"):
        raise ValueError("cannot compare string labels with numeric ones; check y, the predictions and `positive`")
