import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from ocr import datasets, images
from ocr.cli import synth as command
from synth.augment import DISTORTIONS


def box(left: int, top: int, right: int, bottom: int) -> list[list[int]]:
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def photo(folder: Path, key: str) -> Path:
    """A red A and a green B in the very corner of a black photo, and a blue region that is to be ignored."""
    pixels = np.zeros((150, 240, 3), np.uint8)
    pixels[:24, :20, 0] = pixels[:24, 24:44, 1] = pixels[70:90, 60:180, 2] = 255
    chars = [{"text": "A", "polygon": box(0, 0, 20, 24)}, {"text": "B", "polygon": box(24, 0, 44, 24)}]
    regions = [{"text": "AB", "polygon": box(0, 0, 44, 24), "chars": chars}]
    regions.append({"text": "?", "polygon": box(60, 70, 180, 90), "ignore": True})
    folder.mkdir()
    Image.fromarray(pixels).save(folder / "a.png")
    (folder / "truth.jsonl").write_text(json.dumps({"image": "a.png", key: regions}))
    return folder


def test_the_command_offers_every_distortion():
    assert command.DISTORTIONS == DISTORTIONS


@pytest.mark.parametrize("key", ["words", "lines"])
def test_a_photos_truth_follows_and_stays_inside(cli, tmp_path, key):
    options = "--copies", 10, "--image-format", "png", "--distortions", "rotation", "perspective", "elastic"
    cli("augment", photo(tmp_path / "in", key), tmp_path / "out", *options)
    dataset = datasets.load(tmp_path / "out")
    assert dataset.kind == key and len({example.lines[0].polygon for example in dataset.examples}) == 10
    for example in dataset.examples:
        pixels, (line,) = images.load(example.image), example.lines
        a, b = line.words[0].chars
        assert (line.text, a.text, b.text) == ("AB", "A", "B")
        for channel, polygon in ((0, a.polygon), (1, b.polygon), (0, line.polygon), (2, *example.ignored)):
            ink = np.argwhere(pixels[..., channel] > 127)[:, ::-1] + 0.5
            assert len(ink) > 280
            assert min(cv2.pointPolygonTest(np.float32(polygon), point, True) for point in ink.tolist()) > -0.6


def test_crops_keep_their_labels_and_any_boxes(cli, contents, tmp_path):
    cli("synth", "lines", tmp_path / "in", "--count", 3)
    original = datasets.load(tmp_path / "in").examples
    for name, seed, jobs in (("a", 0, 1), ("b", 0, 2), ("c", 1, 1)):
        cli("augment", tmp_path / "in", tmp_path / name, "--copies", 5, "--seed", seed, "--jobs", jobs)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")
    copies = datasets.load(tmp_path / "a").examples
    assert [copy.text for copy in copies] == [example.text for example in original for _ in range(5)]
    assert all(word.chars for copy in copies for word in copy.lines[0].words) and copies[0].lines[0].words


def test_a_broken_image_is_named_once_and_the_others_are_done(cli, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    for name, size in (("dot.png", (1, 1)), ("tall.png", (3, 200)), ("long.png", (900, 2)), ("huge.png", (30_000, 1))):
        Image.new("RGB", size, "grey").save(folder / name)
    (folder / "cut.png").write_bytes(b"\x89PNG")
    (folder / "labels.tsv").write_text("dot.png\t.\ncut.png\tx\ntall.png\tI\nhuge.png\t_\nlong.png\t-\n")
    result = cli("augment", folder, tmp_path / "out", "--copies", 20, "--preview", tmp_path / "sheet.png", status=1)
    cut, huge = result.stderr.splitlines()
    assert "cut.png" in cut and "huge.png: too large" in huge
    assert "".join(e.text for e in datasets.load(tmp_path / "out").examples) == "." * 20 + "I" * 20 + "-" * 20
    assert (tmp_path / "sheet.png").exists() and not (tmp_path / "out/truth.jsonl").exists()


def test_a_dataset_is_not_replaced_by_its_own_copies(cli, contents, tmp_path):
    cli("synth", "words", tmp_path, "--count", 2)
    before = contents(tmp_path)
    assert "to be augmented" in cli("augment", tmp_path, tmp_path, "--overwrite", status=1).stderr
    assert contents(tmp_path) == before


def test_photos_cannot_be_exported_for_tesseract(cli, tmp_path):
    result = cli("augment", photo(tmp_path / "in", "words"), tmp_path / "out", "--export", "tesseract", status=1)
    assert "needs crops" in result.stderr and not (tmp_path / "out").exists()
