"""From regions to readings: cut a strip, segment it, classify its spans, decode; and look again where unsure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ocr import geometry
from ocr.reading import Reading
from ocr.regions import Region

Read = Callable[[Sequence[Region]], list[Reading]]

SURE = 0.8  # the confidence above which a reading gets no second look
TURN_HANDICAP = 0.2


def best_readings(
    regions: Sequence[Region], read: Read, views: Callable[[Region], Iterator[tuple[Region, float]]]
) -> list[Reading]:
    """Read each region. Where that is unsure, read its other `views` too, and keep the most confident.

    A view comes with a handicap: by how much more confident than the first reading it must be.
    """
    best = read(regions)
    merit = [reading.confidence for reading in best]
    others = [(i, *view) for i, region in enumerate(regions) if merit[i] < SURE for view in views(region)]
    others = [(i, view, handicap) for i, view, handicap in others if merit[i] + handicap < 1]
    for (i, _, handicap), reading in zip(others, read([view for _, view, _ in others]), strict=True):
        if reading.confidence - handicap > merit[i]:
            best[i], merit[i] = reading, reading.confidence - handicap
    return best


def region_views(region: Region) -> Iterator[tuple[Region, float]]:
    """Upside down, where the detector was not sure of the direction."""
    if region.facing < 0.75:
        upright = geometry.direction(region.band)[0]
        yield replace(region, band=geometry.turned(region.band)), TURN_HANDICAP * (region.facing + upright)


def crop_views(region: Region) -> Iterator[tuple[Region, float]]:
    """A ready crop upside down and, if it is tall, turned to either side."""
    length, height = geometry.band_size(region.band)
    yield replace(region, band=geometry.turned(region.band)), 0.5
    if height > 1.2 * length:
        for quarter in (1, 3):
            yield replace(region, band=geometry.band_of(np.roll(geometry.outline(region.band), quarter, axis=0))), 0.25
