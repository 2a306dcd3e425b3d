"""The records of a reading. Ground truth uses the same ones."""

from dataclasses import dataclass
from typing import Any

Polygon = tuple[tuple[float, float], ...]
"""Pixels of the image as a viewer shows it, clockwise from the text's own top-left corner."""


@dataclass(frozen=True, slots=True)
class Char:
    text: str
    polygon: Polygon
    confidence: float = 1.0

    def to_dict(self) -> dict[str, Any]:
        return _fields(self)


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    polygon: Polygon
    confidence: float = 1.0
    chars: tuple[Char, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {**_fields(self), "chars": [char.to_dict() for char in self.chars]}


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    polygon: Polygon
    confidence: float = 1.0
    words: tuple[Word, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {**_fields(self), "words": [word.to_dict() for word in self.words]}


@dataclass(frozen=True, slots=True)
class Page:
    """The text of one image, with its lines in reading order."""

    width: int
    height: int
    lines: tuple[Line, ...]
    source: str = ""
    page: int = 1

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for line in self.lines for word in line.words)

    def to_dict(self) -> dict[str, Any]:
        """The page as `photo-ocr read --format jsonl` writes it."""
        lines = [line.to_dict() for line in self.lines]
        return {"source": self.source, "page": self.page, "width": self.width, "height": self.height, "lines": lines}


def _fields(record: Char | Word | Line) -> dict[str, Any]:
    return {"text": record.text, "polygon": [list(point) for point in record.polygon], "confidence": record.confidence}
