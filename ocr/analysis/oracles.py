"""Ground-truth stages. Each has the interface of the real one, and answers from one image's labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ocr import geometry
from ocr.analysis.harness import Stage
from ocr.analysis.truth import TrueLine
from ocr.classification import Classifier
from ocr.confidence import Calibration
from ocr.decoding import FORBIDDEN, Choice, Decoder
from ocr.pipeline import Pipeline
from ocr.pyramid import Pyramid
from ocr.regions import Region
from ocr.segmentation import Segmentation, Segmenter, cuts_between
from ocr.strips import Strip

_LEAST_AGREEMENT = 0.3  # the cosine between a strip and its text, below which the strip does not show it lengthwise


@dataclass(frozen=True)
class Truth:
    """One image's labelled lines. Later stages are handed strips alone, so this finds which line a strip shows."""

    lines: Sequence[TrueLine]

    @cached_property
    def _places(self) -> np.ndarray:
        return np.array([_place(line.band) for line in self.lines])

    def line_of(self, strip: Strip) -> TrueLine:
        return self.lines[int(np.abs(self._places - _place(strip.band)).sum(axis=1).argmin())]

    def cuts(self, strip: Strip) -> np.ndarray | None:
        """None if the line has no character boxes; a single cut if the strip looks across it, or at it upside down."""
        if (boxes := self.line_of(strip).boxes) is None:
            return None
        heading = geometry.direction(np.array([[boxes[0, 0], boxes[-1, 1]], [boxes[0, 3], boxes[-1, 2]]]))
        return (
            cuts_between(strip, boxes) if heading @ geometry.direction(strip.band) > _LEAST_AGREEMENT else np.zeros(1)
        )


def _place(band: np.ndarray) -> np.ndarray:
    """The middle of a band, which margins do not move, and faintly its length, for bands that share a middle."""
    return np.append(geometry.rungs(band, np.array([0.5])).mean(axis=(0, 1)), 0.01 * geometry.band_size(band)[0])


@dataclass(frozen=True)
class TrueDetector:
    truth: Truth

    def detect(self, image: Pyramid) -> list[Region]:
        return [Region(line.band) for line in self.truth.lines]


@dataclass(frozen=True)
class TrueSegmenter:
    """One path, cut midway between the true boxes. A line without boxes goes to the `real` segmenter."""

    truth: Truth
    real: Segmenter

    def segment(self, strips: Sequence[Strip]) -> list[Segmentation]:
        known = [self.truth.cuts(strip) for strip in strips]
        rest = iter(self.real.segment([strip for strip, cuts in zip(strips, known, strict=True) if cuts is None]))
        return [next(rest) if cuts is None else Segmentation.of(cuts) for cuts in known]


@dataclass(frozen=True)
class NoSkipping:
    """The real classifier, kept from calling a true character a space: the decoder would drop that span."""

    truth: Truth
    real: Classifier

    @property
    def alphabet(self) -> str:
        return self.real.alphabet

    def classify(self, strips: Sequence[Strip], spans: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [self._classify(strip, own) for strip, own in zip(strips, spans, strict=True)]

    def _classify(self, strip: Strip, spans: np.ndarray) -> np.ndarray:
        if not len(spans):
            return np.empty((0, len(self.alphabet)))
        (log_p,), line = self.real.classify([strip], [spans]), self.truth.line_of(strip)
        if line.boxes is None:
            return log_p
        barred = np.outer([char != " " for char in line.text], [char == " " for char in self.alphabet])
        return np.where(barred, FORBIDDEN, log_p)


@dataclass(frozen=True)
class TrueClassifier:
    """Names a span after the true character that it overlaps most. A line without boxes goes to the `real` one."""

    truth: Truth
    real: Classifier

    @cached_property
    def alphabet(self) -> str:
        unknown = {char for line in self.truth.lines for char in line.text} - set(self.real.alphabet)
        return self.real.alphabet + "".join(sorted(unknown))

    def classify(self, strips: Sequence[Strip], spans: Sequence[np.ndarray]) -> list[np.ndarray]:
        results = []
        for strip, own in zip(strips, spans, strict=True):
            log_p = np.full((len(own), len(self.alphabet)), FORBIDDEN)
            if (cuts := self.truth.cuts(strip)) is None:
                log_p[:, : len(self.real.alphabet)] = self.real.classify([strip], [own])[0]
            elif len(own) and len(cuts) > 1:
                text = self.truth.line_of(strip).text
                log_p[np.arange(len(own)), [self.alphabet.index(text[i]) for i in _most_overlapped(own, cuts)]] = 0
            results.append(log_p)
        return results


def _most_overlapped(spans: np.ndarray, cuts: np.ndarray) -> list[int]:
    """For each span, a character between two cuts. The nearer middle settles ties, as for a character of no width."""
    left, right = spans[:, :1], spans[:, 1:]
    overlap = np.minimum(right, cuts[1:]) - np.maximum(left, cuts[:-1])
    return (overlap - 1e-6 * np.abs(left + right - cuts[1:] - cuts[:-1])).argmax(axis=1).tolist()


class _Certain(Calibration):
    def confidence(self, word: Sequence[Choice]) -> float:
        return 1.0


def true_detection(pipeline: Pipeline, truth: Truth) -> Pipeline:
    """The fitter is the detector's window too, so it must not move a true box."""
    return replace(pipeline, detector=TrueDetector(truth), fitter=None)


def true_segmentation(pipeline: Pipeline, truth: Truth) -> Pipeline:
    segmenter, classifier = TrueSegmenter(truth, pipeline.segmenter), NoSkipping(truth, pipeline.classifier)
    return replace(pipeline, segmenter=segmenter, classifier=classifier)


def true_classification(pipeline: Pipeline, truth: Truth) -> Pipeline:
    """Neither the prior nor the confidence filter overrules it."""
    classifier = TrueClassifier(truth, pipeline.classifier)
    return replace(pipeline, classifier=classifier, decoder=Decoder(), calibration=_Certain(), min_confidence=0)


def true_reading(pipeline: Pipeline, truth: Truth) -> Pipeline:
    """Segmentation and classification as one, from labels that give the text but not where its characters are."""
    spread = Truth([line.spread() for line in truth.lines])
    return true_classification(true_segmentation(pipeline, spread), spread)


def stages(cropped: bool, boxed: bool) -> list[Stage[Pipeline, Truth]]:
    """The stages that a dataset has truth for."""
    reading: list[Stage[Pipeline, Truth]] = [
        Stage("segmentation", true_segmentation if boxed else None),
        Stage("classification", true_classification if boxed else true_reading),
    ]
    return reading if cropped else [Stage("detection", true_detection), *reading]
