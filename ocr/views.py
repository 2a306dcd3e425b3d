"""A second look, at other views of a region, where its first reading is unsure or its ink is cut off."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ocr import geometry
from ocr.reading import Reading
from ocr.regions import LIKELY, Region
from ocr.sharing import shared_map

Read = Callable[[Sequence[Region]], list[Reading]]
Fit = Callable[[np.ndarray, float], Region | None]  # `Fitter.fit`, for one image

SURE = 0.8  # the confidence above which a reading gets no second look
HOPELESS = 0.05  # and below which a detected region gets none
STRETCH = 1.3  # of a wider view


def second_look(
    first: Sequence[Reading], read: Read, views: Callable[[Reading], Iterator[tuple[Region, float]]]
) -> list[Reading]:
    """Read the other `views` of each reading's region too, and let the readings vote.

    A view comes with a handicap, which is taken off its confidence.
    """
    votes = [[(reading.confidence, reading)] for reading in first]
    found = shared_map(lambda reading: list(views(reading)), first)
    others = [(i, view, cost) for i, own in enumerate(found) for view, cost in own if first[i].confidence + cost < 1]
    for (i, _, handicap), reading in zip(others, read([view for _, view, _ in others]), strict=True):
        votes[i].append((max(reading.confidence - handicap, 0), reading))
    return [_elected(own) for own in votes]


def _elected(votes: Sequence[tuple[float, Reading]]) -> Reading:
    """The surest reading of the text that has most support, case and spaces aside."""
    support: defaultdict[str, float] = defaultdict(float)
    texts = [reading.text.casefold().replace(" ", "") for _, reading in votes]
    for text, (merit, _) in zip(texts, votes, strict=True):
        support[text] += merit**2
    return votes[max(range(len(votes)), key=lambda i: (support[texts[i]], votes[i][0]))][1]


def region_views(fit: Fit, reading: Reading) -> Iterator[tuple[Region, float]]:
    """A sure region with room for accents that were cut off; an unsure one fitted again."""
    region = reading.region
    if reading.confidence >= SURE:
        above, below = _cut_off(reading.strip.pixels)
        if above or below:  # a mark that is left out does not make the reading unsure
            yield replace(region, band=geometry.grown(region.band, 0, 0.12 * above, 0, 0.12 * below)), -0.1
    elif reading.confidence > HOPELESS and region.score > LIKELY:
        fitted = fit(geometry.grown(region.band, 0.7, 0.4, 0.7, 0.4), 1.3)
        if fitted and geometry.direction(fitted.band) @ geometry.direction(region.band) > 0:
            yield replace(region, band=fitted.band), 0.03


def _cut_off(pixels: np.ndarray) -> tuple[bool, bool]:
    """Whether a little ink touches the top, and the bottom, of a strip whose ground there is clean."""
    edges = pixels[[0, -1]]
    ink = np.abs(edges - np.sort(edges)[:, edges.shape[1] // 2, None])
    above, below = (ink.max(axis=1) > 1.5) & ((ink > 0.15).mean(axis=1) < 0.08)
    return bool(above), bool(below)


def fitted_crop(fit: Fit, reading: Reading) -> Iterator[tuple[Region, float]]:
    """An unsure ready crop along the line that runs through it, and drawn wider and narrower."""
    if reading.confidence >= SURE:
        return
    region, fitted = reading.region, fit(reading.region.band, 0.65)
    if fitted and geometry.direction(fitted.band)[0] > 0:
        yield replace(region, stretch=STRETCH), 0.03
        region = replace(region, band=geometry.grown(fitted.band, 0.35, 0.12, 0.35, 0.12))
        yield region, 0.03
    for stretch in (STRETCH, 1 / STRETCH):
        yield replace(region, stretch=stretch), 0.03


def turned_crop(whole: Region, _: Reading) -> Iterator[tuple[Region, float]]:
    """A ready crop upside down and, if it is tall, turned to either side."""
    yield replace(whole, band=geometry.turned(whole.band)), 0.6
    length, height = geometry.band_size(whole.band)
    if height > 1.2 * length:
        for quarter in (1, 3):
            yield replace(whole, band=geometry.band_of(np.roll(geometry.outline(whole.band), quarter, axis=0))), 0.25
