"""Random fields, cut from one table: drawing fresh normal numbers would cost more than the rest of a sample."""

import math
from functools import cache
from random import Random

import cv2
import numpy as np

from synth.warps import Size

_TABLE = 1 << 20


@cache
def _table() -> np.ndarray:
    return np.random.default_rng(0).standard_normal(2 * _TABLE, np.float32)


def white_noise(rng: Random, shape: tuple[int, ...]) -> np.ndarray:
    """Standard normal values. The result may be a view of the table: do not change it."""
    count, start = math.prod(shape), rng.randrange(_TABLE)
    values = _table()[start : start + count]
    return (values if len(values) == count else np.resize(values, count)).reshape(shape)


def smooth_noise(rng: Random, size: Size, grain: tuple[float, ...]) -> np.ndarray:
    """A (height, width) field of deviation about 0.7, whose blobs are `grain` = (x, y) pixels across."""
    return cv2.resize(white_noise(rng, (int(size[1] / grain[1]) + 2, int(size[0] / grain[0]) + 2)), size)
