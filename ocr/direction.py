"""Which way up each line reads: by the detector, by how well it reads either way, and by the other lines."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ocr import geometry
from ocr.reading import Reading
from ocr.regions import LIKELY, Region
from ocr.views import Read

UPRIGHT = 1.0  # the page is taken to hold this many upright characters to begin with
DOUBT = 4.0  # and this many of no direction
PAGE_WEIGHT, DETECTOR_WEIGHT = 0.35, 0.15  # against a reading's confidence
SETTLED = 0.5  # the merit above which a line is not read the other way up
FACING = 0.8  # nor is a region that is barely text, if the detector is this sure of its direction


def right_way_up(regions: Sequence[Region], read: Read) -> list[Reading]:
    """Read each region as it faces and, where that is in doubt, upside down; keep the better."""
    first = read(regions)
    turned: dict[int, Reading] = {}
    flow = _flow(first)
    for _ in range(2):  # turned lines may show that the whole page is upside down
        doubtful = [i for i, reading in enumerate(first) if i not in turned and _in_doubt(reading, flow)]
        views = [replace(regions[i], band=geometry.turned(regions[i].band)) for i in doubtful]
        turned |= zip(doubtful, read(views), strict=True)
        flow = _flow([*first, *turned.values()])
    return [
        turned[i] if i in turned and turned[i].confidence > one.confidence + _backing(one.region, flow) else one
        for i, one in enumerate(first)
    ]


def _flow(readings: Iterable[Reading]) -> np.ndarray:
    """The direction in which the page's sure text runs, as a vector that is shorter than 1 as far as it is unsure."""
    total, count = np.array([UPRIGHT, 0.0]), UPRIGHT + DOUBT
    for reading in readings:
        weight = max(len(reading.choices) - 1, 0) * reading.confidence**3
        total += weight * geometry.direction(reading.region.band)
        count += weight
    return total / count


def _backing(region: Region, flow: np.ndarray) -> float:
    """What speaks for the way that a region faces, besides its reading."""
    if region.facing == 1:
        return math.inf
    return PAGE_WEIGHT * float(flow @ geometry.direction(region.band)) + DETECTOR_WEIGHT * region.facing


def _in_doubt(reading: Reading, flow: np.ndarray) -> bool:
    backing = _backing(reading.region, flow)
    promising = reading.region.score > LIKELY or reading.region.facing < FACING
    return backing < 0 or (promising and reading.confidence / 2 + backing < SETTLED)
