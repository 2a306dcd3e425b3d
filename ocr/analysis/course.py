"""The course's classifiers on HOG features: their training data, and their use as the pipeline's third stage."""

import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from skimage.feature import hog

from core_ml import base, features
from core_ml.kernels import GaussianKernel
from core_ml.logistic import LogisticRegression
from core_ml.network import NeuralNetwork
from core_ml.optimize import Minimizer
from core_ml.pca import PCA
from core_ml.svm import SVM
from ocr.analysis.ceiling import truth_of
from ocr.datasets import Example
from ocr.datasets.writing import lines_of
from ocr.materials.folder import load_materials
from ocr.pipeline import Pipeline
from ocr.pyramid import Pyramid
from ocr.strips import Strip
from synth import generate
from synth.sample import Sample

ALPHABET = " " + string.digits + string.ascii_letters
WINDOW = 32  # pixels a side
FEATURES = 324  # 3 x 3 blocks of 2 x 2 cells of 9 orientations

MODELS: dict[str, Callable[[float], base.Classifier]] = {
    "logistic regression": lambda lam: LogisticRegression(lam, Minimizer(max_iter=100)),
    "SVM": lambda lam: SVM(C=1 / lam, kernel=GaussianKernel(1.8), tol=1e-2),
    "sigmoid network": lambda lam: NeuralNetwork((64,), lam),
}


def model(name: str, lam: float) -> features.Pipeline:
    """One of `MODELS`, unfitted, behind a PCA that keeps 90% of the variance."""
    return features.Pipeline([PCA(retain=0.9)], MODELS[name](lam))


def span_features(strip: Strip, spans: np.ndarray) -> np.ndarray:
    """(len(spans), FEATURES): the HOG of each span's ink, stretched to a square."""
    rows = np.empty((len(spans), FEATURES))
    for row, (left, right) in zip(rows, spans.tolist(), strict=True):
        start = min(max(round(left) - 1, 0), strip.width - 2)
        window = strip.pixels[:, start : max(round(right) + 1, start + 2)]
        # A lone letter fills its strip and one in a word does not, so both are trimmed to their ink.
        edges = np.abs(np.diff(window, axis=1)).max(axis=1)
        inked = np.flatnonzero(edges >= 0.3 * edges.max())
        square = cv2.resize(window[max(inked[0] - 2, 0) : inked[-1] + 3], (WINDOW, WINDOW))
        row[:] = hog(square, orientations=9, pixels_per_cell=(8, 8), cells_per_block=(2, 2))
    return rows


@dataclass(frozen=True)
class CourseClassifier:
    """A fitted `model` with the interface of the pipeline's classifier."""

    model: features.Pipeline

    @property
    def _last(self) -> base.Classifier:
        assert isinstance(self.model.model_, base.Classifier)
        return self.model.model_

    @property
    def alphabet(self) -> str:
        return "".join(self._last.classes_)

    def classify(self, strips: Sequence[Strip], spans: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [self._log_p(span_features(strip, own)) for strip, own in zip(strips, spans, strict=True)]

    def _log_p(self, rows: np.ndarray) -> np.ndarray:
        """One-vs-all scores may all be low, which says that a span is no character; they are only ever scaled down."""
        if not len(rows):
            return np.empty((0, len(self.alphabet)))
        scores = self._last.decision_function(self.model.transform(rows))
        sharpness = 4 if isinstance(self._last, SVM) else 1  # its margins are at ±1, far short of log-odds
        log_p = -np.logaddexp(0, -sharpness * scores)
        return log_p - np.logaddexp.reduce(log_p, axis=1, keepdims=True).clip(0)


class Characters(NamedTuple):
    """Labelled spans, as the course's classifiers see them and as the pipeline's own classifier names them."""

    X: np.ndarray
    y: np.ndarray
    named: np.ndarray

    @classmethod
    def joined(cls, parts: Iterable["Characters"]) -> "Characters":
        none = cls(np.empty((0, FEATURES)), np.empty(0, "U1"), np.empty(0, "U1"))
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))

    def rows(self, which: np.ndarray | slice) -> "Characters":
        return Characters(self.X[which], self.y[which], self.named[which])


def characters_in(
    pipeline: Pipeline, example: Example, pixels: np.ndarray, cropped: bool, margin: bool = False
) -> Characters:
    """The image's letters and digits that have boxes; with `margin`, also what lies before each line, as a space."""
    image, truth, parts = Pyramid(pixels), truth_of(example, pixels, cropped), []
    alphabet = np.array(list(pipeline.classifier.alphabet))
    shared = np.isin(alphabet, list(ALPHABET))  # both kinds of classifier choose among the same classes
    for line in (line for line in truth.lines if line.boxes is not None):
        strip = pipeline.strips.cut(image, line.band if cropped else pipeline.strips.padded(line.band))
        if (cuts := truth.cuts(strip)) is None or len(cuts) < 2:
            continue
        labels = np.array([" ", *line.text])
        wanted = np.isin(labels, list(ALPHABET.strip()))
        wanted[0] = margin and cuts[0] > 4
        if len(spans := np.column_stack([np.append(0, cuts[:-1]), cuts])[wanted]):
            named = alphabet[shared][pipeline.classifier.classify([strip], [spans])[0][:, shared].argmax(axis=1)]
            parts.append(Characters(span_features(strip, spans), labels[wanted], named))
    return Characters.joined(parts)


def example_of(sample: Sample) -> Example:
    return Example(Path("generated"), lines_of(sample))


def generated_characters(pipeline: Pipeline, count: int, seed: int = 0) -> Characters:
    """`count` letters and digits from `synth chars`, and the margins of a few as spaces."""
    samples = generate.chars(replace(load_materials(), alphabet=ALPHABET), count, seed)
    return Characters.joined(
        characters_in(pipeline, example_of(sample), sample.image, cropped=True, margin=i % 10 == 0)
        for i, sample in enumerate(samples)
    )
