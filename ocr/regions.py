"""From positive windows to regions: each connected core is expanded to the line that it is the core of."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from core_ml.linear import normal_equation
from ocr.networks import CORE, DETECTOR_STRIDE, HEIGHT_UNIT, core_inset

CURVE_POINTS = 7
LIKELY = 0.75  # the score from which a region that reads badly is worth another try


@dataclass(frozen=True, eq=False)
class Region:
    """A place that may hold one line of text."""

    band: np.ndarray  # round the ink, with no margin, facing the way the text is thought to read
    score: float = 1.0  # the probability that it is text
    facing: float = 1.0  # from 0 to 1, how sure its direction is; 1 only where it is known
    level: int = 0  # of the pyramid; regions of different levels may be rival views of the same text
    stretch: float = 1.0  # how much wider than usual its strip is cut


def cores(maps: np.ndarray, threshold: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each connected group of positive windows: their (n, 2) centres in pixels, and their rows of the heat map."""
    mask = maps[..., 0] > threshold
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])  # many times faster than `nonzero`
    if not len(rows):
        return
    labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)[1][rows, columns].astype(int)
    order = np.argsort(labels, kind="stable")
    centres, values = (
        (np.column_stack([columns, rows])[order] + 0.5) * DETECTOR_STRIDE,
        maps[rows[order], columns[order]],
    )
    ends = np.cumsum(np.bincount(labels)).tolist()
    for start, end in pairwise(ends):
        if end - start >= 3:
            yield centres[start:end], values[start:end]


def expanded(centres: np.ndarray, values: np.ndarray, level: int, scale: float) -> Region:
    """Fit the middle line and the height of the text along a core, by regression. The level is 1 / `scale`."""
    weights = values[:, 0].astype(float)
    score, log_height, cos, sin, shear = weights @ values / weights.sum()
    height, origin = HEIGHT_UNIT * math.exp(log_height), weights @ centres / weights.sum()
    offsets = centres - origin
    forward, facing = _heading(offsets, weights, np.array([cos, sin]), height)
    down = np.array([-forward[1], forward[0]])
    u, v = offsets @ forward, offsets @ down
    start, end = u.min() - DETECTOR_STRIDE / 2, u.max() + DETECTOR_STRIDE / 2
    slack = abs(shear) * CORE * height / 2 - core_inset((end - start) / 0.7, height)
    at = np.array([start + slack, end - slack])
    middle, heights, slopes = np.zeros(2), np.full(2, height), np.zeros(2)
    if end - start > 2.5 * height:
        reach = max(-start, end)
        powers = np.column_stack([u / reach, (u / reach) ** 2])
        bend = normal_equation(powers, v, weights=weights)
        if abs(bend[2]) > 0.17 * height:
            at = np.linspace(at[0], at[1], CURVE_POINTS)
            middle, slopes = np.polyval(bend[::-1], at / reach), (bend[1] + 2 * bend[2] * at / reach) / reach
        growth = normal_equation(powers[:, :1], values[:, 1], lam=weights.sum() / 8, weights=weights)
        heights = HEIGHT_UNIT * np.exp(growth[0] + growth[1] * at / reach)
    tangents = (forward + slopes[:, None] * down) / np.hypot(1, slopes)[:, None]
    half = (tangents[:, ::-1] * (-1, 1) + shear * tangents) * heights[:, None] / 2
    spine = origin + at[:, None] * forward + middle[:, None] * down
    return Region(np.stack([spine - half, spine + half]) * scale, float(score), facing, level)


def _heading(offsets: np.ndarray, weights: np.ndarray, said: np.ndarray, height: float) -> tuple[np.ndarray, float]:
    """The text's direction, and how sure it is. A long core shows its own axis; the network says which way along it."""
    (xx, xy), (_, yy) = (offsets.T * weights) @ offsets / weights.sum()
    angle, excess = 0.5 * math.atan2(2 * xy, xx - yy), math.hypot(2 * xy, xx - yy)
    axis, sureness = np.array([math.cos(angle), math.sin(angle)]), math.hypot(*said)
    length = math.sqrt(12 * excess) / height
    if length > 1.5 or (length > 0.8 and abs(axis @ said) > 0.85 * sureness):
        agreement = float(axis @ said)
        # Where the network cannot tell, upright is likelier.
        return axis * (1 if agreement + 0.2 * axis[0] >= 0 else -1), min(abs(agreement), 0.99)
    return (said / sureness if sureness > 0.3 else np.array([1.0, 0.0])), min(sureness, 0.99)
