"""Colour: grounds to write on, and lettering painted over them."""

import math
from random import Random

import cv2
import numpy as np

from synth.lettering import Lettering
from synth.materials import Materials
from synth.noise import smooth_noise
from synth.warps import Size

LEAST_CONTRAST = 40.0  # distance in RGB between ink and ground


def _any_colour(rng: Random) -> np.ndarray:
    return np.array([255 * rng.random(), 255 * rng.random(), 255 * rng.random()], np.float32)


def _distance(a: np.ndarray, b: np.ndarray) -> float:
    return math.dist(a.tolist(), b.tolist())


def colours(materials: Materials, rng: Random, printed: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """An ink and a ground: mostly a pair seen on real signs, sometimes any two, even of equal brightness."""
    if printed:
        ground = np.full(3, 255, np.float32) if rng.random() < 0.4 else rng.uniform(180, 240) + _any_colour(rng) / 17
        ink = (rng.uniform(0, 140) + _any_colour(rng) / 10) * (rng.random() < 0.75)
        return (ink, ground) if rng.random() < 0.88 else (ground, ink)
    if rng.random() < 0.75:
        ink, ground = materials.palette[rng.randrange(len(materials.palette))].astype(np.float32)
    else:
        ink, ground = _any_colour(rng), _any_colour(rng)
    return ink_for(ground, 0, ink, rng), ground


def ink_for(ground: np.ndarray, clutter: float, wished: np.ndarray, rng: Random) -> np.ndarray:
    """The wished colour if it is legible on a ground of that mean and deviation, else one that is."""
    needed = LEAST_CONTRAST + 2.2 * clutter
    for _ in range(3):
        if _distance(wished, ground) >= needed:
            return wished
        wished = _any_colour(rng)
    return np.where(ground > 127, 0, 255).astype(np.float32)


def photo_patch(materials: Materials, rng: Random, size: Size, zoom: tuple[float, float] = (0.7, 4)) -> np.ndarray:
    photo = materials.background(rng)
    factor = max(zoom[0] * (zoom[1] / zoom[0]) ** rng.random(), size[0] / photo.shape[1], size[1] / photo.shape[0])
    width, height = max(1, int(size[0] / factor)), max(1, int(size[1] / factor))
    x, y = rng.randint(0, photo.shape[1] - width), rng.randint(0, photo.shape[0] - height)
    patch = cv2.resize(photo[y : y + height, x : x + width], size)
    return cv2.flip(patch, rng.choice((-1, 0, 1, 1))) if rng.random() < 0.6 else patch


def flat(colour: np.ndarray, size: Size) -> np.ndarray:
    image = np.empty((size[1], size[0], 3), np.uint8)
    return cv2.rectangle(image, (0, 0), size, colour.tolist(), cv2.FILLED)


def surface(materials: Materials, rng: Random, size: Size, colour: np.ndarray, roughness: float) -> np.ndarray:
    """`colour`, with a real photo's texture at a deviation in RGB of `roughness` at most."""
    if roughness < 1 or not materials.backgrounds:
        return flat(colour, size)
    patch = photo_patch(materials, rng, size)
    mean, clutter = statistics(patch)
    gain = min(1.0, roughness / max(clutter, 1))
    red, green, blue = (colour - gain * mean).tolist()
    return cv2.transform(patch, np.array([[gain, 0, 0, red], [0, gain, 0, green], [0, 0, gain, blue]], np.float32))


def statistics(image: np.ndarray) -> tuple[np.ndarray, float]:
    """The mean colour, and the root mean square distance from it."""
    mean, deviation = cv2.meanStdDev(image)
    return mean.ravel(), math.hypot(*deviation.ravel().tolist())


def blend(image: np.ndarray, paint: np.ndarray, mask: np.ndarray) -> np.ndarray:
    alpha = mask.astype(np.float32)
    return cv2.blendLinear(paint, image, alpha, 255 - alpha)


def paint(
    ground: np.ndarray, lettering: Lettering, ink: np.ndarray, materials: Materials, rng: Random, plain: bool = False
) -> np.ndarray:
    """Paint lettering on a ground of its size. The ink is changed if the ground would hide it."""
    size, (mean, clutter) = lettering.size, statistics(ground)
    ink = ink_for(mean, clutter, ink, rng)
    contrast = _distance(ink, mean)
    if lettering.trim is not None:
        ground = blend(ground, flat(_trim_colour(lettering.trim_kind, ink, mean, rng), size), lettering.trim)
    roll, mask = 1.0 if plain else rng.random(), lettering.ink
    if roll < 0.12:  # uneven ink: gradients, reflections, letters of several colours
        field = smooth_noise(rng, size, (rng.uniform(15, 200), rng.uniform(10, 60)))
        mask = (mask * np.clip(0.85 + 0.3 * field, 0.5, 1)).astype(np.uint8)
    elif roll < 0.19:
        return _in_relief(blend(ground, flat(mean + (ink - mean) * rng.uniform(0.3, 0.9), size), mask), mask, rng)
    return blend(ground, surface(materials, rng, size, ink, 0.25 * contrast if roll > 0.85 and not plain else 0), mask)


def _in_relief(image: np.ndarray, mask: np.ndarray, rng: Random) -> np.ndarray:
    """Cast or carved letters: the edges that face the light are bright, and the opposite ones dark."""
    angle, steps = rng.uniform(0, 2 * math.pi), np.array([-1, 0, 1])
    slope = cv2.filter2D(mask, cv2.CV_16S, (steps * math.cos(angle) + steps[:, None] * math.sin(angle)) / 3)
    return cv2.addWeighted(image, 1, cv2.merge([slope] * 3), rng.uniform(0.1, 0.4), 0, dtype=cv2.CV_8U)


def _trim_colour(kind: str, ink: np.ndarray, ground: np.ndarray, rng: Random) -> np.ndarray:
    contrast = _distance(ink, ground)
    if kind == "neon":
        colour = 0.45 * ground + 0.35 * ink + 0.2 * _any_colour(rng)
    elif kind == "outline":
        colour = ink_for(ink, contrast / 5, _any_colour(rng), rng)
    else:
        colour = ground * rng.uniform(0.1, 0.7)
    fuses_with_ink = _distance(colour, ink) < 0.45 * contrast
    return 0.6 * ground + 0.4 * ink if fuses_with_ink else colour


def rough(rng: Random, ink: np.ndarray, ground: np.ndarray) -> float:
    """A roughness for the ground that leaves the ink legible; half of all grounds are smooth."""
    return max(0.0, rng.uniform(-0.3, 0.3)) * _distance(ink, ground)
