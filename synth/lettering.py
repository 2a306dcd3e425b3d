"""Lettering: drawn text with its finish (weight, wear, outline, shadow, glow), as masks that are not yet coloured."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import cv2
import numpy as np

from synth.fonts import CAP_HEIGHT
from synth.noise import smooth_noise
from synth.sample import TextLine
from synth.typeset import Setting, Style, draw, shape_of
from synth.warps import Arc, Elastic, Size, Warp, bounds

MARGIN = 10  # room for a shadow or glow
TRIMS = ("outline", "shadow", "extrusion", "neon")


@dataclass(frozen=True)
class Lettering:
    ink: np.ndarray
    trim: np.ndarray | None  # drawn under the ink, in another colour
    trim_kind: str
    lines: tuple[TextLine, ...]

    @property
    def size(self) -> Size:
        return self.ink.shape[1], self.ink.shape[0]

    def warped(self, warp: Warp, size: Size) -> "Lettering":
        trim = None if self.trim is None else warp.apply(self.trim, size)
        lines = tuple(line.warped(warp) for line in self.lines)
        return Lettering(warp.apply(self.ink, size), trim, self.trim_kind, lines)

    def bent(self, radians: float) -> "Lettering":
        """Round an arc of that angle: an arch if it is positive, a bowl if negative."""
        width, height = self.size
        radius = math.copysign(max(width / abs(radians), 1.2 * height), radians)
        outline = np.stack(np.meshgrid(np.linspace(0, width, 9), (0, height)), axis=-1).reshape(-1, 2)
        left, top, right, bottom = bounds(Arc(radius, (width / 2, height / 2)).move(outline))
        return self.warped(Arc(radius, (width / 2, height / 2), (-left, -top)), (int(right - left), int(bottom - top)))

    def rippled(self, rng: Random) -> "Lettering":
        """As on cloth or creased paper. The ripples are lower than the margin, so no ink is lost."""
        return self.warped(Elastic.draw(rng, CAP_HEIGHT), self.size)


@cache
def _disc(diameter: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter, diameter))


def _shifted(mask: np.ndarray, x: float, y: float) -> np.ndarray:
    return cv2.warpAffine(mask, np.array([[1, 0, x], [0, 1, y]], float), mask.shape[::-1])


def dot_matrix(ink: np.ndarray, rng: Random) -> np.ndarray:
    pitch = rng.randint(3, 5)
    ramp = np.cos(np.pi * (np.arange(pitch) + 0.5 - pitch / 2) / pitch)
    dot = np.clip(np.outer(ramp, ramp if rng.random() < 0.75 else np.ones(pitch)) * 380, 0, 255).astype(np.uint8)
    height, width = ink.shape
    screen = np.tile(dot, (height // pitch + 1, width // pitch + 1))[:height, :width]
    return cv2.multiply(cv2.convertScaleAbs(cv2.blur(ink, (3, 3)), alpha=1.8), screen, scale=1 / 255)


def pixelated(ink: np.ndarray, rng: Random) -> np.ndarray:
    """The stairs of a thermal printer or a one-bit screen."""
    (height, width), pitch = ink.shape, rng.uniform(1.6, 2.8)
    coarse = cv2.resize(ink, (int(width / pitch), int(height / pitch)), interpolation=cv2.INTER_LINEAR)
    _, dots = cv2.threshold(coarse, 90, 255, cv2.THRESH_BINARY)
    return cv2.resize(dots, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)


def hollow(ink: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, _disc(3))


def worn(ink: np.ndarray, rng: Random) -> np.ndarray:
    """Ink that has faded in specks or, from a print head, in streaks; never to nothing."""
    grain = (rng.uniform(1.5, 3), 60) if rng.random() < 0.3 else (rng.uniform(2, 6),) * 2
    kept = np.clip(smooth_noise(rng, ink.shape[::-1], grain) * 0.45 + rng.uniform(0.75, 1.1), 0.25, 1)
    return (ink * kept).astype(np.uint8)


def trim(kind: str, ink: np.ndarray, rng: Random) -> np.ndarray:
    """The mask of one of the `TRIMS`."""
    angle, reach = rng.uniform(0, 2 * math.pi), rng.uniform(1.5, 5.5)
    x, y = reach * math.cos(angle), reach * math.sin(angle)
    match kind:
        case "outline":
            return cv2.dilate(ink, _disc(rng.choice((3, 5, 5, 7, 9))))
        case "shadow":
            return cv2.blur(_shifted(ink, x, y), (rng.choice((1, 3, 5)),) * 2)
        case "extrusion":
            return np.maximum.reduce([_shifted(ink, x * step, y * step) for step in (0.33, 0.67, 1)])
        case "neon":
            return cv2.convertScaleAbs(cv2.blur(cv2.blur(ink, (9, 9)), (7, 7)), alpha=rng.uniform(1, 2))
    raise ValueError(f"{kind!r} is not one of {TRIMS}")


def _finished(ink: np.ndarray, stroke: float, rng: Random, printed: bool) -> tuple[np.ndarray, int]:
    """The ink as it is made and worn, and how far that spreads it."""
    roll, spread = rng.random(), 0
    if stroke < 2 or (stroke < (4.5 if printed else 7) and rng.random() < (0.2 if printed else 0.35)):
        ink, spread = cv2.addWeighted(ink, 0.3, cv2.dilate(ink, _disc(3)), 0.7, 0), 1
    if roll < (0.08 if printed else 0.015):
        ink, spread = dot_matrix(ink, rng), spread + 1
    elif roll < (0.3 if printed else 0.03) and stroke > 2.5:
        ink, spread = pixelated(ink, rng), spread + 1
    elif roll > 0.98 and stroke > 6 and not printed:
        ink, spread = hollow(ink), 1
    if rng.random() < (0.3 if printed else 0.07):
        ink = worn(ink, rng)
    return ink, spread


def letter(
    settings: Sequence[Setting], style: Style, rng: Random, printed: bool = False, around: Sequence[Setting] = ()
) -> Lettering:
    """Draw the settings, and give them a finish: that of ink on paper if `printed`, else that of a sign.

    The settings `around` them are drawn alike, but are not part of the truth.
    """
    ink, origin = draw([*settings, *around], MARGIN)
    ink, spread = _finished(ink, shape_of(style.face).stroke, rng, printed)
    kind = "" if printed else rng.choices(("", *TRIMS), (75, 9, 7, 6, 3))[0]
    lines = tuple(setting.line(origin, spread) for setting in settings)
    return Lettering(ink, trim(kind, ink, rng) if kind else None, kind, lines)
