"""Strips: lines of text cut out, straightened and made grey, in the same way for training and for reading."""

import math
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from ocr import geometry
from ocr.pyramid import Pyramid

COLUMN = 4  # a strip's width is a multiple of this
_PIECE = 2048  # columns cut at once: OpenCV's remap takes no side over 32,767


@dataclass(frozen=True)
class StripGeometry:
    """How a line becomes a strip. A model stores its own."""

    height: int = 32
    stretch: float = 1.15  # narrow letters need the room
    extra_width: float = 0.7  # in strip heights: short crops, often seen at a slant, gain most
    side_margin: float = 0.3  # round a detected line's ink, in line heights
    vertical_margin: float = 0.1

    def padded(self, band: np.ndarray) -> np.ndarray:
        return geometry.grown(band, *(self.side_margin, self.vertical_margin) * 2)

    def cut(self, image: Pyramid, band: np.ndarray, stretch: float = 1.0) -> "Strip":
        """The strip that shows exactly `band`."""
        length, height = geometry.band_size(band)
        aspect = length / max(height, 1.0)
        width = COLUMN * max(3, round(self.height * stretch * (self.stretch * aspect + self.extra_width) / COLUMN))
        return Strip(principal_grey(straightened(image, band, width, self.height)), band)


@dataclass(frozen=True, eq=False)
class Strip:
    pixels: np.ndarray  # (height, width) float32 of mean 0 and deviation near 1
    band: np.ndarray  # the part of the image that it shows
    cache: dict[Any, Any] = field(default_factory=dict)  # for work that stages share

    @property
    def width(self) -> int:
        return self.pixels.shape[1]

    def x_of(self, points: np.ndarray) -> np.ndarray:
        """Where along the strip (n, 2) points of the image lie."""
        return geometry.along(self.band, points) * self.width


def straightened(image: Pyramid, band: np.ndarray, width: int, height: int) -> np.ndarray:
    """What `band` shows, as an RGB rectangle of that size."""
    level = max(0, math.floor(math.log2(max(geometry.band_size(band)[1], 1) / (0.85 * height))))
    top, bottom = (geometry.rungs(band, (np.arange(width) + 0.5) / width) / 2**level - 0.5).astype(np.float32)
    v = (np.arange(height, dtype=np.float32)[:, None] + 0.5) / height
    x, y = (top[:, axis] + v * (bottom[:, axis] - top[:, axis]) for axis in (0, 1))
    pieces = [_sampled(image[level], x[:, i : i + _PIECE], y[:, i : i + _PIECE]) for i in range(0, width, _PIECE)]
    return np.hstack(pieces)


def _sampled(image: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    if max(image.shape) > 32000:
        top, left = (int(np.clip(z.min(), 0, side - 1)) for z, side in zip((y, x), image.shape, strict=False))
        image, x, y = image[top : top + 32000, left : left + 32000], x - left, y - top
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def principal_grey(rgb: np.ndarray) -> np.ndarray:
    """Project colours on the axis along which they vary most, so that red on green keeps its contrast.

    The sign makes the middle rows, where the ink is, brighter than the outer ones.
    """
    colours = rgb.reshape(-1, 3).astype(np.float32)
    mean = np.array(cv2.mean(rgb)[:3], np.float32)
    sample = colours[::7] - mean
    _, variances, axes = cv2.eigen(sample.T @ sample / len(sample))
    axis = axes[0] / (math.sqrt(max(variances[0, 0], 0)) + 2)
    grey = (colours @ axis - mean @ axis).reshape(rgb.shape[:2])
    margin = len(grey) // 6
    return grey if grey[margin:-margin].sum() >= 0 else -grey
