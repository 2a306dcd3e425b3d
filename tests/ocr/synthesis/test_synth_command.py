import json
import shutil
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image

from ocr import datasets, images
from ocr.materials import own
from ocr.materials.folder import load_materials
from ocr.materials.palette import load_palette, remake_palette
from synth import generate

MATPLOTLIB_FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
WIDE_FONT = MATPLOTLIB_FONTS / "DejaVuSans.ttf"


def texts(folder: Path) -> list[str]:
    return [example.text for example in datasets.load(folder).examples]


@pytest.mark.parametrize("kind", ["chars", "words", "lines", "scenes"])
def test_the_dataset_reads_back_as_the_iterators_samples(cli, few, tmp_path, kind):
    cli("synth", kind, tmp_path / "out", "--count", 3, "--seed", 7, "--image-format", "png")
    dataset = datasets.load(tmp_path / "out")
    assert dataset.kind == ("words" if kind == "scenes" else "crops")
    for example, sample in zip(dataset.examples, getattr(generate, kind)(load_materials(few), 3, 7), strict=True):
        assert np.array_equal(images.load(example.image), sample.image)
        assert example.text.split() == sample.text.split()
        boxes = [char.polygon for line in example.lines for word in line.words for char in word.chars]
        true = [box for line in sample.lines for _, word in line.words() for box in word]
        assert np.allclose(boxes, true, atol=0.051)


def test_jobs_and_count_do_not_change_the_bytes(cli, contents, tmp_path):
    for name, count, jobs in (("a", 140, 1), ("b", 140, 2), ("c", 70, 1)):
        cli("synth", "words", tmp_path / name, "--count", count, "--jobs", jobs, "--export", "paddle")
    a, b, c = (contents(tmp_path / name) for name in "abc")
    assert a == b and a["images/00000069.jpg"] == c["images/00000069.jpg"]
    assert a["truth.jsonl"].startswith(c["truth.jsonl"])


@pytest.mark.parametrize("kind", ["words", "scenes"])
def test_the_preview_shows_the_truth(cli, tmp_path, kind):
    cli("synth", kind, tmp_path, "--count", 2, "--preview", tmp_path / "sheet.png")
    red, green, blue = images.load(tmp_path / "sheet.png").astype(int).transpose(2, 0, 1)
    assert ((red < 60) & (green > 170) & (blue < 110)).sum() > 100


def test_exports(cli, tmp_path):
    crops, photos = tmp_path / "crops", tmp_path / "photos"
    cli("synth", "lines", crops, "--count", 4, "--export", "paddle", "tesseract")
    labels = texts(crops)
    assert [path.read_text("utf-8") for path in sorted(crops.glob("images/*.gt.txt"))] == [f"{t}\n" for t in labels]
    assert Image.open(crops / "images/00000003.png").format == "PNG"
    rows = (crops / "paddle_rec.txt").read_text("utf-8").splitlines()
    assert rows == [f"images/{i:08}.png\t{text}" for i, text in enumerate(labels)]
    assert (crops / "paddle_dict.txt").read_text("utf-8").splitlines() == sorted(set("".join(labels)) - {" "})

    cli("synth", "scenes", photos, "--count", 2, "--size", "300x200", "--export", "paddle")
    assert texts(photos / "paddle_det.txt") == texts(photos)
    name, regions = (photos / "paddle_det.txt").read_text("utf-8").splitlines()[0].split("\t")
    assert Image.open(photos / name).size == (300, 200) and json.loads(regions)[0].keys() == {"transcription", "points"}


def test_awkward_labels_read_back_as_they_were_drawn(cli, tmp_path):
    awkward = ['"SALE"', '"a""b"', '"', '""', '"""', '"open', "=1+1", "007", "a,b;c", "###", "x.jpg", "text", "\\"]
    (tmp_path / "text.txt").write_text("\n".join(awkward), "utf-8")
    cli("synth", "words", tmp_path / "out", "--count", len(awkward), "--text", tmp_path / "text.txt")
    assert sorted(texts(tmp_path / "out")) == sorted(awkward)


def test_a_word_list_saved_on_windows_gives_the_same_data(cli, contents, tmp_path):
    for name, text in (("clean", "café\nExit 4\n"), ("windows", "\ufeffcafe\u0301 \r\n\r\n\tExit\u00a0 4\r\n \r\n")):
        (tmp_path / f"{name}.txt").write_bytes(text.encode())
        cli("synth", "lines", tmp_path / name, "--count", 4, "--text", tmp_path / f"{name}.txt")
    assert contents(tmp_path / "clean") == contents(tmp_path / "windows")
    assert set(texts(tmp_path / "clean")) == {"café", "Exit 4"}


def test_own_fonts_alphabet_and_backgrounds(cli, tmp_path):
    (tmp_path / "red").mkdir()
    Image.new("RGB", (50, 40), (250, 0, 0)).save(tmp_path / "red/wall.PNG")
    options = "--fonts", WIDE_FONT, "--alphabet", "αβγδελοΑΒΓΔΕΛΟ", "--backgrounds", tmp_path / "red"
    cli("synth", "scenes", tmp_path / "out", "--count", 4, "--size", "320x240", *options)
    assert set("".join(texts(tmp_path / "out"))) - {"\n"} == set("αβγδελοΑΒΓΔΕΛΟ")
    medians = [np.median(images.load(path), axis=(0, 1)) for path in tmp_path.glob("out/images/*")]
    assert any(red > 140 and green < 40 for red, green, _ in medians)


def test_own_fonts_take_the_place_of_all_others(few):
    materials = load_materials(few, alphabet=" 12Ж", fonts=[WIDE_FONT])
    assert [(face.path, face.covers) for face in materials.faces] == [(WIDE_FONT, set(" 12Ж"))]
    assert materials.segment_share == 0 and materials.words


def test_many_large_backgrounds_keep_within_memory(few, tmp_path, monkeypatch):
    monkeypatch.setattr(own, "PICTURE_PIXELS", (1200, 4800))
    monkeypatch.setattr(own, "ALL_PIXELS", 3600)
    for shade in range(6):
        Image.new("L", (400, 300), shade).save(tmp_path / f"{shade}.png")
    pictures = own.Own(backgrounds=tmp_path, materials=few).load().backgrounds
    assert [(picture.shape, picture.max()) for picture in pictures] == [((30, 40, 3), shade) for shade in (0, 2, 4)]


@pytest.fixture
def inputs(few, tmp_path, monkeypatch) -> None:
    monkeypatch.chdir(tmp_path)
    for folder, good in (("fonts", "fonts/Roboto_400Regular.ttf"), ("walls", "backgrounds/brick.jpg")):
        for name in (folder, f"bad-{folder}"):
            Path(name).mkdir()
            Path(name, "cut" + good[-4:]).write_bytes((few / good).read_bytes()[:600])
        shutil.copy(few / good, folder)
    Path("empty").mkdir()
    lists = {"blank": "\ufeff \r\n", "kanji": "日本\n", "mixed": "one\n\nNo 日本\ntwo\n", "hebrew": "שלום\n"}
    for name, text in lists.items():
        Path(f"{name}.txt").write_bytes(text.encode())
    Path("latin1.txt").write_bytes("a\ncafé\n".encode("latin-1"))


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--fonts", "empty", "empty: no usable font"),
        ("--fonts", "bad-fonts", "cut.ttf: not a readable font"),
        ("--fonts", MATPLOTLIB_FONTS / "cmex10.ttf", "cmex10.ttf: "),
        ("--text", "blank.txt", "blank.txt: it holds no text"),
        ("--text", "kanji.txt", "kanji.txt: no font draws '日本'"),
        ("--text", "hebrew.txt", "hebrew.txt, line 1: it has 'ולםש', and right-to-left"),
        ("--text", "latin1.txt", "latin1.txt, line 2: not UTF-8"),
        ("--alphabet", "日本", "--alphabet: no font draws '日本'"),
        ("--alphabet", " ", "--alphabet: it is empty"),
        ("--backgrounds", "empty", "empty: no usable picture"),
        ("--backgrounds", "bad-walls", "cut.jpg: damaged"),
    ],
)
def test_unusable_input_is_named_and_nothing_is_written(cli, inputs, option, value, message):
    (line,) = cli("synth", "words", "out", option, value, status=1).stderr.splitlines()
    assert message in line and not Path("out").exists()


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--fonts", "fonts", "cut.ttf: not a readable font"),
        ("--backgrounds", "walls", "cut.jpg: damaged"),
        ("--text", "mixed.txt", "mixed.txt, line 3: no font draws '日本'"),
        ("--alphabet", "12日", "--alphabet: no font draws '日'"),
    ],
)
def test_one_bad_input_is_named_and_the_rest_is_used(cli, inputs, option, value, message):
    (line,) = cli("synth", "words", "out", "--count", 4, option, value, status=1).stderr.splitlines()
    assert message in line and len(texts(Path("out"))) == 4


@pytest.mark.parametrize(
    "args",
    [
        ("words", "--size", "640x480"),
        ("scenes", "--size", "640"),
        ("scenes", "--export", "tesseract"),
        ("words", "--export", "tesseract", "--image-format", "jpg"),
        ("words", "--preview", "sheet.txt"),
        ("words", "--count", 0),
    ],
)
def test_wrong_usage(cli, tmp_path, args):
    assert args[1] in cli("synth", args[0], tmp_path, *args[1:], status=2).stderr


def test_the_palette_can_be_remade(cli, tmp_path):
    cli("synth", "words", tmp_path / "crops", "--count", 12)
    kept = remake_palette(tmp_path / "palette.txt", [tmp_path], count=8)
    assert 4 < kept <= 8 and load_palette(tmp_path / "palette.txt").shape == (kept, 2, 3)
