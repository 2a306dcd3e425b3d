"""The probability that a word is read rightly, by logistic regression on how the decoding went."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ocr.decoding import Choice


def _sigmoid(z: float) -> float:
    return 0.5 + 0.5 * math.tanh(z / 2)


def char_confidence(choice: Choice) -> float:
    return min(math.exp(min(choice.log_p, 0)), _sigmoid(choice.lead))


def word_features(word: Sequence[Choice]) -> list[float]:
    log_p = [max(choice.log_p, -8) for choice in word]
    return [
        math.log(1e-3 - min(sum(log_p) / len(word), 0)),
        min(log_p),
        min(min(choice.lead for choice in word), 8),
        min(max(sum(choice.gain for choice in word) / len(word), -2), 2),
        1 / len(word),
        sum(choice.char.isalpha() for choice in word) / len(word),
    ]


@dataclass(frozen=True)
class Calibration:
    theta: Sequence[float] = (-1.0, -0.7, 0.2, 0.2, 1.0, -0.5, 0.0)  # the bias, then a weight for each feature

    def confidence(self, word: Sequence[Choice]) -> float:
        return _sigmoid(sum(weight * x for weight, x in zip(self.theta, (1, *word_features(word)), strict=True)))
