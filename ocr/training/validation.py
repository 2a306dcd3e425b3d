"""How well a reader reads held-out lines, and the calibration of its confidence on them."""

from collections.abc import Sequence
from random import Random

import numpy as np

from core_ml.logistic import LogisticRegression
from ocr import geometry
from ocr.confidence import Calibration, word_features
from ocr.model import ReaderModel
from ocr.pipeline import Pipeline
from ocr.pyramid import Pyramid
from ocr.reading import Reading
from ocr.regions import Region
from ocr.training.reader_data import generated_line
from ocr.training.real import RealLine
from synth.text import Writer


class _NoDetector:
    def detect(self, image: Pyramid) -> list[Region]:
        return []


def generated_lines(writer: Writer, count: int, rare: str = "") -> list[RealLine]:
    """Lines that are the same every time, and that no training step draws."""
    samples = (generated_line(writer, Random(f"validation/{i}"), rare) for i in range(count))
    return [RealLine(s.image, geometry.box_band(*s.image.shape[1::-1]), s.text, cropped=True) for s in samples if s]


def read_lines(model: ReaderModel, lines: Sequence[RealLine]) -> list[Reading]:
    pipeline = Pipeline.of(_NoDetector(), model)
    return [pipeline.recognise(Pyramid(line.image), [Region(line.band)], line.cropped)[0] for line in lines]


def exact_match(readings: Sequence[Reading], lines: Sequence[RealLine]) -> float:
    """The percentage of lines that are read as they are labelled."""
    pairs = zip(readings, lines, strict=True)
    return 100 * float(np.mean([(r.text.upper() if line.caseless else r.text) == line.text for r, line in pairs]))


def calibrate(readings: Sequence[Reading], lines: Sequence[RealLine]) -> Calibration:
    """Fit confidence to whether a word's letters and digits are right: labels are loose about the rest."""
    features, right = [], []
    for reading, line in zip(readings, lines, strict=True):
        true = {_letters_and_digits(word) for word in line.text.split()}
        for word, _ in reading.words:
            features.append(word_features(word))
            right.append(_letters_and_digits("".join(choice.char for choice in word)) in true)
    if min(sum(right), len(right) - sum(right)) < 20:
        return Calibration()
    return Calibration(LogisticRegression(lam=1).fit(features, right).theta_.round(4).tolist())


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
