"""Which readings go on the page: the believable ones, and only one for each piece of text."""

import math
from collections.abc import Sequence

from ocr import geometry
from ocr.page import Line
from ocr.reading import Reading
from ocr.regions import Region

DOUBTED = 0.85  # a reading believed less than this, against one inside it, is that text seen from too far


def select(readings: Sequence[Reading], min_confidence: float) -> list[Line]:
    kept = [(reading, keep) for reading in readings if any(keep := _believable(reading, min_confidence))]
    belief = [reading.region.score * reading.confidence for reading, _ in kept]
    merit = [p * len(reading.choices) ** 0.5 for p, (reading, _) in zip(belief, kept, strict=True)]
    areas = [math.prod(geometry.band_size(reading.region.band)) for reading, _ in kept]

    def rivals(better: int, other: int, shared: float) -> bool:
        encloses = shared * areas[other] > 0.6 * areas[better] and belief[other] < DOUBTED * belief[better]
        return (shared > 0.4 or encloses) and kept[better][0].region.level != kept[other][0].region.level

    shapes = [geometry.outline(reading.region.band) for reading, _ in kept]
    return [kept[i][0].line(kept[i][1]) for i in geometry.suppress(shapes, merit, rivals)]


def worth_reading(regions: Sequence[Region], min_confidence: float) -> list[Region]:
    """Without those that `select` would drop however well they read."""
    return [region for region in regions if _belief(region, 1) >= min_confidence]


def _belief(region: Region, confidence: float) -> float:
    return region.score**2 * confidence


def _believable(reading: Reading, least: float) -> list[bool]:
    """For each word, whether to keep it. A doubtful word in a sure line is kept, since it is certainly text."""
    return [_belief(reading.region, (p + reading.confidence) / 2) >= least for _, p in reading.words]
