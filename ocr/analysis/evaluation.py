"""The scores of a pipeline, or of any engine's predictions, on a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ocr.analysis.bootstrap import Interval, interval, resampled_totals, rounded
from ocr.analysis.metrics import METRICS, TITLES
from ocr.analysis.running import Failure, Runner
from ocr.analysis.scoring import Counts, Protocol, Scorer
from ocr.datasets import Dataset, Example
from ocr.errors import InputError
from ocr.page import Line
from ocr.pipeline import Pipeline


@dataclass(frozen=True)
class Evaluation:
    scorer: Scorer
    images: int
    words: int
    missing: int  # images with no reading, whose words count as wrong
    scores: dict[str, float]
    intervals: dict[str, Interval]
    failures: Sequence[str] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "protocol": self.scorer.protocol,
            **sizes(self.scorer, self.images, self.words),
            "missing": self.missing,
            **{name: round(score, 1) for name, score in self.scores.items()},
            "intervals": {name: rounded(span) for name, span in self.intervals.items()},
        }

    def __str__(self) -> str:
        rows = [heading(self.scorer, self.images, self.words), "", f"{'':26}{'%':>6}   95% interval"]
        for name, score in self.scores.items():
            low, high = self.intervals[name]
            rows.append(f"{TITLES[name]:26}{score:6.1f}   {low:.1f} to {high:.1f}")
        if self.missing:
            rows += ["", f"Images with no reading, whose words count as wrong: {self.missing:,}."]
        return "\n".join(rows)


def sizes(scorer: Scorer, images: int, words: int) -> dict[str, int]:
    return {"words": words} if scorer.kind == "crops" else {"photos": images, "words": words}


def heading(scorer: Scorer, images: int, words: int) -> str:
    counted = [(words, "crop")] if scorer.kind == "crops" else [(images, "photo"), (words, "word")]
    return ", ".join([*(f"{n:,} {noun}{'s' * (n != 1)}" for n, noun in counted), f"{scorer.protocol} protocol"])


def scorer_for(dataset: Dataset, protocol: Protocol) -> Scorer:
    """Refuses a dataset in which nothing would count."""
    scorer = Scorer(dataset.kind, protocol)
    if not any(scorer.key(example.text) for example in dataset.examples):
        labelled = any(example.lines for example in dataset.examples)
        cause = "the benchmark protocol keeps only a-z and 0-9, and no label has any; use the exact protocol"
        raise InputError(f"{dataset.folder}: {cause if labelled else 'the set is empty: it labels no legible text'}")
    return scorer


def evaluate(dataset: Dataset, runner: Runner | None = None, protocol: Protocol = "exact") -> Evaluation:
    """Read the dataset's images, by default with the bundled model, and score the readings."""
    scorer = scorer_for(dataset, protocol)
    results = list((runner or Runner()).each(partial(_read, scorer), dataset))
    counts = [None if isinstance(result, Failure) else result for result in results]
    return _summary(dataset, scorer, counts, [result.message for result in results if isinstance(result, Failure)])


def score(dataset: Dataset, readings: Sequence[Sequence[Line] | None], protocol: Protocol = "exact") -> Evaluation:
    """Score the lines that were read in each example, or None where there is no reading."""
    scorer, pairs = scorer_for(dataset, protocol), zip(dataset.examples, readings, strict=True)
    counts = [None if lines is None else scorer.compare(example, lines).counts for example, lines in pairs]
    return _summary(dataset, scorer, counts)


def _read(scorer: Scorer, pipeline: Pipeline, example: Example, pixels: np.ndarray) -> Counts:
    return scorer.compare(example, pipeline.read_pixels(pixels, scorer.kind == "crops").lines).counts


def _summary(dataset: Dataset, scorer: Scorer, given: list[Counts | None], failures: Sequence[str] = ()) -> Evaluation:
    pairs = [
        pair for pair in zip(dataset.examples, given, strict=True) if scorer.kind != "crops" or scorer.key(pair[0].text)
    ]
    counts = np.array([own or scorer.compare(example, ()).counts for example, own in pairs], float)
    totals, draws, names = counts.sum(axis=0), resampled_totals(counts), _metric_names(dataset, scorer)
    return Evaluation(
        scorer,
        len(pairs),
        int(Counts(*totals).true),
        sum(own is None for _, own in pairs),
        {name: METRICS[name](totals) for name in names},
        {name: interval(np.array([METRICS[name](draw) for draw in draws])) for name in names},
        failures,
    )


def _metric_names(dataset: Dataset, scorer: Scorer) -> list[str]:
    if dataset.kind == "crops":
        return ["accuracy", "cer"] if scorer.protocol == "exact" else ["accuracy", "exact", "cer"]
    boxed = all(line.words for example in dataset.examples for line in example.lines)
    boxes = ["box_precision", "box_recall", "box_f1"] if boxed and not scorer.by_line else []
    return ["accuracy", "cer", "precision", "recall", "read_f1", *boxes]
