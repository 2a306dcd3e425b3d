"""The segmenter, the classifier and the trunk that they share."""

import numpy as np
import pytest

from core_ml import nn
from core_ml.nn.check import numerical_gradient, relative_error
from ocr import geometry
from ocr.classification import NeuralClassifier
from ocr.networks import Reader, Row, span_probes
from ocr.segmentation import Segmentation, WindowSegmenter, cuts_between, peaks
from ocr.strips import Strip
from ocr.training.reader import learn


def strips(*widths):
    rng = np.random.default_rng(0)
    return [Strip(rng.normal(size=(32, w)).astype(np.float32), geometry.box_band(w, 32)) for w in widths]


@pytest.fixture(scope="module")
def reader():
    reader = Reader.new(3).initialise(np.random.default_rng(0))
    for name, value in reader.parameters().items():
        value += 0.1 * name.endswith("bias")  # so that the gaps do not stay zero by themselves
        value *= 0.5
    return reader.folded()


def test_peaks_are_found_between_the_scored_places():
    x = np.arange(1, 64, 2)
    cuts, odds = peaks(np.maximum(3 - 0.5 * (x - 20.4) ** 2, -1 - 0.5 * (x - 41) ** 2), 0.1)
    np.testing.assert_allclose(cuts, [0, 20.4, 41, 64])
    assert odds[1] > 0 > odds[2]


def test_spans_skip_doubtful_cuts_only():
    lattice = Segmentation.of(np.array([0, 10, 20, 30, 40]), np.array([0, -1, 6, -1, 0]), skips=2)
    assert lattice.spans.tolist() == [[0, 10], [0, 20], [10, 20], [20, 30], [20, 40], [30, 40]]


def test_true_cuts_lie_midway_between_the_ink():
    boxes = np.array([[[a, 4], [b, 4], [b, 28], [a, 28]] for a, b in ((4, 14), (18, 30), (30, 40), (40, 50))])
    np.testing.assert_allclose(cuts_between(strips(64)[0], boxes), [4, 16, 30, 40, 50])


def test_a_strip_scores_the_same_alone_as_among_others(reader):
    segmenter, classifier = WindowSegmenter(reader), NeuralClassifier(reader, "ab ")
    spans = np.array([[0, 9.5], [20, 52]])
    together, alone = strips(36, 52, 100), strips(36, 52, 100)[1:2]
    np.testing.assert_allclose(segmenter.scores(together)[1], segmenter.scores(alone)[0], atol=1e-3)
    among = classifier.classify(together, [spans / 2, spans, spans])[1]
    np.testing.assert_allclose(among, classifier.classify(alone, [spans])[0], atol=1e-3)
    assert among.shape == (2, 3)
    assert (np.exp(among).sum(axis=1) < 1).all()


def test_the_whole_readers_gradient():
    rng = np.random.default_rng(0)
    trunk = nn.Sequential(
        nn.Sequential(nn.Conv(1, 2, (4, 4), (32, 4), padding=(0, 0), first=True), nn.BatchNorm(2), nn.Sigmoid()),
        nn.Residual(nn.Conv(2, 2, (1, 3), dilation=(1, 2))),
    )
    reader = Reader(trunk, nn.Conv(2, 2, (1, 3)), nn.Sequential(nn.Dense(7, 3))).initialise(rng)
    reader.convert(lambda array: array.astype(float))
    row = Row.of([strip.pixels for strip in strips(16, 24)], reader.gap)
    batch = vars(row) | {
        "pixels": row.pixels.astype(float),
        "bumps": rng.random(row.pixels.shape[2] // 2),
        "probes": span_probes(np.array([[1, 7.5], [7.5, 15]]), 16),
        "labels": np.array([2, 0]),
    }
    learn(reader, batch)
    for name, found in reader.gradients().items():
        assert relative_error(found, numerical_gradient(lambda: learn(reader, batch), reader.parameters()[name])) < 1e-5
