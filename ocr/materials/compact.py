"""Labelled examples and backgrounds re-encoded small, with their truth scaled to match."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ocr import images
from ocr.datasets import Example
from ocr.materials import pictures
from ocr.page import Char, Line, Polygon, Word

CROP_HEIGHT = 32
_LONGEST = 16_383  # WebP's limit


@dataclass(frozen=True)
class Level:
    """How hard pictures are squeezed."""

    crop_quality: int
    photo_quality: int
    text_height: int  # a photo shrinks, by half at most, until its smallest text is this many pixels high
    background_side: int


# From the best to the smallest. Crops give way last: the reader sees every pixel of them.
LEVELS = (
    Level(90, 85, 32, 800),
    Level(80, 70, 24, 800),
    Level(75, 60, 20, 640),
    Level(70, 50, 18, 640),
    Level(65, 42, 16, 560),
    Level(60, 36, 15, 512),
    Level(55, 32, 14, 512),
    Level(50, 30, 13, 480),
    Level(45, 28, 12, 448),
    Level(40, 25, 11, 416),
    Level(30, 20, 10, 384),
)


def background(path: Path, level: Level) -> bytes:
    return pictures.webp(pictures.within(images.load(path), level.background_side), level.photo_quality)


def example(source: Example, kind: str, name: str, level: Level) -> tuple[bytes, str]:
    """An example's picture as WebP, and its line of `truth.jsonl` under the file name `name`."""
    pixels = images.load(source.image)
    height, width = pixels.shape[:2]
    if kind == "crops":
        scale, quality = CROP_HEIGHT / min(height, width), level.crop_quality
    else:
        smallest = min((_thickness(line.polygon) for line in source.lines), default=0)
        scale, quality = max(level.text_height / max(smallest, 1), 0.5), level.photo_quality
    small = pictures.scaled(pixels, min(scale, _LONGEST / max(height, width)))
    factors = small.shape[1] / width, small.shape[0] / height
    by_line = kind == "lines" or (kind == "crops" and any(len(line.words) != 1 for line in source.lines))
    parts: list[Line | Word] = list(source.lines) if by_line else [w for line in source.lines for w in line.words]
    records = [_record(part, factors) for part in parts]
    records += [{"text": "", "polygon": _points(polygon, factors), "ignore": True} for polygon in source.ignored]
    truth = {"image": name, "lines" if by_line else "words": records}
    return pictures.webp(small, quality), json.dumps(truth, ensure_ascii=False, separators=(",", ":")) + "\n"


def _thickness(polygon: Polygon) -> float:
    """The text's height at any tilt: for a rectangle, its area over its longer side."""
    points = np.array(polygon)
    following = np.roll(points, -1, axis=0)
    area = abs((points[:, 0] * following[:, 1] - points[:, 1] * following[:, 0]).sum()) / 2
    return float(area / max(np.linalg.norm(following - points, axis=1).max(), 1))


def _record(part: Line | Word | Char, factors: tuple[float, float]) -> dict[str, Any]:
    record: dict[str, Any] = {"text": part.text, "polygon": _points(part.polygon, factors)}
    if isinstance(part, Line) and part.words:
        record["words"] = [_record(word, factors) for word in part.words]
    if isinstance(part, Word) and part.chars:
        record["chars"] = [_record(char, factors) for char in part.chars]
    return record


def _points(polygon: Polygon, factors: tuple[float, float]) -> list[list[float]]:
    rounded = ([round(x * factors[0], 1), round(y * factors[1], 1)] for x, y in polygon)
    return [[int(value) if value % 1 == 0 else value for value in point] for point in rounded]
