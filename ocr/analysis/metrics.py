"""Scores in percent, each a function of summed `Counts`."""

from collections.abc import Callable

import numpy as np

from ocr.analysis.bootstrap import Metric, percent
from ocr.analysis.scoring import Counts


def _metric(ratio: Callable[[Counts], tuple[float, float]]) -> Metric:
    def metric(totals: np.ndarray) -> float:
        return percent(*ratio(Counts(*totals.tolist())))

    return metric


METRICS: dict[str, Metric] = {
    "accuracy": _metric(lambda c: (c.right, c.true)),
    "exact": _metric(lambda c: (c.verbatim, c.true)),
    "cer": _metric(lambda c: (c.edits, c.chars)),
    "precision": _metric(lambda c: (c.right, c.found)),
    "recall": _metric(lambda c: (c.right, c.true)),
    "read_f1": _metric(lambda c: (2 * c.right, c.found + c.true)),
    "box_precision": _metric(lambda c: (c.boxes_right, c.boxes_found)),
    "box_recall": _metric(lambda c: (c.boxes_right, c.true)),
    "box_f1": _metric(lambda c: (2 * c.boxes_right, c.boxes_found + c.true)),
}

TITLES = {
    "accuracy": "word accuracy",
    "exact": "with case and punctuation",
    "cer": "character error rate",
    "precision": "reading precision",
    "recall": "reading recall",
    "read_f1": "reading F1",
    "box_precision": "box precision",
    "box_recall": "box recall",
    "box_f1": "box F1",
}


def headline(kind: str) -> str:
    """The one number that sums up a kind of dataset."""
    return "accuracy" if kind == "crops" else "read_f1"
