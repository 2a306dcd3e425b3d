"""Changes of geometry. Each moves pixels and points alike, so the truth follows the image."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

import cv2
import numpy as np

Size = tuple[int, int]  # width, height
Fill = Sequence[float]  # the colour of what lay outside the image


class Warp(Protocol):
    def move(self, points: np.ndarray) -> np.ndarray: ...

    def apply(self, image: np.ndarray, size: Size, fill: Fill = ...) -> np.ndarray: ...


def _matrix(a: float, b: float, c: float, d: float, e: float, f: float, g: float = 0, h: float = 0) -> np.ndarray:
    return np.array((a, b, c, d, e, f, g, h, 1), float).reshape(3, 3)


@dataclass(frozen=True)
class Homography:
    """Any mix of shift, scale, shear, rotation and perspective. `a @ b` does b first."""

    matrix: np.ndarray

    @classmethod
    def shift(cls, x: float, y: float) -> "Homography":
        return cls(_matrix(1, 0, x, 0, 1, y))

    @classmethod
    def scale(cls, x: float, y: float, shear: float = 0.0) -> "Homography":
        return cls(_matrix(x, -shear * y, 0, 0, y, 0))

    @classmethod
    def turn(cls, degrees: float) -> "Homography":
        """Clockwise as seen, about the origin."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return cls(_matrix(cos, -sin, 0, sin, cos, 0))

    @classmethod
    def recede(cls, x: float, y: float, climb: float = 0.0) -> "Homography":
        """Perspective: a point is 1 + (x, y) · point times as far away as the origin. `climb` tilts the horizontals."""
        return cls(_matrix(1, 0, 0, climb, 1, 0, x, y))

    def __matmul__(self, other: "Homography") -> "Homography":
        return Homography(self.matrix.dot(other.matrix))

    def move(self, points: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(np.asarray(points, float).reshape(1, -1, 2), self.matrix).reshape(points.shape)

    def apply(self, image: np.ndarray, size: Size, fill: Fill = (0,)) -> np.ndarray:
        matrix, (height, width) = self.matrix, image.shape[:2]
        (a, b, _), (c, d, _), (e, f, g) = matrix.tolist()
        depth = abs(e * width / 2 + f * height / 2 + g)
        scale = max(math.hypot(a, c), math.hypot(b, d)) / depth
        while scale < 0.55 and min(width, height) >= 2:  # halve first, or thin strokes fall between the samples
            height, width, scale = height // 2, width // 2, scale * 2
            image = cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
            matrix = matrix * (2, 2, 1)
        return cv2.warpPerspective(image, _TO_CENTRES.dot(matrix).dot(_FROM_CENTRES), size, borderValue=fill)


# OpenCV counts from the first pixel's centre, and we from its corner.
_TO_CENTRES, _FROM_CENTRES = Homography.shift(-0.5, -0.5).matrix, Homography.shift(0.5, 0.5).matrix


def _grid(size: Size) -> tuple[np.ndarray, np.ndarray]:
    return np.arange(size[0], dtype=np.float32) + 0.5, np.arange(size[1], dtype=np.float32)[:, None] + 0.5


@dataclass(frozen=True)
class Arc:
    """Bend the horizontal through `source` round a circle, and put that point at `target`. Arches have radius > 0."""

    radius: float
    source: tuple[float, float]
    target: tuple[float, float] = (0.0, 0.0)

    def move(self, points: np.ndarray) -> np.ndarray:
        angle, reach = (points[..., 0] - self.source[0]) / self.radius, self.radius - (points[..., 1] - self.source[1])
        return np.stack([reach * np.sin(angle), self.radius - reach * np.cos(angle)], axis=-1) + self.target

    def apply(self, image: np.ndarray, size: Size, fill: Fill = (0,)) -> np.ndarray:
        (xs, ys), sign = _grid(size), math.copysign(1, self.radius)
        across, up = sign * (xs - self.target[0]), sign * (self.radius + self.target[1] - ys)
        x = np.arctan2(across, up) * self.radius + (self.source[0] - 0.5)
        y = (self.radius + self.source[1] - 0.5) - sign * np.sqrt(across**2 + up**2)
        return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderValue=fill)


@dataclass(frozen=True)
class Elastic:
    """Smooth ripples, as on cloth and creased paper: x is displaced by a wave along y, and y by a wave along x."""

    amplitude: float
    wavelengths: tuple[float, float]
    phases: tuple[float, float]

    @classmethod
    def draw(cls, rng: Random, text_height: float) -> "Elastic":
        wavelengths = (text_height * rng.uniform(4, 8), text_height * rng.uniform(4, 9))
        return cls(text_height * rng.uniform(0.03, 0.09), wavelengths, (rng.uniform(0, 6.3), rng.uniform(0, 6.3)))

    def _wave(self, position: np.ndarray, axis: int) -> np.ndarray:
        return self.amplitude * np.sin(position * (2 * math.pi / self.wavelengths[axis]) + self.phases[axis])

    def move(self, points: np.ndarray) -> np.ndarray:
        y = points[..., 1] + self._wave(points[..., 0], 0)
        return np.stack([points[..., 0] + self._wave(y, 1), y], axis=-1)

    def apply(self, image: np.ndarray, size: Size, fill: Fill = (0,)) -> np.ndarray:
        xs, ys = _grid(size)
        x = xs - self._wave(ys, 1)
        return cv2.remap(image, x - 0.5, ys - self._wave(x, 0) - 0.5, cv2.INTER_LINEAR, borderValue=fill)


def enclose(warp: Warp, polygons: np.ndarray, samples: int = 9) -> np.ndarray:
    """Move (..., k, 2) polygons so that they still hold what they held.

    A warp that bends straight lines makes an edge bulge past its corners; the edge is pushed out by that much.
    """
    steps = np.linspace(0, 1, samples)[:, None]
    edges = warp.move(polygons[..., None, :] + steps * (np.roll(polygons, -1, axis=-2) - polygons)[..., None, :])
    starts, ends = edges[..., 0, :], edges[..., -1, :]
    winding = np.sign(_cross(starts, ends).sum(axis=-1))[..., None, None]
    after = (ends - starts)[..., ::-1] * (1, -1) * winding  # the outward normal of the edge after each corner
    after /= np.maximum(np.linalg.norm(after, axis=-1, keepdims=True), 1e-9)
    bulge = ((edges - starts[..., None, :]) * after[..., None, :]).sum(axis=-1).max(axis=-1, keepdims=True)
    before, bulge_before = np.roll(after, 1, axis=-2), np.roll(bulge, 1, axis=-2)
    sine = _cross(before, after)[..., None]
    is_corner = np.abs(sine) > 0.4
    mitre = (bulge_before * after - bulge * before)[..., ::-1] * (1, -1) / np.where(is_corner, sine, 1)
    return starts + np.where(is_corner, mitre, np.maximum(bulge, bulge_before) * (before + after) / 2)


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def bounds(points: np.ndarray) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of (..., 2) points."""
    values = points.ravel().tolist()
    xs, ys = values[::2], values[1::2]
    return min(xs), min(ys), max(xs), max(ys)


def corners(width: float, height: float) -> np.ndarray:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], float)
