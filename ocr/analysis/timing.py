"""How much processor time each stage of a pipeline takes."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ocr.pipeline import Pipeline
from ocr.pyramid import Pyramid
from ocr.regions import Region
from ocr.segmentation import Segmentation
from ocr.strips import Strip


class Stopwatch:
    """Stands in for all three stages of a pipeline, and adds the time of each call to `seconds`."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._real = pipeline
        self.alphabet = pipeline.classifier.alphabet
        self.pipeline = replace(pipeline, detector=self, segmenter=self, classifier=self)
        self.seconds: dict[str, float] = defaultdict(float)

    def timed[Result](self, name: str, function: Callable[..., Result], *arguments: Any) -> Result:
        start = time.thread_time()
        result = function(*arguments)
        self.seconds[name] += time.thread_time() - start
        return result

    def detect(self, image: Pyramid) -> list[Region]:
        return self.timed("detection", self._real.detector.detect, image)

    def segment(self, strips: Sequence[Strip]) -> list[Segmentation]:
        return self.timed("segmentation", self._real.segmenter.segment, strips)

    def classify(self, strips: Sequence[Strip], spans: Sequence[np.ndarray]) -> list[np.ndarray]:
        return self.timed("classification", self._real.classifier.classify, strips, spans)
