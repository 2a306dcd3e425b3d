import json
import shutil
import tarfile

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from ocr import datasets, images
from ocr.cli.materials import pack as pack_command
from ocr.errors import InputError
from ocr.files import ASSETS
from ocr.materials import compact, fontfiles
from ocr.materials.folder import load_materials
from ocr.materials.pack import NOTICES, pack
from synth.fonts import load_faces


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def save_noise(path, width, height):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)).save(path)


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def materials(tmp_path):
    folder = tmp_path / "materials"
    shutil.copytree(ASSETS / "materials/fonts/display/bebas-neue", folder / "fonts/display/bebas-neue")
    (folder / "words").mkdir()
    (folder / "words/en.txt").write_text("the\nof\n")
    save_noise(folder / "backgrounds/wall.png", 200, 150)
    return folder


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    save_noise(folder / "signs/a.png", 200, 64)
    save_noise(folder / "signs/more/a.png", 40, 20)
    (folder / "signs/labels.tsv").write_text("a.png\tCafé 24\nmore/a.png\tx\n", "utf-8")
    save_noise(folder / "street/b.png", 400, 200)
    word = {"text": "I", "polygon": box(20, 40, 180, 140), "chars": [{"text": "I", "polygon": box(20, 40, 60, 140)}]}
    unread = {"text": "", "polygon": box(300, 10, 340, 20), "ignore": True}
    (folder / "street/truth.jsonl").write_text(json.dumps({"image": "b.png", "words": [word, unread]}) + "\n")
    return folder


def test_a_pack_is_a_materials_folder(materials, tmp_path):
    save_noise(tmp_path / "mine/wall.png", 64, 64)
    pack(tmp_path / "out", materials, backgrounds=[tmp_path / "mine"])
    packed = load_materials(tmp_path / "out")
    assert [face.covers for face in packed.faces] == [face.covers for face in load_faces([materials / "fonts"])]
    assert packed.faces[0].path.parts[-3:-1] == ("display", "bebas-neue")
    assert list(packed.words["en"]) == ["the", "of"]
    assert len(packed.backgrounds) == 2
    with tarfile.open(tmp_path / "out" / NOTICES) as notices:
        assert notices.getnames() == ["fonts/display/bebas-neue/LICENSE.txt"]


def test_a_font_that_woff2_breaks_is_packed_as_woff(materials, monkeypatch, tmp_path):
    def boxes(font, characters):
        if font.startswith(b"wOF2"):
            raise OSError("invalid composite glyph")

    monkeypatch.setattr(fontfiles, "_boxes", boxes)
    pack(tmp_path / "out", materials)
    (face,) = load_faces([tmp_path / "out/fonts"])
    assert face.path.suffix == ".woff"
    assert "A" in face.covers


def test_crops_are_reduced_and_keep_their_labels(materials, data, tmp_path):
    pack(tmp_path / "out", materials, [data])
    examples = datasets.load(tmp_path / "out/datasets/signs").examples
    assert [example.text for example in examples] == ["Café 24", "x"]
    assert [images.load(example.image).shape[:2] for example in examples] == [(32, 100), (20, 40)]


def test_truth_shrinks_with_its_photo(materials, data, tmp_path):
    pack(tmp_path / "out", materials, [data])
    dataset = datasets.load(tmp_path / "out/datasets/street")
    (example,) = dataset.examples
    assert dataset.kind == "words"
    assert images.load(example.image).shape[:2] == (100, 200)
    assert np.array_equal(example.lines[0].polygon, box(10, 20, 90, 70))
    assert np.array_equal(example.lines[0].words[0].chars[0].polygon, box(10, 20, 30, 70))
    assert np.array_equal(example.ignored, [box(150, 5, 170, 10)])


def test_quality_gives_way_to_the_limit(materials, data, tmp_path):
    roomy = pack(tmp_path / "roomy", materials, [data])
    limit = int(0.8 * sum(roomy.sizes.values()))
    tight = pack(tmp_path / "tight", materials, [data], limit=limit)
    assert roomy.level == compact.LEVELS[0] != tight.level
    assert sum(map(len, files(tmp_path / "tight").values())) == sum(tight.sizes.values()) <= limit
    assert files(tmp_path / "tight").keys() == files(tmp_path / "roomy").keys()


def test_packing_twice_gives_the_same_bytes(materials, data, tmp_path):
    for name in ("one", "two"):
        pack(tmp_path / name, materials, [data])
    assert files(tmp_path / "one") == files(tmp_path / "two")


def test_what_cannot_fit_is_an_error_and_writes_nothing(materials, tmp_path):
    result = CliRunner().invoke(
        pack_command, [str(tmp_path / "out"), "--materials", str(materials), "--max-mb", "0.001"]
    )
    assert result.exit_code == 1
    assert "over the limit of 0.001 MB" in result.stderr
    assert list(tmp_path.iterdir()) == [materials]


def test_a_folder_with_files_is_never_overwritten(materials, data):
    with pytest.raises(InputError, match="already exists"):
        pack(data, materials)


def test_bad_inputs_are_named(materials, tmp_path):
    with pytest.raises(InputError, match="words"):
        pack(tmp_path / "out", materials, data=[materials / "words"])
    with pytest.raises(InputError, match="words: no pictures"):
        pack(tmp_path / "out", materials, backgrounds=[materials / "words"])
    (materials / "fonts/bad.ttf").write_bytes(b"no")
    with pytest.raises(InputError, match=r"bad\.ttf: not a readable font"):
        pack(tmp_path / "out", materials)
