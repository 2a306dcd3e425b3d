"""`photo-ocr read` in this process, with a reader that reads an image's size."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from ocr import images
from ocr.cli import main
from tests.ocr.handmade import FAULTY, SIZE_READER, image_file


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ocr.api._pipeline_of", lambda model: SIZE_READER)


def read(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(main, ["read", "--jobs", "1", *arguments], stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def files(folder):
    return {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*") if path.is_file()}


def records(result):
    return [json.loads(record) for record in result.stdout.splitlines()]


def test_a_file_and_stdin_give_plain_text():
    path = image_file("a.tiff", 40, 50)
    assert read(path).stdout == read("-", stdin=Path(path).read_bytes()).stdout == "w40\nh30\n\fw50\nh30\n"
    assert read(path, "--min-confidence", "0.5").stdout == "w40\n\fw50\n"


def test_folders_are_read_in_order_and_only_their_images():
    for name in ("in/b.png", "in/a/z.JPG", "in/.hidden/c.png", "in/._b.png", "in/c.png", "first.png"):
        image_file(name, 40)
    Path("in/c.png").rename("in/no-extension")
    Path("in/notes.txt").write_text("BMW")
    result = read("first.png", "in", "--format", "jsonl")
    assert [record["source"] for record in records(result)] == [
        "first.png",
        "in/a/z.JPG",
        "in/b.png",
        "in/no-extension",
    ]
    assert result.stderr == ""


def test_each_failure_is_one_line_and_the_rest_is_read():
    Path("empty.png").touch()
    names = ["empty.png", image_file("a.png", 40), "missing.png", image_file("b.tiff", 41, FAULTY, 42)]
    result = read(*names, "--format", "jsonl", status=1)
    assert [record.get("width") for record in records(result)] == [None, 40, None, 41, None, 42]
    assert [line.split(":")[0] for line in result.stderr.splitlines()] == ["empty.png", "missing.png", "b.tiff"]
    assert records(result)[0] == {"source": "empty.png", "error": "empty.png: the file is empty"}
    assert read("b.tiff", status=1).stdout == "w41\nh30\n\f\fw42\nh30\n"


@pytest.mark.parametrize(
    ("name", "start"), [("o.txt", b"w40"), ("o.JSONL", b"{"), ("o.tsv", b"level"), ("o.pdf", b"%PDF"), ("o", b"w40")]
)
def test_the_extension_gives_the_format(name, start):
    assert read(image_file("a.png", 40), "-o", name).stdout == ""
    assert Path(name).read_bytes().startswith(start)


def test_one_pdf_holds_the_pages_of_all_sources():
    read(image_file("a.png", 40), image_file("b.tiff", 50, 60), "-o", "all.pdf")
    assert [scan.pixels.shape[1] for scan in images.scans("all.pdf")] == [40, 50, 60]


def test_sources_with_one_base_name_keep_apart():
    names = [image_file("x/a.png", 40), image_file("x/a.tiff", 41, 42), image_file("y/a.png", 43)]
    read(*names, "-o", "out", "--annotate", "drawn")
    starts = {name: path.read_text()[:3] for name, path in files("out").items()}
    assert starts == {"x/a.png.txt": "w40", "x/a.tiff.txt": "w41", "y/a.png.txt": "w43"}
    widths = {name.removesuffix(".boxes.jpg"): images.load(path).shape[1] for name, path in files("drawn").items()}
    assert widths == {"x/a.png": 40, "x/a.tiff.1": 41, "x/a.tiff.2": 42, "y/a.png": 43}


def test_outputs_that_would_collide_are_refused():
    image_file("in/a.tiff", 40, 41)
    Path(image_file("b.png", 42)).rename("in/a.tiff.1")
    assert "would be written for both" in read("in", "--annotate", "drawn", status=1).stderr


def test_no_output_overwrites_an_input():
    before = Path(image_file("a.pdf", 40)).read_bytes()
    Path("link.pdf").symlink_to("a.pdf")
    Path("words.txt").write_text("gate")
    for arguments in (["-o", "a.pdf"], ["-o", "link.pdf"], ["--words", "words.txt", "-o", "words.txt"]):
        assert "is an input" in read("a.pdf", *arguments, status=1).stderr
    assert (Path("a.pdf").read_bytes(), Path("words.txt").read_text()) == (before, "gate")


def test_skip_existing_does_what_is_left_and_tries_failures_again():
    image_file("in/a.png", 40)
    image_file("in/b.png", FAULTY)
    read("in", "-o", "out", status=1)
    assert set(files("out")) == {"a.png.txt"}
    Path("out/a.png.txt").write_text("corrected")
    image_file("in/b.png", 50)
    read("in", "-o", "out", "--skip-existing")
    assert [Path(f"out/{name}.png.txt").read_text() for name in "ab"] == ["corrected", "w50\nh30\n"]


@pytest.mark.parametrize("output", ["in", "in/out"])
def test_outputs_among_the_inputs_are_not_read_on_a_second_run(output):
    image_file("in/a.png", 40)
    for _ in range(2):
        read("in", "-o", output, "--format", "pdf", "--annotate", output, "--skip-existing")
        assert len(files("in")) == 3


def test_a_failure_leaves_an_earlier_output_alone():
    Path("out.txt").write_text("earlier")
    read("missing.png", "-o", "out.txt", status=1)
    assert {name: path.read_text() for name, path in files(".").items()} == {"out.txt": "earlier"}


def test_an_output_that_cannot_be_written_costs_one_source():
    Path("out/a.tiff.txt").mkdir(parents=True)
    result = read(image_file("a.tiff", 40, 41), image_file("b.png", 50), "-o", "out", status=1)
    assert result.stderr.startswith("a.tiff: cannot write")
    assert Path("out/b.png.txt").read_text() == "w50\nh30\n"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        read(image_file("a.png", 40), "-o", "pipe")
        assert pipe.read() == b"w40\nh30\n"


@pytest.mark.parametrize("arguments", [["--skip-existing"], ["-o", "b.jpg"], ["--jobs", "0"], ["--format", "doc"]])
def test_wrong_usage(arguments):
    assert read(image_file("a.png", 40), *arguments, status=2).stdout == ""
