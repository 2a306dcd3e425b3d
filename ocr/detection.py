"""Stage 1: where the lines of text are."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from ocr import geometry
from ocr.heatmap import heatmap
from ocr.networks import HEIGHT_UNIT, Cascade
from ocr.pyramid import Pyramid
from ocr.regions import Region, cores, expanded


class Detector(Protocol):
    def detect(self, image: Pyramid) -> list[Region]: ...


@dataclass(frozen=True)
class DetectorSettings:
    gate: float = 0.8  # the probability of text that a group of cells must reach to be looked at
    threshold: float = 0.45  # of a positive window
    least_score: float = 0.55  # of a region
    least_height: float = 5.5  # of text in the image itself
    heights: tuple[float, float] = (10.0, 44.0)  # of text that a level answers for, in its own pixels
    step: float = 3.0  # by which each level is smaller than the last: less than the ratio of `heights`, so they overlap
    gap: float = 0.6  # in line heights, across which parts of a line are merged


@dataclass(frozen=True)
class WindowDetector:
    """Slides a window over each level of the pyramid, then expands, filters and merges the positive ones."""

    network: Cascade
    settings: DetectorSettings = field(default_factory=DetectorSettings)

    def heatmaps(self, image: Pyramid) -> Iterator[np.ndarray]:
        """One for each level that is large enough to hold text."""
        settings, level, side = self.settings, 0, min(image.width, image.height)
        while side >= (settings.heights[0] * settings.step**level if level else settings.least_height):
            yield heatmap(self.network, image.reduced(settings.step**level), settings.gate)
            level += 1

    def detect(self, image: Pyramid) -> list[Region]:
        found = [self._regions(maps, level) for level, maps in enumerate(self.heatmaps(image))]
        return distinct([region for regions in found for region in merged(regions, self.settings.gap)])

    def _regions(self, maps: np.ndarray, level: int) -> list[Region]:
        settings, regions = self.settings, []
        least = settings.heights[0] if level else settings.least_height
        for centres, values in cores(maps, settings.threshold):
            score, log_height = values[:, 0] @ values[:, :2] / values[:, 0].sum()
            if score >= settings.least_score and least <= HEIGHT_UNIT * np.exp(log_height) <= settings.heights[1]:
                regions.append(expanded(centres, values, level, settings.step**level))
        return regions


def merged(regions: list[Region], gap: float) -> list[Region]:
    """Join regions that continue one another."""
    joined = []
    for band, members in geometry.chains([region.band for region in regions], gap):
        parts = [regions[i] for i in members]
        lengths = [geometry.band_size(part.band)[0] for part in parts]
        score, facing = np.array(lengths) @ [(part.score, part.facing) for part in parts] / sum(lengths)
        joined.append(replace(parts[0], band=band, score=float(score), facing=float(facing)))
    return joined


def distinct(regions: list[Region]) -> list[Region]:
    """Drop each region that a better one of another level covers at about the same height, so a line is read once."""
    sizes = [geometry.band_size(region.band) for region in regions]
    merit = [region.score**3 * length for region, (length, _) in zip(regions, sizes, strict=True)]

    def same(better: int, other: int, shared: float) -> bool:
        similar = 1 / 1.4 < sizes[better][1] / sizes[other][1] < 1.4
        return shared > 0.6 and similar and regions[better].level != regions[other].level

    return [regions[i] for i in geometry.suppress([geometry.outline(r.band) for r in regions], merit, same)]
