import json

import numpy as np
import pytest
from scipy.signal import correlate

from core_ml import nn
from core_ml.nn import losses, windows
from core_ml.nn.optimisers import AdamW, Momentum, Muon, orthogonalise


def network():
    block = nn.Residual(nn.Conv(16, 16, (3, 3), bias=False), nn.BatchNorm(16), nn.ReLU())
    return nn.Sequential(nn.Conv(3, 16, (4, 4), (2, 2)), nn.BatchNorm(16), block).initialise(np.random.default_rng(0))


@pytest.mark.parametrize("channels", [3, 16])
@pytest.mark.parametrize("shape", [(30, 7, 9), (1, 50, 61), (1, 3, 900)])
def test_convolution_equals_the_direct_sum_across_blocks(channels, shape, monkeypatch):
    monkeypatch.setattr(windows, "BLOCK_VALUES", 1)
    rng = np.random.default_rng(0)
    layer, x = nn.Conv(channels, 16, (3, 3)).initialise(rng), rng.normal(size=(*shape, channels)).astype(np.float32)
    kernel = layer.params["weight"][:, 5].reshape(1, 3, 3, channels)
    expected = correlate(np.pad(x, ((0, 0), (1, 1), (1, 1), (0, 0))), kernel, "valid")
    y = layer.forward(x)
    assert y.dtype == np.float32
    np.testing.assert_allclose(y[..., 5:6], expected, atol=2e-4)


def test_a_folded_or_rebuilt_network_predicts_the_same():
    net, x = network(), np.random.default_rng(1).normal(1, 2, (2, 12, 20, 3)).astype(np.float32)
    for _ in range(5):
        net.forward(x, train=True)
    folded = nn.fold(net)
    assert not any(isinstance(layer, nn.BatchNorm) for _, layer in folded.walk())
    np.testing.assert_allclose(folded.forward(x), net.forward(x), atol=1e-3)
    rebuilt = nn.build(json.loads(json.dumps(net.describe()))).load(net.state())
    np.testing.assert_array_equal(rebuilt.forward(x), net.forward(x))


def test_loading_names_a_missing_array():
    with pytest.raises(ValueError, match=r"0\.weight"):
        network().load({})


@pytest.mark.parametrize("kind", [Momentum, AdamW, Muon])
def test_optimisers_fit_a_linear_map(kind):
    rng = np.random.default_rng(0)
    x, truth = rng.normal(size=(64, 6)).astype(np.float32), rng.normal(size=(6, 3)).astype(np.float32)
    layer = nn.Dense(6, 3).initialise(rng)
    optimiser = kind({"weight": layer.params["weight"]}, rate=0.1)
    for step in range(1, 301):
        layer.backward(losses.huber(layer.forward(x, train=True), x @ truth, 1 / 64)[1])
        optimiser.step(layer.gradients(), step, 1 - step / 301)
    np.testing.assert_allclose(layer.params["weight"], truth, atol=0.02)


@pytest.mark.parametrize("rank", [2, 40])
def test_orthogonalise_evens_out_singular_values_and_survives_low_rank(rank):
    rng = np.random.default_rng(0)
    matrix = (rng.normal(size=(200, rank)) @ rng.normal(size=(rank, 20))).astype(np.float32)
    values = np.linalg.svd(orthogonalise(matrix), compute_uv=False)
    assert 0.6 < values[: min(rank, 20)].min() <= values.max() < 1.3
