"""The course's advice on applying learning, applied: bias or variance, curves, and precision against recall."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from core_ml.selection import REMEDIES, Curve, Verdict, bias_or_variance, learning_curve, validation_curve
from ocr import layout
from ocr.analysis import course, oracles
from ocr.analysis.ceiling import aligned, truth_of
from ocr.analysis.course import Characters
from ocr.analysis.evaluation import heading, scorer_for
from ocr.analysis.metrics import METRICS
from ocr.analysis.running import Runner
from ocr.analysis.scoring import Counts, Protocol, Scorer
from ocr.datasets import Dataset, Example
from ocr.materials.folder import load_materials
from ocr.page import Page
from ocr.parallel import workers
from ocr.pipeline import Pipeline
from ocr.pyramid import Pyramid
from ocr.selection import select
from synth import generate

LAMBDAS = (0.003, 0.03, 0.3, 3, 30)
THRESHOLDS = tuple(step / 20 for step in range(20))

_LONGER = "train the reader for longer: photo-ocr train reader --minutes N"
_MORE_DATA = "label more images like these, and train on them: photo-ocr train reader --data DATASET"
_CLOSER = "generate text that looks like yours: photo-ocr synth words --fonts PATH --text FILE --backgrounds DIR"
TO_TRY: dict[Verdict, tuple[str, ...]] = {
    "high bias": (_LONGER, "narrow the task with --allow, --pattern or --words"),
    "high variance": (_MORE_DATA, _CLOSER),
    "high bias and high variance": (_LONGER, _MORE_DATA, _CLOSER),
    "good fit": (),
}


class Fit(NamedTuple):
    """Errors in percent, and what they say."""

    train_error: float
    validation_error: float
    target_error: float
    verdict: Verdict
    to_try: tuple[str, ...]

    @classmethod
    def of(cls, train: float, validation: float, target: float, remedies: dict[Verdict, tuple[str, ...]]) -> "Fit":
        verdict = bias_or_variance(train, validation, target)
        return cls(round(train, 1), round(validation, 1), round(target, 1), verdict, remedies[verdict])


class Tradeoff(NamedTuple):
    """The scores of the words that are kept at one confidence threshold."""

    threshold: float
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Study:
    """One of the course's classifiers: its λ is chosen by `validation`, and `learning` uses that λ."""

    name: str
    validation: Curve
    learning: Curve
    fit: Fit
    dataset_error: float | None  # on the dataset's characters, if it has boxes for any

    def to_dict(self) -> dict[str, Any]:
        curves = {"validation_curve": _points(self.validation), "learning_curve": _points(self.learning)}
        about = {"name": self.name, "lambda": self.validation.best_value, "dataset_error": self.dataset_error}
        return about | self.fit._asdict() | curves


@dataclass(frozen=True)
class Diagnosis:
    heading: str
    reader: Fit  # of words: generated ones stand for its training set, and the dataset's are its validation set
    tradeoffs: list[Tradeoff]
    studies: list[Study]
    characters: dict[str, int]  # how many there are for training, for validation and in the dataset
    validation_error: float  # of the pipeline's own classifier, on the same characters as the studies
    dataset_error: float | None
    failures: list[str]

    @property
    def best(self) -> Tradeoff:
        return max(self.tradeoffs, key=lambda point: point.f1)

    def verdict(self) -> str:
        fit = self.reader
        return (
            f"The reader has {fit.verdict.replace('good', 'a good')}: it misreads {fit.train_error:.1f}% of generated "
            f"words and {fit.validation_error:.1f}% of the dataset's, against a target of {fit.target_error:g}%."
        )

    def threshold_table(self) -> list[list[str]]:
        shown = sorted({*(point for point in self.tradeoffs[::2] if point.recall), self.best})
        cells = ([f"{threshold:.2f}", *(f"{score:.1f}" for score in scores)] for threshold, *scores in shown)
        return [["--min-confidence", "precision", "recall", "F1"], *cells]

    def threshold_advice(self) -> str:
        return f"F1 is highest, at {self.best.f1:.1f}, with --min-confidence {self.best.threshold:g}."

    def classifier_table(self) -> list[list[str]]:
        def cells(*errors: float | None) -> list[str]:
            return ["" if error is None else f"{error:.1f}" for error in errors]

        rows = [["error, %", "lambda", "training", "validation", "dataset", "verdict"]]
        for study in self.studies:
            errors = cells(study.fit.train_error, study.fit.validation_error, study.dataset_error)
            rows.append([study.name, f"{study.validation.best_value:g}", *errors, study.fit.verdict])
        return [*rows, ["the model's classifier", "", *cells(None, self.validation_error, self.dataset_error), ""]]

    def classifier_note(self) -> str:
        train, validation, own = self.characters.values()
        rest = f"and {own:,} from the dataset" if own else "and none from the dataset, which has no boxes for any"
        return f"Characters: {train:,} generated for training, {validation:,} for validation, {rest}."

    def remedies(self) -> list[str]:
        return [f"{study.name}: {', '.join(study.fit.to_try)}" for study in self.studies if study.fit.to_try]

    def to_dict(self) -> dict[str, Any]:
        return {
            "reader": self.reader._asdict(),
            "thresholds": [point._asdict() for point in self.tradeoffs],
            "best_threshold": self.best.threshold,
            "characters": self.characters,
            "classifiers": [study.to_dict() for study in self.studies],
            "model_classifier": {"validation_error": self.validation_error, "dataset_error": self.dataset_error},
        }

    def __str__(self) -> str:
        parts = [
            self.heading,
            "\n- ".join([self.verdict(), *self.reader.to_try]),
            f"{aligned(self.threshold_table())}\n{self.threshold_advice()}",
            "\n- ".join([f"{aligned(self.classifier_table())}\n{self.classifier_note()}", *self.remedies()]),
        ]
        return "\n\n".join(parts).replace("λ", "lambda")  # a Windows pipe has no such letter


class _Measured(NamedTuple):
    by_threshold: list[Counts]
    with_true_regions: Counts
    characters: Characters


def diagnose(
    dataset: Dataset,
    runner: Runner | None = None,
    protocol: Protocol = "exact",
    count: int = 4000,
    target: float = 5,
    seed: int = 0,
) -> Diagnosis:
    """`count` characters are generated, a fifth of them for validation. `target` is the error wanted, in %."""
    runner, scorer = runner or Runner(), scorer_for(dataset, protocol)
    results, failures = runner.readable(partial(_measure, scorer), dataset)
    measured, pipeline = [result for _, result in results], runner.setup()
    totals = np.sum([result.by_threshold for result in measured], axis=0, dtype=float)
    tradeoffs = [
        Tradeoff(threshold, *(round(METRICS[name](row), 1) for name in ("precision", "recall", "read_f1")))
        for threshold, row in zip(THRESHOLDS, totals, strict=True)
    ]
    seen = _generated_counts(pipeline, Scorer("crops", protocol), count // 8, seed)
    errors = (100 - METRICS["accuracy"](np.sum(c, axis=0)) for c in (seen, [m.with_true_regions for m in measured]))
    reader = Fit.of(next(errors), next(errors), target, TO_TRY)

    own = Characters.joined(result.characters for result in measured)
    generated = course.generated_characters(pipeline, count, seed)
    held_out = np.arange(len(generated.y)) >= 0.8 * len(generated.y)
    train, validation = generated.rows(~held_out), generated.rows(held_out & (generated.y != " "))
    with workers(runner.jobs, runner.scheduler) as run:
        studied = run(partial(_study, train, validation, own, target), course.MODELS)
        studies = list(runner.progress(studied, len(course.MODELS)))
    sizes = {"training": len(train.y), "validation": len(validation.y), "dataset": len(own.y)}
    title = heading(scorer, len(measured), int(Counts(*totals[0]).true))
    own_errors = _error(validation.y, validation.named) or 0, _error(own.y, own.named)
    return Diagnosis(title, reader, tradeoffs, studies, sizes, *own_errors, failures)


def _measure(scorer: Scorer, pipeline: Pipeline, example: Example, pixels: np.ndarray) -> _Measured:
    cropped = scorer.kind == "crops"
    image = Pyramid(pixels)
    readings = pipeline.readings(image, cropped)
    # As `read --min-confidence` does it: the model's own filter, lowered if need be, and then each word's confidence.
    filters = [0 if cropped else min(least, pipeline.min_confidence) for least in THRESHOLDS]
    pages = {own: Page(image.width, image.height, layout.arrange(select(readings, own))) for own in set(filters)}
    kept = (pages[own].above(least) for own, least in zip(filters, THRESHOLDS, strict=True))
    counts = [scorer.compare(example, page.lines).counts for page in kept]
    located = counts[0]
    if not cropped:
        reader = replace(oracles.true_detection(pipeline, truth_of(example, pixels, cropped)), min_confidence=0)
        located = scorer.compare(example, reader.read_pixels(pixels).lines).counts
    return _Measured(counts, located, course.characters_in(pipeline, example, pixels, cropped))


def _generated_counts(pipeline: Pipeline, scorer: Scorer, count: int, seed: int) -> list[Counts]:
    return [
        scorer.compare(course.example_of(sample), pipeline.read_pixels(sample.image, cropped=True).lines).counts
        for sample in generate.words(load_materials(), count, seed)
    ]


def _study(train: Characters, validation: Characters, own: Characters, target: float, name: str) -> Study:
    data = (train.X, train.y), (validation.X, validation.y)
    by_lambda = validation_curve(partial(course.model, name), LAMBDAS, *data)
    sizes = [len(train.y) // share for share in (8, 4, 2, 1)]
    by_size = learning_curve(course.model(name, by_lambda.best_value), *data, sizes, stratify=True)
    best = by_lambda.validation_errors.argmin()
    train_error, error = (100 * float(e[best]) for e in (by_lambda.train_errors, by_lambda.validation_errors))
    fit = Fit.of(train_error, error, target, REMEDIES)
    return Study(
        name, by_lambda, by_size, fit, _error(own.y, by_lambda.best_model.predict(own.X) if len(own.y) else own.y)
    )


def _error(truth: np.ndarray, named: np.ndarray) -> float | None:
    return round(100 * float(np.mean(truth != named)), 1) if len(truth) else None


def _points(curve: Curve) -> dict[str, list[float]]:
    errors = {"train_errors": curve.train_errors, "validation_errors": curve.validation_errors}
    return {"values": curve.values} | {name: (100 * values).round(1).tolist() for name, values in errors.items()}
