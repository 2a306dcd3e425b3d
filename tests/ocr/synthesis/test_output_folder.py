import errno
import tracemalloc

import numpy as np
import pytest

from ocr import datasets
from ocr.datasets import output
from ocr.datasets.writing import LabelledImage, Layout
from ocr.page import Line, Word

SQUARE = ((0, 0), (4, 0), (4, 4), (0, 4))
ITEM = LabelledImage(np.zeros((4, 4, 3), np.uint8), (Line("a", SQUARE, words=(Word("a", SQUARE),)),))


def pairs(count: int):
    return ([Layout("crops").entry(2 * i + j, ITEM) for j in range(2)] for i in range(count))


@pytest.mark.parametrize("name", ["notes.txt", "labels.tsv", "images/00000000.jpg"])
def test_a_folder_with_the_users_files_is_never_touched(cli, contents, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert "holds other files" in cli("synth", "words", tmp_path, "--overwrite", status=1).stderr
    assert contents(tmp_path) == {name: b"mine"}


def test_an_earlier_dataset_is_replaced_only_on_request_and_only_if_nothing_was_added(cli, contents, tmp_path):
    out = tmp_path / "out"
    cli("synth", "words", out, "--count", 5, "--export", "paddle", "--preview", out / "sheet.png")
    assert "--overwrite" in cli("synth", "words", out, "--preview", out / "sheet.png", status=1).stderr
    (out / "sheet.png").unlink()
    (out / "images/mine.jpg").write_text("mine")
    assert "images/mine.jpg" in cli("synth", "words", out, "--overwrite", status=1).stderr
    (out / "images/mine.jpg").unlink()
    cli("synth", "words", out, "--overwrite", "--alphabet", "日", status=1)
    assert len(datasets.load(out).examples) == 5
    for folder in (out, tmp_path / "fresh"):
        cli("synth", "words", folder, "--count", 2, "--overwrite")
    assert contents(out) == contents(tmp_path / "fresh")


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
@pytest.mark.parametrize("stop", range(4, 9))
def test_an_interrupted_run_leaves_whole_batches(contents, tmp_path, monkeypatch, stop, error):
    output.write_entries(tmp_path / "whole", pairs(stop // 4))
    write, calls = output._Output._write, iter(range(99))

    def interrupted(self, name, content, mode):
        if next(calls) == stop:
            write(self, name, content[:9], mode)
            raise error
        write(self, name, content, mode)

    monkeypatch.setattr(output._Output, "_write", interrupted)
    with pytest.raises(type(error)):
        output.write_entries(tmp_path / "cut", pairs(5))
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")


def test_a_run_killed_after_any_write_leaves_a_valid_dataset(tmp_path, monkeypatch):
    write, sizes = output._Output._write, []

    def checked(self, *args):
        write(self, *args)
        if (tmp_path / "truth.jsonl").exists():
            sizes.append(len(datasets.load(tmp_path).examples))

    monkeypatch.setattr(output._Output, "_write", checked)
    output.write_entries(tmp_path, pairs(2))
    assert sizes == [2, 2, 2, 2, 2, 4]


def test_memory_is_flat_in_the_count(tmp_path):
    peaks = []
    for count in (20, 200):
        tracemalloc.start()
        output.write_entries(tmp_path / str(count), pairs(count))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 30_000
