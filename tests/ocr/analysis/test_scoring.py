import json
from pathlib import Path

import pytest

from ocr.analysis.scoring import Scorer
from ocr.datasets import Example
from ocr.page import Line


def at(text, left=0, right=100, top=0, bottom=20):
    return Line(text, ((left, top), (right, top), (right, bottom), (left, bottom)))


def compare(truth, read, kind="words", protocol="exact", ignored=()):
    return Scorer(kind, protocol).compare(Example(Path(), tuple(truth), tuple(r.polygon for r in ignored)), read)


@pytest.mark.parametrize("kind", ["crops", "words"])
@pytest.mark.parametrize(
    ("truth", "read", "exact", "benchmark"),
    [
        ("4.50", "450", 0, 1),
        ("café", "cafe", 0, 1),
        ("café", "cafe\u0301", 1, 1),
        ("Exit", "EXIT", 0, 1),
        ("007", "7", 0, 0),
        ("Мир", "Мир", 1, 0),
    ],
)
def test_protocols(kind, truth, read, exact, benchmark):
    assert compare([at(truth)], [at(read)], kind).counts.right == exact
    assert compare([at(truth)], [at(read)], kind, "benchmark").counts.right == benchmark


def test_the_benchmark_keeps_the_punctuation_of_lines():
    counts = compare([at("TOTAL : 4.50")], [at("total", 0, 40), at("450", 70)], "lines", "benchmark").counts
    assert (counts.true, counts.found, counts.right) == (2, 2, 1)


@pytest.mark.parametrize(
    ("read", "right", "boxed"),
    [
        (at("a", 30, 130), 1, 1),
        (at("a", 40, 140), 1, 0),
        (at("a", 50, 150), 0, 0),
        (at("a", 0, 800), 1, 0),
        (at("a", 0, 801), 0, 0),
        (at("b"), 0, 1),
    ],
)
def test_a_word_must_lie_on_its_region(read, right, boxed):
    counts = compare([at("a")], [read]).counts
    assert (counts.right, counts.boxes_right) == (right, boxed)


def test_matching_is_one_to_one():
    result = compare([at("a")], [at("a"), at("a")])
    assert (result.counts.found, result.counts.right, len(result.false_alarms)) == (2, 1, 1)


def test_a_box_of_several_words_is_divided():
    assert compare([at("abcd", 0, 40), at("efghi", 50, 100)], [at("abcd efghi")]).counts.boxes_right == 2


def test_words_on_illegible_text_do_not_count():
    halves = [at("", 200, 240), at("", 240, 280)]
    assert compare([at("a")], [at("x", 200, 300), at("y", 260, 360)], ignored=halves).counts.found == 1


@pytest.mark.parametrize(
    ("read", "edits"),
    [
        ([at("OPEN", 0, 45), at("N0W", 55)], [("O", "0")]),
        ([at("OPENNOW")], [(" ", "")]),
        ([at("OP", 0, 20), at("EN", 25, 45), at("NOW", 55)], [("", " ")]),
        ([at("OPEN", 0, 45), at("x", 300, 320)], [("N", ""), ("O", ""), ("W", ""), ("", "x")]),
    ],
)
def test_character_errors_in_photos(read, edits):
    result = compare([at("OPEN", 0, 45), at("NOW", 55)], read)
    assert [edit for outcome in result.words + result.false_alarms for edit in outcome.edits] == edits
    assert (result.counts.edits, result.counts.chars) == (len(edits), 7)


def test_evaluate_reads_and_scores(command, toy_set):
    result = json.loads(command("evaluate", toy_set(), "--json", damaged="detection").stdout)
    expected = {
        "photos": 8,
        "words": 24,
        "missing": 0,
        "precision": 100,
        "recall": 66.7,
        "read_f1": 80,
        "box_f1": 80,
        "cer": 41.7,
    }
    assert {key: result[key] for key in expected} == expected
    assert result["intervals"]["read_f1"] == [80, 80]


def test_evaluate_scores_predictions_made_elsewhere(command, toy_set, tmp_path):
    folder, file = toy_set(crops=True), tmp_path / "other.jsonl"
    labels = [row.split("\t") for row in (folder / "labels.tsv").read_text().splitlines()]
    pages = [{"source": f"C:\\data\\{name}", "lines": [{"text": text.upper()}]} for name, text in labels[:18]]
    file.write_text("\n".join(map(json.dumps, pages)))
    result = json.loads(command("evaluate", folder, "--json", "--protocol", "benchmark", "--predictions", file).stdout)
    assert [result[key] for key in ("words", "missing", "accuracy", "exact")] == [24, 6, 75, 0]
    low, high = result["intervals"]["accuracy"]
    assert 50 < low < 75 < high < 100

    file.write_text('{"source": "unknown.png", "lines": []}')
    refused = command("evaluate", folder, "--predictions", file)
    assert refused.exit_code == 1
    assert 'no "source" in it is an image of' in refused.stderr


def test_images_without_labels_are_mentioned(command, toy_set):
    folder = toy_set()
    (folder / "new.png").write_bytes((folder / "0.png").read_bytes())
    assert "not scored: 1, such as new.png" in command("evaluate", folder).stderr
