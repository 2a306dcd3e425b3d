"""A second look, at other views of a region, where its first reading is unsure or its ink is cut off."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ocr import geometry
from ocr.reading import Reading
from ocr.regions import Region

Read = Callable[[Sequence[Region]], list[Reading]]

SURE = 0.8  # the confidence above which a reading gets no second look
HOPELESS = 0.05  # and below which a detected region gets none
LIKELY = 0.75  # the detector's score below which a region gets none


def second_look(
    first: Sequence[Reading], read: Read, views: Callable[[Reading], Iterator[tuple[Region, float]]]
) -> list[Reading]:
    """Read the other `views` of each reading's region too, and keep the most confident.

    A view comes with a handicap: by how much more confident than the first reading it must be.
    """
    best, merit = list(first), [reading.confidence for reading in first]
    others = [(i, *view) for i, reading in enumerate(first) for view in views(reading)]
    others = [(i, view, handicap) for i, view, handicap in others if merit[i] + handicap < 1]
    for (i, _, handicap), reading in zip(others, read([view for _, view, _ in others]), strict=True):
        if reading.confidence - handicap > merit[i]:
            best[i], merit[i] = reading, reading.confidence - handicap
    return best


def region_views(reading: Reading) -> Iterator[tuple[Region, float]]:
    """A detected region with wider margins, for accents that were cut off, and with narrower, for clutter let in."""
    above, below = _cut_off(reading.strip.pixels)
    if reading.confidence >= SURE and (above or below):  # a mark that is left out does not make the reading unsure
        yield replace(reading.region, band=geometry.grown(reading.region.band, 0, 0.12 * above, 0, 0.12 * below)), -0.1
    elif HOPELESS < reading.confidence < SURE and reading.region.score > LIKELY:
        for side, vertical in ((0.2, 0.08), (-0.1, -0.1)):
            yield (
                replace(reading.region, band=geometry.grown(reading.region.band, side, vertical, side, vertical)),
                0.03,
            )


def _cut_off(pixels: np.ndarray) -> tuple[bool, bool]:
    """Whether a little ink touches the top, and the bottom, of a strip whose ground there is clean."""
    edges = pixels[[0, -1]]
    ink = np.abs(edges - np.median(edges, axis=1, keepdims=True))
    above, below = (ink.max(axis=1) > 1.5) & ((ink > 0.15).mean(axis=1) < 0.08)
    return bool(above), bool(below)


def crop_views(reading: Reading) -> Iterator[tuple[Region, float]]:
    """A ready crop upside down and, if it is tall, turned to either side."""
    region = reading.region
    length, height = geometry.band_size(region.band)
    if reading.confidence >= SURE:
        return
    yield replace(region, band=geometry.turned(region.band)), 0.6
    if height > 1.2 * length:
        for quarter in (1, 3):
            yield replace(region, band=geometry.band_of(np.roll(geometry.outline(region.band), quarter, axis=0))), 0.25
