"""What light, lens, sensor and compression do to a picture. None of it moves the text.

Each effect takes an RGB image, a random source and the height of the smallest text in pixels, by which it is limited
so that the text stays legible.
"""

import math
from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from synth.noise import smooth_noise, white_noise
from synth.paint import blend, flat, statistics

Effect = Callable[[np.ndarray, Random, float], np.ndarray]


def uneven_light(image: np.ndarray, rng: Random, text_height: float) -> np.ndarray:
    """Gradual shade, or the hard edge of a shadow."""
    size = image.shape[1::-1]
    field = smooth_noise(rng, size, (text_height * rng.uniform(2, 10), text_height * rng.uniform(1.5, 8)))
    shade = np.clip(0.5 + field * rng.choice((0.4, 0.4, 0.4, 4)), 0, 1) * rng.uniform(0.1, 0.42)
    light = cv2.convertScaleAbs(shade, alpha=-255, beta=255)
    return cv2.multiply(image, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), scale=1 / 255)


def glare(image: np.ndarray, rng: Random, text_height: float) -> np.ndarray:
    height, width = image.shape[:2]
    reach = max(text_height, min(height, width) / 4)
    across, down = (
        np.exp(-(((np.arange(n, dtype=np.float32) - rng.uniform(0, n)) / (reach * rng.uniform(0.5, 2))) ** 2))
        for n in (width, height)
    )
    return blend(image, flat(np.full(3, 255), (width, height)), np.outer(down, across * rng.uniform(40, 140)))


def defocus(image: np.ndarray, rng: Random, text_height: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), max(0.3, text_height * rng.uniform(0.015, 0.072)))


def motion_blur(image: np.ndarray, rng: Random, text_height: float) -> np.ndarray:
    length, angle = min(text_height * rng.uniform(0.08, 0.24), 40), rng.uniform(0, math.pi)
    reach = math.ceil(length / 2)
    y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    along, across = x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
    kernel = np.clip(length / 2 + 0.5 - np.abs(along), 0, 1) * np.clip(1 - np.abs(across), 0, 1)
    return cv2.filter2D(image, -1, kernel / kernel.sum())


def low_resolution(image: np.ndarray, rng: Random, text_height: float) -> np.ndarray:
    size, factor = image.shape[1::-1], min(1.0, max(rng.uniform(8, 18) / text_height, 0.2))
    small = cv2.resize(image, [max(1, round(n * factor)) for n in size], interpolation=cv2.INTER_AREA)
    return cv2.resize(small, size, interpolation=rng.choice((cv2.INTER_LINEAR, cv2.INTER_CUBIC)))


def sharpening(image: np.ndarray, rng: Random, text_height: float) -> np.ndarray:
    amount = rng.uniform(0.3, 1.5)
    return cv2.addWeighted(image, 1 + amount, cv2.blur(image, (rng.choice((3, 5)),) * 2), -amount, 0)


def sensor_noise(image: np.ndarray, rng: Random, text_height: float) -> np.ndarray:
    deviation = min(12.0, statistics(image)[1] * min(text_height, 30) / 130) * rng.random() ** 1.5
    if rng.random() < 0.5:
        noise = white_noise(rng, image.shape)
    else:
        noise = cv2.cvtColor(smooth_noise(rng, image.shape[1::-1], (rng.uniform(1, 2),) * 2), cv2.COLOR_GRAY2RGB)
    return cv2.addWeighted(image, 1, noise, deviation, 0, dtype=cv2.CV_8U)


def jpeg(image: np.ndarray, rng: Random, text_height: float) -> np.ndarray:
    quality = rng.randint(25 if text_height > 16 else 55, 95)
    decoded = cv2.imdecode(cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, quality))[1], cv2.IMREAD_COLOR)
    assert decoded is not None
    return decoded


def wires(image: np.ndarray, rng: Random, text_height: float) -> np.ndarray:
    """Thin things in front of the text: a fence, twigs, scratches."""
    (height, width), image = image.shape[:2], image.copy()
    colour, thickness = (rng.uniform(0, 255),) * 3, max(1, round(text_height * rng.uniform(0.02, 0.07)))
    for _ in range(rng.randint(1, 2 + int(width / text_height / 2))):
        x, y, angle = rng.uniform(0, width), rng.uniform(0, height), rng.uniform(0, math.pi)
        ends = [
            (round(x + t * math.cos(angle)), round(y + t * math.sin(angle))) for t in (-width - height, width + height)
        ]
        cv2.line(image, ends[0], ends[1], colour, thickness, cv2.LINE_AA)
    return image


# In the order in which they happen. One effect of a group is drawn, with the given chance.
STAGES: tuple[tuple[float, tuple[Effect, ...]], ...] = (
    (0.3, (uneven_light, uneven_light, uneven_light, glare)),
    (0.68, (defocus, defocus, defocus, motion_blur, low_resolution)),
    (0.12, (sharpening,)),
    (0.6, (sensor_noise,)),
    (0.4, (jpeg,)),
)


def photograph(image: np.ndarray, rng: Random, text_height: float, severity: float = 1.0) -> np.ndarray:
    """Apply a random choice of the effects; `severity` scales the chance of each."""
    for chance, effects in STAGES:
        if rng.random() < chance * severity:
            image = rng.choice(effects)(image, rng, text_height)
    return image
