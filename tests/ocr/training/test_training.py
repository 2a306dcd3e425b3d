"""Whole runs through the command line, with networks small enough to train in seconds."""

import json
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

import ocr
from core_ml import nn
from ocr import images
from ocr.cli import main
from ocr.datasets.writing import write_samples
from ocr.files import ASSETS
from ocr.materials.folder import load_materials
from ocr.model import DetectorModel, ReaderModel
from ocr.networks import Cascade, Reader
from ocr.storage import BUNDLED
from ocr.strips import StripGeometry
from ocr.training import detector, gradients, loop, reader, runs, summary, tasks
from ocr.training.detector_data import DetectorSource
from ocr.training.plan import Plan
from ocr.training.reader_data import ReaderSource
from synth import generate
from synth.alphabet import ALPHABET
from synth.fonts import load_faces
from synth.text import Writer

FONTS = ASSETS / "materials/fonts/plain/noto-sans"


@pytest.fixture(scope="module")
def materials():
    return load_materials()


def tiny_reader(characters):
    trunk = nn.Sequential(
        nn.Sequential(nn.Conv(1, 32, (32, 8), (32, 4), padding=(0, 2), first=True), nn.BatchNorm(32), nn.ReLU())
    )
    return Reader(trunk, nn.Conv(32, 2, (1, 3)), nn.Sequential(nn.Dense(97, characters + 1)))


def tiny_detector():
    stem = nn.Conv(3, 16, (8, 8), (4, 4), first=True), nn.BatchNorm(16), nn.ReLU()
    gate = nn.Sequential(nn.Conv(3, 1, (16, 16), (16, 16), first=True))
    return Cascade(gate, nn.Sequential(*stem, nn.Conv(16, 20, (1, 1)), nn.DepthToSpace(2, 2)))


@pytest.fixture(autouse=True)
def quick(monkeypatch, materials):
    """Small networks and batches, and a clock that counts a second a step, so that runs repeat exactly."""
    ticks = iter(range(10**6))
    monkeypatch.setattr(loop, "time", type("Clock", (), {"monotonic": staticmethod(lambda: next(ticks))}))
    monkeypatch.setattr(Reader, "new", tiny_reader)
    monkeypatch.setattr(Cascade, "new", tiny_detector)
    monkeypatch.setattr(detector, "VALIDATION_BATCHES", 1)
    monkeypatch.setattr(tasks, "GENERATED", 4)
    monkeypatch.setattr(tasks.folder, "load_faces", lambda paths, alphabet, *_: load_faces([FONTS], alphabet))
    monkeypatch.setattr(runs, "plot_curves", lambda *_: None)
    monkeypatch.setattr(loop, "rate_factor", lambda step, done: 1.01 - done)
    monkeypatch.setattr(tasks, "fit_prior", lambda writer: ReaderModel.load(BUNDLED).prior)
    monkeypatch.setattr(tasks, "ReaderSource", lambda *args, **more: ReaderSource(*args, width=700, **more))


def train(*args, jobs=1):
    return CliRunner().invoke(main, ["train", *map(str, args), "--jobs", str(jobs)])


def progress(folder, part):
    return json.loads((folder / f"checkpoints/{part}.json").read_text("utf-8"))["progress"]


@pytest.mark.parametrize("part", ["reader", "detector"])
def test_a_run_from_scratch_lowers_the_loss_and_leaves_a_whole_model(part, tmp_path):
    plan = Plan(part, from_scratch=True)
    task = tasks.make_task(plan, print)
    batch = task.source(0).batch(Random("unseen"))
    before = task.learn(task.network, batch)
    assert train(part, "-o", tmp_path, "--from-scratch", "--minutes", 0.6).exit_code == 0
    trained = (ReaderModel if part == "reader" else DetectorModel).load(tmp_path)
    assert task.learn(trained.network, batch) < before
    assert ocr.Pipeline.load(tmp_path).read(np.zeros((40, 40), np.uint8)).text == ""


@pytest.mark.parametrize(("part", "kind"), [("reader", ReaderModel), ("detector", DetectorModel)])
def test_a_warm_start_goes_on_from_a_model_and_keeps_its_record(part, kind, tmp_path, monkeypatch):
    train(part, "-o", tmp_path / "first", "--from-scratch", "--minutes", 0.05)
    monkeypatch.setattr(loop, "rate_factor", lambda step, done: 0)
    train(part, "-o", tmp_path / "next", "--warm-start", "--model", tmp_path / "first", "--minutes", 0.05, "--seed", 1)
    first, following = kind.load(tmp_path / "first"), kind.load(tmp_path / "next")
    assert following.training["before"] == first.training
    for name, array in first.network.parameters().items():
        np.testing.assert_array_equal(following.network.parameters()[name], array)


def test_the_rate_scale_scales_a_step(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "rate_factor", lambda step, done: step == 1)
    start, moved = reader.new_reader(ALPHABET, 0).cuts.params["bias"], []
    for scale in (1, 0.5):
        train("reader", "-o", tmp_path / str(scale), "--from-scratch", "--minutes", 0.05, "--rate-scale", scale)
        moved.append(ReaderModel.load(tmp_path / str(scale)).network.cuts.params["bias"] - start)
    assert np.abs(moved[0]).min() > 0
    np.testing.assert_allclose(moved[1], moved[0] / 2, rtol=1e-3)


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    options = "--from-scratch", "--minutes", 0.35, "--seed", 3
    train("reader", "-o", tmp_path / "whole", *options)
    step = loop.Run._step

    def dying(self, *args):
        if self.progress.steps == 20:
            raise KeyboardInterrupt
        step(self, *args)

    with monkeypatch.context() as patch:
        patch.setattr(loop.Run, "_step", dying)
        assert train("reader", "-o", tmp_path / "parts", *options).exit_code == 130
    assert 0 < progress(tmp_path / "parts", "reader")["steps"] <= 20
    refused = train("reader", "-o", tmp_path / "parts", *options)
    assert (refused.exit_code, "--resume" in refused.stderr) == (1, True)
    assert train("reader", "-o", tmp_path / "parts", "--resume").exit_code == 0
    whole, parts = (ReaderModel.load(tmp_path / name).network.state() for name in ("whole", "parts"))
    assert all(np.array_equal(whole[name], parts[name]) for name in whole)


@pytest.mark.parametrize("described", [True, False])
def test_a_run_resumes_with_its_own_layers_after_the_defaults_change(tmp_path, monkeypatch, described):
    def deeper(characters):
        reader = tiny_reader(characters)
        reader.trunk.layers.append(nn.Residual(nn.Conv(32, 32, (1, 3))))
        return reader

    with monkeypatch.context() as patch:
        patch.setattr(Reader, "new", deeper)
        train("reader", "-o", tmp_path, "--from-scratch", "--minutes", 0.02)
    before = ReaderModel.load(tmp_path)
    if not described:
        path = tmp_path / "checkpoints/reader.json"
        path.write_text(json.dumps({k: v for k, v in json.loads(path.read_bytes()).items() if k != "network"}))
    assert train("reader", "-o", tmp_path, "--resume", "--minutes", 0.05).exit_code == 0
    after = ReaderModel.load(tmp_path)
    assert after.network.state().keys() == before.network.state().keys()
    assert after.training["steps"] > before.training["steps"]


def test_fine_tuning_reports_both_scores_and_lists_wrong_labels(tmp_path, materials):
    write_samples(tmp_path / "data", generate.words(materials, 14, seed=1), "crops")
    (tmp_path / "data/truth.jsonl").unlink()
    labels = tmp_path / "data/labels.tsv"
    rows = labels.read_text("utf-8").splitlines()
    wrong = [row.split("\t")[0] + "\tquite another long text" for row in rows[:3]]
    labels.write_text("\n".join(wrong + rows[3:]), "utf-8")
    result = train("reader", "-o", tmp_path / "model", "--data", tmp_path / "data", "--minutes", 0.03)
    assert result.exit_code == 0, result.output
    assert all(word in result.stdout for word in ("before", "after", "your data", "general text"))
    assert "quite another long text" in (tmp_path / "model" / reader.SUSPECTS).read_text("utf-8")


def test_a_run_that_makes_things_worse_keeps_the_old_weights_and_says_so(tmp_path, monkeypatch):
    scores = iter([80.0, 70.0])
    monkeypatch.setattr(reader.ReaderTask, "validate", lambda self: {"your fonts": next(scores)})
    result = train("reader", "-o", tmp_path, "--add-chars", "Ж", "--minutes", 0.03)
    assert "no better" in result.stdout
    kept, bundled = ReaderModel.load(tmp_path), ReaderModel.load(BUNDLED)
    assert kept.alphabet == ALPHABET + "Ж"
    assert all(
        np.array_equal(array, bundled.network.trunk.state()[n]) for n, array in kept.network.trunk.state().items()
    )


def test_added_characters_keep_what_was_learnt(tmp_path, materials):
    """The decoder is the same for both, since that of two scripts searches otherwise."""
    DetectorModel.load(BUNDLED).save(tmp_path)
    reader.with_characters(ReaderModel.load(BUNDLED), "αβγ→").save(tmp_path)
    grown, bundled = ocr.Pipeline.load(tmp_path), ocr.Pipeline.load()
    grown = replace(grown, decoder=bundled.decoder)
    crops = [sample.image for sample in generate.words(materials, 12)]
    assert [grown.read(crop, True).text for crop in crops] == [bundled.read(crop, True).text for crop in crops]


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["reader"], 1, "nothing new"),
        (["reader", "--resume"], 1, "no checkpoint"),
        (["reader", "--add-chars", "写"], 1, "no font draws '写'"),
        (["detector", "--add-chars", "x"], 2, "for the reader"),
        (["reader", "--from-scratch", "--device", "cuda"], 1, "needs an NVIDIA GPU"),
    ],
)
def test_mistakes_get_a_clear_message(args, status, words, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    result = train(*args, "-o", tmp_path)
    assert (result.exit_code, words in result.stderr) == (status, True)
    assert not list(tmp_path.iterdir())


def test_another_model_is_never_overwritten(tmp_path):
    DetectorModel(tiny_detector()).save(tmp_path)
    assert "would be lost" in train("detector", "-o", tmp_path, "--from-scratch").stderr


@pytest.mark.parametrize(("device", "seeds", "size"), [("cpu", ["7/1/0", "7/1/1"], 1), ("cuda", ["7/0"], 3)])
def test_workers_give_the_mean_of_their_batches_gradients(device, seeds, size, materials, monkeypatch):
    """NumPy stands in for CuPy: this tests how batches reach the device, not the device."""
    monkeypatch.setattr(gradients, "array_module", lambda device: np)
    network = reader.new_reader(ALPHABET, 0)
    source = ReaderSource(Writer(materials), StripGeometry(), network.gap, width=300, gpu_size=3)
    alone = []
    for seed in seeds:
        reader.learn(network, source.batch(Random(seed), size))
        alone.append(network.gradients())
    with gradients.gradients(network, reader.learn, source, "7", 2, device) as at_step:
        _, found = at_step(1)
    for name, gradient in found.items():
        np.testing.assert_allclose(gradient, np.mean([one[name] for one in alone], axis=0), atol=1e-5)


def test_detector_targets_mark_the_ink(materials):
    """Tiles have more edges under their cores than elsewhere, however they were turned and scaled."""
    source = DetectorSource(Writer(materials), [], empty_tiles=0)
    batches = [source.batch(Random(seed)) for seed in range(4)]
    pixels, targets = (np.concatenate([batch[name] for batch in batches]) for name in ("pixels", "targets"))
    edges = np.abs(pixels[:, ::2, ::2].astype(int) - pixels[:, 1::2, 1::2]).sum(axis=3)
    core = targets[..., 0] > 0.5
    assert edges[core].mean() > 2 * edges[~core].mean()
    np.testing.assert_allclose(np.hypot(*targets[core][:, 2:4].T), 1, atol=1e-4)


def test_the_curves_are_plotted(tmp_path):
    points = [loop.Validation(minutes, 1 / (1 + minutes), {"your data": 50 + minutes}) for minutes in range(3)]
    summary.plot_curves("reader", loop.Progress(validations=points, best=2), tmp_path / "curves.png")
    assert images.load(tmp_path / "curves.png").std() > 5


def test_a_warm_start_keeps_a_lexicon_larger_than_its_materials_give():
    task = tasks.make_task(Plan("reader", from_scratch=True, warm_start=True), print)
    np.testing.assert_array_equal(task.model.lexicon.keys, ReaderModel.load(BUNDLED).lexicon.keys)
