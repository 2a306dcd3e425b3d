"""Stage 3: which character lies between two cuts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core_ml.nn.losses import log_softmax
from ocr.networks import Reader, span_probes
from ocr.strips import Strip
from ocr.trunk import strip_features


class Classifier(Protocol):
    @property
    def alphabet(self) -> str:
        """The characters that it names. The space also stands for a margin."""

    def classify(self, strips: Sequence[Strip], spans: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For each strip's (n, 2) spans, the (n, len(alphabet)) log-probabilities of the characters.

        A row's probabilities sum to less than 1 as far as the span is not one whole character.
        """


@dataclass(frozen=True)
class NeuralClassifier:
    reader: Reader
    alphabet: str

    def classify(self, strips: Sequence[Strip], spans: Sequence[np.ndarray]) -> list[np.ndarray]:
        if not strips:
            return []
        features = strip_features(self.reader, strips)
        probes = [span_probes(own, strip.width) for strip, own in zip(strips, spans, strict=True)]
        start = 0
        for own, columns in zip(probes, features, strict=True):
            own[:, :3] += start
            start += len(columns)
        logits = self.reader.class_logits(np.concatenate(features), np.concatenate(probes))
        return np.split(log_softmax(logits)[:, :-1], np.cumsum([len(own) for own in spans])[:-1])
