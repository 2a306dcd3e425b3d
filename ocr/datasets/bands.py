"""The geometry of labels: which way a polygon's text reads, and which words make a line."""

from dataclasses import dataclass

import cv2
import numpy as np

from ocr import geometry
from ocr.page import Line, Polygon


@dataclass(frozen=True)
class Labelled:
    text: str
    band: np.ndarray


def label_band(line: Line) -> np.ndarray:
    """The band of a labelled region, facing the way its text reads.

    Labelling tools start a polygon at any corner, so the order of the characters' boxes decides where there are some.
    Otherwise the text is taken to be nearer upright than upside down, and to run along the long side of a long region.
    """
    points = _clockwise(line.polygon)
    chars = [char for word in line.words for char in word.chars]
    if len(points) > 4 and len(points) % 2 == 0 and _is_ribbon(points):
        return geometry.band_of(points)
    if len(chars) > 1:
        return facing(points, np.mean(chars[-1].polygon, axis=0) - np.mean(chars[0].polygon, axis=0))
    if chars:
        return facing(points, np.subtract(chars[0].polygon[1], chars[0].polygon[0]))
    return facing(points, np.array([1, 0.01]), lengthwise=len(line.text) > 3)


def facing(polygon: Polygon | np.ndarray, heading: np.ndarray, lengthwise: bool = False) -> np.ndarray:
    """The polygon as a straight band that runs most nearly along `heading`; if `lengthwise`, not across a long one."""
    points = _clockwise(polygon)
    if len(points) != 4:
        points = _clockwise(cv2.boxPoints(cv2.minAreaRect(points.astype(np.float32))))
    bands = [points[[[start, start - 3], [start - 1, start - 2]],] for start in range(4)]
    if lengthwise:
        bands = [band for band in bands if (size := geometry.band_size(band))[0] > 0.5 * size[1]] or bands
    return max(bands, key=lambda band: float(geometry.direction(band) @ heading))


def _clockwise(polygon: Polygon | np.ndarray) -> np.ndarray:
    points = np.asarray(polygon, float)
    return (
        points if cv2.contourArea(points.astype(np.float32), oriented=True) >= 0 else np.roll(points[::-1], 1, axis=0)
    )


def _is_ribbon(points: np.ndarray) -> bool:
    """Whether the first half of the points runs beside the second, as round a curved word."""
    band = geometry.band_of(points)
    heights = np.linalg.norm(band[0] - band[1], axis=1)
    return bool(heights.max() < 2 * heights.min())


def join_words(words: list[Labelled]) -> list[Labelled]:
    """Join words that follow one another, at most a line's height apart, into lines."""
    chains = geometry.chains([word.band for word in words], gap=1.1)
    return [Labelled(" ".join(words[i].text for i in members), band) for band, members in chains]
