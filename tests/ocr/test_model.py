"""The model folder. `models/format-1` is frozen: never remake it, since users have models like it."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import ocr
from ocr import geometry
from ocr.model import DetectorModel, ReaderModel
from ocr.networks import detector_input
from ocr.pyramid import Pyramid
from ocr.regions import Region
from ocr.storage import BUNDLED
from synth.alphabet import ALPHABET

FROZEN = Path(__file__).parent / "models/format-1"


def outputs(folder):
    """What each part of a model makes of a fixed pattern."""
    y, x, channel = np.ogrid[:32, :64, :3]
    image = Pyramid((128 + 100 * np.sin(x / 3 + channel) * np.cos(y / 5)).astype(np.uint8))
    pipeline = ocr.Pipeline.load(folder)
    (reading,) = pipeline.recognise(image, [Region(geometry.box_band(44, 20) + 6)])
    prior, gains = pipeline.decoder.guides[0], []
    state = prior.start
    for char in "abé 1":
        state, gain = prior.step(state, char)
        gains.append(gain)
    return {
        "windows": next(pipeline.detector.heatmaps(image))[5, ::8].ravel().tolist(),
        "gate": pipeline.detector.network.gate.forward(detector_input(image[0])[None]).ravel().tolist(),
        "cuts": pipeline.segmenter.scores([reading.strip])[0][::4].tolist(),
        "classes": pipeline.classifier.classify([reading.strip], [np.array([[9.0, 21.0]])])[0].ravel().tolist(),
        "prior": gains,
    }


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(FROZEN, tmp_path / "model"))


def edit(folder, **entries):
    path = folder / "reader.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | entries))


def test_a_model_of_other_shapes_opens_and_computes_what_it_did():
    expected = json.loads((FROZEN.parent / "format-1-outputs.json").read_bytes())
    for name, values in outputs(FROZEN).items():
        np.testing.assert_allclose(values, expected[name], atol=0.03, err_msg=name)


def test_saving_loses_nothing(tmp_path):
    for kind in (DetectorModel, ReaderModel):
        kind.load(FROZEN).save(tmp_path)
    assert outputs(tmp_path) == outputs(FROZEN)


def test_the_bundled_model_has_the_whole_alphabet_and_is_small():
    assert ReaderModel.load(BUNDLED).alphabet == ALPHABET
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) < 12e6


def archive(folder):
    return next(folder.glob("reader-*.npz"))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda folder: edit(folder, format=99), "newer photo-ocr"),
        (lambda folder: edit(folder, alphabet="ab"), "alphabet"),
        (lambda folder: edit(folder, network={"trunk": {"type": "Magic"}}), "Magic"),
        (lambda folder: (folder / "reader.json").unlink(), "no reader.json"),
        (lambda folder: (folder / "reader.json").write_text("{"), "damaged"),
        (lambda folder: archive(folder).unlink(), "damaged"),
        (lambda folder: archive(folder).write_bytes(archive(folder).read_bytes()[:900]), "damaged"),
        (lambda folder: np.savez(archive(folder), x=np.array([{}], object)), "damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_a_clear_error(folder, damage, words):
    damage(folder)
    with pytest.raises(ocr.InputError, match=words) as error:
        ocr.Pipeline.load(folder)
    assert str(folder) in str(error.value)


@pytest.mark.parametrize("failing", [1, 2])
def test_a_full_disk_leaves_the_old_model(folder, failing, monkeypatch):
    model, calls = ReaderModel.load(folder), []
    model.network.cuts.params["bias"] += 1

    def fsync(file):
        calls.append(file)
        if len(calls) == failing:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        replace(model, training={"steps": 1}).save(folder)
    assert outputs(folder) == outputs(FROZEN)
    assert not list(folder.glob(".*"))
