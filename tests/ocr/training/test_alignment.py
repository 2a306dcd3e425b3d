import numpy as np
import pytest

from ocr import geometry
from ocr.strips import Strip
from ocr.training.alignment import Aligner, as_read
from synth.alphabet import ALPHABET

PITCH = 12


class Printed:
    """A segmenter and a classifier that see a text with one character every `PITCH` pixels."""

    alphabet = ALPHABET

    def __init__(self, text):
        self.text = f" {text} "

    def scores(self, strips):
        x = np.arange(1, PITCH * len(self.text), 2)
        return [3 - 2 * np.abs(x[:, None] - PITCH * np.arange(1, len(self.text))).min(axis=1)]

    def classify(self, strips, spans):
        log_p = np.full((len(spans[0]), len(ALPHABET)), -12.0)
        for row, (left, right) in zip(log_p, spans[0], strict=True):
            if abs(right - left - PITCH) < 2:
                row[ALPHABET.index(self.text[round(left / PITCH)])] = 0
        return [log_p]


def align(printed, label, caseless=False, **options):
    stages = Printed(printed)
    strip = Strip(np.zeros((32, 4)), geometry.box_band(4, 32))
    return Aligner(stages, stages, **options).align([strip], [label], [caseless])[0]


def test_cuts_come_from_the_label_alone():
    found = align("No 7", "No 7")
    assert found.text == "No 7"
    np.testing.assert_allclose(found.cuts, np.arange(1, 6) / 6, atol=0.01)


@pytest.mark.parametrize(
    ("printed", "label", "caseless"),
    [("Total due", "TOTAL DUE", True), ("Joe's!", "Joes", False), ("café", "cafe", False), ("No:7", "No : 7", False)],
)
def test_the_habits_of_labels_are_put_right(printed, label, caseless):
    assert align(printed, label, caseless).text == printed


def test_trusted_labels_stand():
    assert align("Total", "total", trusted=True).text == "total"


@pytest.mark.parametrize("label", ["quite wrong", "mild", "写真"])
def test_a_wrong_label_does_not_align(label):
    assert align("OPEN", label) is None


def test_labels_are_spelt_as_the_reader_reads():
    assert as_read(" cafe\u0301’s  –  5 ") == "café's - 5"
