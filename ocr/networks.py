"""The networks: their default shapes, and how strips pass through the reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core_ml import nn
from core_ml.nn import Array
from ocr.strips import COLUMN

DETECTOR_STRIDE = 2  # pixels between the windows that it scores
GATE_STRIDE = 16  # the side of the cells that the gate scores
DETECTOR_OUTPUTS = ("core", "log_height", "cos", "sin", "shear")
HEIGHT_UNIT = 16.0  # the text height at which log_height is 0
CORE = 0.44  # the share of a line's height, round its middle, in which windows are positive
CUT_STRIDE = 2  # pixels between the places that the segmenter scores


def _block(inputs: int, outputs: int, kernel: tuple[int, int], stride: tuple[int, int], **more: Any) -> nn.Sequential:
    return nn.Sequential(nn.Conv(inputs, outputs, kernel, stride, bias=False, **more), nn.BatchNorm(outputs), nn.ReLU())


def _residual(channels: int, kernel: tuple[int, int] = (3, 3), dilation: int = 1) -> nn.Residual:
    return nn.Residual(*_block(channels, channels, kernel, (1, 1), dilation=(1, dilation)).layers)


def _coarser(channels: int, wide: int, *inner: nn.Layer) -> nn.Residual:
    """Add what is seen at half the resolution, where a window covers twice as much."""
    back = nn.Conv(wide, 4 * channels, (1, 1), bias=False), nn.DepthToSpace(2, 2), nn.BatchNorm(channels)
    return nn.Residual(_block(channels, wide, (3, 3), (2, 2)), *inner, *back)


class Cascade(nn.Layer):
    """The detector's networks. Each takes RGB of sides that are multiples of `GATE_STRIDE`.

    The cheap `gate` gives the log-odds that a cell holds part of a core. Where that may be so, `windows` gives the
    `DETECTOR_OUTPUTS` for a window every 2 px.
    """

    def __init__(self, gate: nn.Sequential, windows: nn.Sequential) -> None:
        super().__init__()
        self.gate, self.windows = gate, windows

    @classmethod
    def new(cls) -> "Cascade":
        gate = nn.Sequential(
            _block(3, 16, (4, 4), (4, 4), first=True),
            _block(16, 32, (3, 3), (2, 2)),
            _block(32, 48, (3, 3), (2, 2)),
            *(_residual(48) for _ in range(3)),
            nn.Conv(48, 1, (1, 1)),
        )
        windows = nn.Sequential(
            _block(3, 16, (4, 4), (2, 2), first=True),
            _block(16, 32, (3, 3), (2, 2)),
            _coarser(32, 64, _residual(64), _coarser(64, 96, _residual(96), _residual(96)), _residual(64)),
            nn.ReLU(),
            nn.Conv(32, 4 * len(DETECTOR_OUTPUTS), (3, 3)),
            nn.DepthToSpace(2, 2),
        )
        return cls(gate, windows)

    def children(self) -> Mapping[str, nn.Layer]:
        return {"gate": self.gate, "windows": self.windows}

    def folded(self) -> "Cascade":
        return Cascade(*map(nn.fold, self.children().values()))


def core_inset(length: float, height: float) -> float:
    """How far inside each end of a line its core stops, so that neighbours stay apart."""
    return 0.15 * min(length, height)


def detector_input(rgb: Array) -> Array:
    x = rgb.astype(np.float32)
    x -= 128
    x *= 1 / 64
    return x


@dataclass(frozen=True)
class Row:
    """Strips laid end to end, so that one pass with large matrix products serves them all.

    The gaps between them are set to zero after each block, so each strip gets the result that it would get alone.
    """

    pixels: Array  # (1, height, width, 1)
    starts: Array  # of each strip, in pixels
    widths: Array
    gaps: Array  # the feature columns that belong to no strip

    @classmethod
    def of(cls, strips: Sequence[np.ndarray], gap: int) -> "Row":
        widths = np.array([strip.shape[1] for strip in strips])
        ends = np.cumsum(widths + gap * COLUMN)
        starts = ends - widths - gap * COLUMN
        pixels = np.zeros((len(strips[0]), ends[-1] + -ends[-1] % (4 * COLUMN)), np.float32)
        free = np.ones(pixels.shape[1] // COLUMN, bool)
        for strip, start, width in zip(strips, starts.tolist(), widths.tolist(), strict=True):
            pixels[:, start : start + width] = strip
            free[start // COLUMN : (start + width) // COLUMN] = False
        return cls(pixels[None, :, :, None], starts, widths, np.flatnonzero(free))

    def clear_gaps(self, x: Array) -> Array:
        by_column = x.reshape(x.shape[1], self.pixels.shape[2] // COLUMN, -1)
        by_column[:, self.gaps] = 0
        return by_column.reshape(x.shape)


def span_probes(spans: np.ndarray, width: int) -> np.ndarray:
    """For (n, 2) spans of a strip: the feature columns at their left edge, middle and right edge, and their width."""
    left, right = spans.T
    columns = (np.stack([left, (left + right) / 2, right], axis=1) / COLUMN - 0.5).clip(0, width // COLUMN - 1)
    return np.column_stack([columns, np.minimum(right - left, 96) / 16]).astype(np.float32)


class Reader(nn.Layer):
    """One trunk that looks along a strip, with a head for the segmenter and a head for the classifier.

    The classifier's classes are the alphabet's characters and then "nothing": a span that is not one whole character.
    """

    def __init__(self, trunk: nn.Sequential, cuts: nn.Layer, classes: nn.Sequential) -> None:
        super().__init__()
        self.trunk, self.cuts, self.classes = trunk, cuts, classes
        reaches = (layer.padding[1] for _, layer in self.walk() if isinstance(layer, nn.Conv))
        self.gap = max(reaches)  # columns between the strips of a row

    @classmethod
    def new(cls, characters: int) -> "Reader":
        trunk = nn.Sequential(
            _block(1, 32, (4, 4), (2, 2), first=True),
            _block(32, 64, (3, 3), (2, 2)),
            _residual(64),
            _residual(64),
            _block(64, 128, (2, 1), (2, 1)),
            _residual(128),
            _residual(128),
            _block(128, 192, (4, 1), (4, 1)),
            *(_residual(192, (1, 3), dilation) for dilation in (1, 2, 3, 1, 2)),
        )
        classes = nn.Sequential(nn.Dense(3 * 192 + 1, 256), nn.ReLU(), nn.Dense(256, characters + 1))
        return cls(trunk, nn.Conv(192, COLUMN // CUT_STRIDE, (1, 3)), classes)

    def children(self) -> Mapping[str, nn.Layer]:
        return {"trunk": self.trunk, "cuts": self.cuts, "classes": self.classes}

    def folded(self) -> "Reader":
        return Reader(*map(nn.fold, self.children().values()))

    def features(self, row: Row, train: bool = False) -> Array:
        """(columns, channels)."""
        x = row.pixels
        for block in self.trunk.layers:
            x = row.clear_gaps(block.forward(x, train))
        return x[0, 0]

    def cut_logits(self, features: Array, train: bool = False) -> Array:
        """The log-odds of a cut, at x = 1, 3, 5..."""
        return self.cuts.forward(features[None, None], train).ravel()

    def class_logits(self, features: Array, probes: Array, train: bool = False) -> Array:
        """(spans, classes), for the rows of `span_probes`."""
        sampler = nn.Interpolate(probes[:, :3])
        if train:
            self._sampler = sampler
        seen = sampler.forward(features).reshape(len(probes), -1)
        return self.classes.forward(nn.module_of(seen).hstack([seen, probes[:, 3:]]), train)

    def backpropagate(self, row: Row, d_cuts: Array, d_classes: Array) -> None:
        d_seen = self.classes.backward(d_classes)[:, :-1].reshape(len(d_classes), 3, -1)
        dx = self._sampler.backward(d_seen) + self.cuts.backward(d_cuts.reshape(1, 1, -1, COLUMN // CUT_STRIDE))
        for block in reversed(self.trunk.layers):
            dx = block.backward(row.clear_gaps(dx))
