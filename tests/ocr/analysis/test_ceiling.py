import json
import os
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from ocr import datasets, geometry
from ocr.analysis import oracles
from ocr.analysis.ceiling import UNEXPLAINED, analyse, generated
from ocr.analysis.running import Runner
from ocr.analysis.truth import TrueLine, true_lines
from ocr.datasets import Example
from ocr.page import Char, Line, Word
from ocr.pipeline import Pipeline
from ocr.pyramid import Pyramid
from ocr.strips import Strip
from ocr.views import SURE

STAGES = ["detection", "segmentation", "classification"]


def run(folder, pipeline):
    return analyse(datasets.load(folder), Runner(lambda: pipeline))


@pytest.mark.parametrize(("crops", "stage"), [(False, s) for s in STAGES] + [(True, s) for s in STAGES[1:]])
def test_the_damaged_stage_is_named(toy, toy_set, crops, stage):
    analysis = run(toy_set(crops), toy(stage))
    rows = analysis.ceiling.rows
    assert analysis.ceiling.next == stage
    assert [row.component for row in rows[1:]] == STAGES[crops:]
    assert [row.component for row in rows if row.gain] == [stage]
    assert rows[-1].score == 100
    assert [(miss.stage, len(miss.outcome.truth)) for miss in analysis.misses()] == [(stage, 5)] * 8


def test_a_perfect_pipeline_leaves_nothing_to_work_on(toy, toy_set):
    table = run(toy_set(), toy()).ceiling
    assert [row.score for row in table.rows] == [100] * 4
    assert table.next is None


@pytest.mark.parametrize("crops", [False, True])
def test_without_character_boxes_two_stages_share_a_row(toy, toy_set, crops):
    analysis = run(toy_set(crops, lambda word, _: word.pop("chars")), toy("segmentation"))
    last = analysis.ceiling.rows[-1]
    assert len(analysis.ceiling.rows) == 3 - crops
    assert (last.perfect, last.score) == (tuple(STAGES[crops:]), 100)
    assert analysis.ceiling.next == "segmentation and classification"
    assert "24 of 24 words have no character boxes" in str(analysis)


def test_a_word_without_boxes_keeps_the_real_stages_and_its_text_is_not_copied(toy, toy_set):
    analysis = run(toy_set(edit=lambda word, index: index == 2 and word.pop("chars")), toy("segmentation"))
    assert analysis.ceiling.rows[-1].score < 100
    assert analysis.to_dict()["misses"] == {UNEXPLAINED: 1, "segmentation": 7}
    assert analysis.to_dict()["words_without_char_boxes"] == 1


def test_labels_may_start_at_any_corner_and_use_any_script(toy, toy_set):
    def edit(word, index):
        for part in (word, *word["chars"]):
            part["polygon"] = np.roll(part["polygon"][:: 1 if index % 2 else -1], index, axis=0).tolist()
        word["chars"][0]["text"] = "ж\u0301"
        word["text"] = "ж\u0301" + word["text"][1:]

    assert [row.score for row in run(toy_set(edit=edit), toy()).ceiling.rows] == [0, 0, 0, 100]


def test_the_confidence_filter_does_not_overrule_the_true_classifier(toy, toy_set):
    rows = run(toy_set(), replace(toy(), min_confidence=1.1)).ceiling.rows
    assert [row.score for row in rows] == [0, 0, 0, 100]


def test_the_true_classifier_names_spans_by_overlap():
    band = geometry.box_band(120, 32)
    truth, strip = oracles.Truth([TrueLine("xyz", band, None).spread()]), Strip(np.zeros((32, 120)), band)
    classifier = oracles.TrueClassifier(truth, type("Real", (), {"alphabet": " x"})())
    (log_p,) = classifier.classify([strip], [np.array([[0, 10], [10, 45], [30, 85], [85, 100], [100, 120.0]])])
    assert "".join(classifier.alphabet[i] for i in log_p.argmax(axis=1)) == "xxyzz"


def test_true_cuts_lie_midway_between_neighbours_and_a_space_is_a_span():
    def word(text, *lefts):
        chars = tuple(Char(c, ((x, 0), (x + 10, 0), (x + 10, 32), (x, 32))) for c, x in zip(text, lefts, strict=True))
        return Word(text, (), chars=chars)

    line = Line("ab c", (), words=(word("ab", 10, 24), word("c", 60)))
    truth = oracles.Truth(true_lines(Example(Path(), (line,)), crop=(80, 32)))
    assert truth.cuts(Strip(np.zeros((32, 80)), geometry.box_band(80, 32))) == pytest.approx([10, 22, 34, 60, 70])


def test_the_truth_reads_generated_scenes(toy, tmp_path):
    assert analyse(generated(tmp_path, 2), Runner(toy)).ceiling.rows[-1].score == 100


@pytest.mark.skipif("PHOTO_OCR_DATA" not in os.environ, reason="needs PHOTO_OCR_DATA")
def test_the_truth_reads_real_photos(toy):
    blind = replace(toy(), detector=oracles.TrueDetector(oracles.Truth([])))
    rows = run(Path(os.environ["PHOTO_OCR_DATA"], "dev/photos/cuts"), blind).ceiling.rows
    assert len(rows) == 4
    assert rows[-1].score >= 99


def test_the_command_prints_the_table(command, toy_set):
    folder = toy_set()
    result = json.loads(command("ceiling", folder, "--json", damaged="detection").stdout)
    assert [result[key] for key in ("metric", "photos", "words", "next")] == ["read_f1", 8, 24, "detection"]
    assert [row["perfect"] for row in result["rows"]] == [STAGES[:i] for i in range(4)]
    assert [row.get("gain_interval") for row in result["rows"]] == [None, [20, 20], [0, 0], [0, 0]]
    assert list(result["ms_per_image"]) == [*STAGES, "total"]
    assert "Work on detection next: up to 20.0 points." in command("ceiling", folder, damaged="detection").stdout


@pytest.mark.parametrize("arguments", [[], [".", "--synthetic", "2"], [".", "--report", "truth.jsonl"]])
def test_wrong_usage(command, arguments):
    assert command("ceiling", *arguments).exit_code == 2


@pytest.mark.parametrize("name", ["evaluate", "ceiling"])
def test_a_broken_image_is_named_and_the_rest_are_done(command, toy_set, name):
    folder = toy_set()
    (folder / "3.png").write_bytes(b"not a picture")
    result = command(name, folder, "--json")
    assert result.exit_code == 1
    assert result.stderr.count("3.png") == 1
    assert json.loads(result.stdout)["words"] == {"evaluate": 24, "ceiling": 21}[name]


def test_a_false_alarm_belongs_to_detection(toy, toy_set):
    dataset = datasets.load(toy_set())
    fewer = replace(dataset, examples=tuple(replace(e, lines=e.lines[1:]) for e in dataset.examples))
    misses = analyse(fewer, Runner(toy)).misses()
    assert [(miss.stage, miss.outcome.truth, len(miss.outcome.read)) for miss in misses] == [("detection", "", 3)] * 8


def test_a_true_region_is_not_fitted_again():
    band = geometry.box_band(120, 32) + 40
    truth, pixels = oracles.Truth([TrueLine("word", band, None)]), np.full((112, 200, 3), 255, np.uint8)
    cv2.putText(pixels, "x7#q", (45, 80), cv2.FONT_HERSHEY_SIMPLEX, 1.4, (0, 0, 0), 3)  # its feet are cut off
    (reading,) = oracles.true_detection(Pipeline.load(), truth).readings(Pyramid(pixels))
    assert reading.confidence < SURE
    assert np.array_equal(reading.region.band, band)
