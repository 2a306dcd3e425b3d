"""Training the detector."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from core_ml import nn
from core_ml.nn import losses
from ocr.model import DetectorModel
from ocr.networks import DETECTOR_OUTPUTS, DETECTOR_STRIDE, GATE_STRIDE, Cascade, detector_input
from ocr.training.detector_data import DetectorSource
from ocr.training.task import Batch

VALIDATION_BATCHES = 16
SHAPE_WEIGHTS = (1.5, 0.3, 0.3, 0.4)  # of the outputs after the core
MISS_WEIGHT = 4.0  # to the gate, a cell of text counts this many times one without


def learn(network: Cascade, batch: Batch) -> float:
    inputs = detector_input(batch["pixels"]), batch["targets"], batch["weights"]
    return _learn_gate(network.gate, *inputs) + _learn_windows(network.windows, *inputs)


def _learn_gate(gate: nn.Layer, pixels: nn.Array, wanted: nn.Array, weights: nn.Array) -> float:
    logits, side = gate.forward(pixels, train=True), GATE_STRIDE // DETECTOR_STRIDE
    cells = len(logits), logits.shape[1], side, logits.shape[2], side, 1
    text = (2 * wanted[..., 0].reshape(cells).sum(axis=4).sum(axis=2) / side).clip(0, 1)
    shares = (weights.reshape(cells).min(axis=2).min(axis=3) + (MISS_WEIGHT - 1) * text) / text.size
    loss, gradient = losses.binary_cross_entropy(logits, text, shares)
    gate.backward(gradient)
    return loss


def _learn_windows(network: nn.Layer, pixels: nn.Array, wanted: nn.Array, weights: nn.Array) -> float:
    xp, given = nn.module_of(pixels), network.forward(pixels, train=True)
    logits, core = xp.ascontiguousarray(given[..., 0]), xp.ascontiguousarray(wanted[..., 0])
    entropy, d_entropy = losses.binary_cross_entropy(logits, core, weights * (6 / weights.size))
    overlap, d_overlap = losses.dice(logits, core, weights)
    inside = core > 0
    shares = (core[inside] / (core.sum() + 100))[:, None] * xp.asarray(SHAPE_WEIGHTS, np.float32)
    shape, d_shape = losses.huber(given[inside][:, 1:], wanted[inside][:, 1:], shares, delta=0.2)
    gradient = xp.zeros_like(given)
    gradient[..., 1:][inside] = d_shape
    gradient[..., 0] = d_entropy + d_overlap
    network.backward(gradient)
    return entropy + overlap + shape


def new_network(seed: int) -> Cascade:
    network = Cascade.new().initialise(np.random.default_rng(seed))
    network.gate.layers[-1].params["weight"] *= 0.05
    head = network.windows.layers[-2].params
    head["weight"] *= 0.05
    head["bias"][:: len(DETECTOR_OUTPUTS)] = -2.5  # most windows hold no text
    return network


@dataclass
class DetectorTask:
    model: DetectorModel
    training: DetectorSource
    held_out: Mapping[str, DetectorSource]  # validation sets by name, the one that matters most first
    name = "detector"
    phases = (0.0,)
    learn = staticmethod(learn)

    @property
    def network(self) -> Cascade:
        return self.model.network

    def reshape(self, parts: Mapping[str, Any]) -> None:
        self.model = replace(self.model, network=Cascade(**parts))

    def source(self, phase: int) -> DetectorSource:
        return self.training

    def validate(self) -> dict[str, float]:
        network = nn.fold(self.network.windows)
        return {name: _window_f1(network, source) for name, source in self.held_out.items()}

    def export(self, folder: Path, record: dict[str, Any]) -> None:
        replace(self.model, training=record | {"before": self.model.training}).save(folder)

    def finish(self, folder: Path) -> None:
        pass


def _window_f1(network: nn.Layer, source: DetectorSource) -> float:
    """On tiles that are the same every time."""
    shared, total = 0.0, 1.0
    for seed in range(VALIDATION_BATCHES):
        batch = source.batch(Random(f"validation/{seed}"))
        found, true = network.forward(detector_input(batch["pixels"]))[..., 0] > 0, batch["targets"][..., 0] > 0.5
        shared += 2 * float(batch["weights"][found & true].sum())
        total += float(batch["weights"][found].sum() + batch["weights"][true].sum())
    return 100 * shared / total
