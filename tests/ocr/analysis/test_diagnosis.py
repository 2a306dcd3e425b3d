import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from ocr.analysis import course, diagnosis
from ocr.analysis.course import Characters, CourseClassifier
from ocr.datasets import Example
from ocr.page import Char, Line, Word

STROKES = {"L": [(0, 0), (0, 2), (2, 2)], "V": [(0, 0), (1, 2), (2, 0)], "Z": [(0, 0), (2, 0), (0, 2), (2, 2)]}


def written(text):
    """A crop of stroked letters, and its labels."""
    image, chars = np.zeros((44, 20 + 26 * len(text), 3), np.uint8), []
    for i, char in enumerate(text):
        x = 14 + 26 * i
        cv2.polylines(image, [np.array(STROKES[char]) * (8, 14) + (x, 8)], False, (255, 255, 255), 3)
        chars.append(Char(char, ((x - 2, 6), (x + 18, 6), (x + 18, 38), (x - 2, 38))))
    return Example(Path(), (Line(text, (), words=(Word(text, (), chars=tuple(chars)),)),)), image


@pytest.mark.parametrize("name", course.MODELS)
def test_a_course_classifier_serves_as_the_third_stage(toy, name):
    texts = ["LVZ", "ZZLV", "VLLZV", "ZVLVZL"]
    found = Characters.joined(course.characters_in(toy(), *written(text), cropped=True) for text in texts)
    assert "".join(found.y) == "".join(texts)
    classifier = CourseClassifier(course.model(name, 0.01).fit(found.X, found.y))
    assert replace(toy(), classifier=classifier).read(written("VZLLVZZ")[1], cropped=True).text == "VZLLVZZ"


def test_diagnose(command, toy_set, tmp_path, monkeypatch):
    monkeypatch.setattr(diagnosis, "LAMBDAS", (0.03, 300))
    report = tmp_path / "report.html"
    shown = command("diagnose", toy_set(), "--count", 100, "--json", "--report", report, damaged="classification")
    result = json.loads(shown.stdout)
    # The toy reads no generated word, so it does not even fit its "training set".
    assert [result["reader"][key] for key in ("train_error", "validation_error")] == [100, 33.3]
    assert result["reader"]["verdict"] == "high bias"
    recalls = [point["recall"] for point in result["thresholds"]]
    assert recalls == sorted(recalls, reverse=True)
    assert recalls[0] == 66.7
    assert result["characters"]["dataset"] == 96
    assert result["model_classifier"]["dataset_error"] == 8.3
    assert [study["name"] for study in result["classifiers"]] == list(course.MODELS)
    for study in result["classifiers"]:
        loose, tight = study["validation_curve"]["train_errors"]
        assert loose < min(tight, study["validation_error"])
        assert study["learning_curve"]["values"][-1] == result["characters"]["training"]
    assert report.read_text("utf-8").count("data:image/svg+xml") == 2


@pytest.mark.parametrize(
    ("errors", "verdict", "option"), [((30, 32), "high bias", "--minutes"), ((4, 30), "high variance", "--data")]
)
def test_a_verdict_says_what_to_try(errors, verdict, option):
    fit = diagnosis.Fit.of(*errors, 5, diagnosis.TO_TRY)
    assert fit.verdict == verdict
    assert option in fit.to_try[0]
