"""The records of a reading. Ground truth uses the same ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

Polygon = tuple[tuple[float, float], ...]
"""Pixels of the image as a viewer shows it, clockwise from the text's own top-left corner."""


@dataclass(frozen=True, slots=True)
class Char:
    text: str
    polygon: Polygon
    confidence: float = 1.0

    def to_dict(self) -> dict[str, Any]:
        return _fields(self)

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        return cls(*_values(record))


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    polygon: Polygon
    confidence: float = 1.0
    chars: tuple[Char, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {**_fields(self), "chars": [char.to_dict() for char in self.chars]}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        return cls(*_values(record), tuple(map(Char.from_dict, record.get("chars", ()))))


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    polygon: Polygon
    confidence: float = 1.0
    words: tuple[Word, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {**_fields(self), "words": [word.to_dict() for word in self.words]}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        return cls(*_values(record), tuple(map(Word.from_dict, record.get("words", ()))))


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

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        """The reverse of `to_dict`."""
        lines = tuple(map(Line.from_dict, record["lines"]))
        return cls(record["width"], record["height"], lines, record.get("source", ""), record.get("page", 1))

    def above(self, confidence: float) -> Self:
        """The page without the words whose confidence is lower."""
        lines = []
        for line in self.lines:
            words = tuple(word for word in line.words if word.confidence >= confidence)
            if words == line.words:
                lines.append(line)
            elif words:
                polygon = line.polygon if (words[0], words[-1]) == (line.words[0], line.words[-1]) else span(words)
                lines.append(Line(" ".join(word.text for word in words), polygon, mean_confidence(words), words))
        return replace(self, lines=tuple(lines))

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        from ocr.formats.notebook import page_html

        return page_html(self)


def span(parts: Sequence[Word | Line]) -> Polygon:
    """The polygon from the start of the first part to the end of the last: four corners, unless a part is curved."""
    if all(len(part.polygon) == 4 for part in parts):
        first, last = parts[0].polygon, parts[-1].polygon
        return first[0], last[1], last[2], first[3]
    top = [point for part in parts for point in part.polygon[: len(part.polygon) // 2]]
    return *top, *(point for part in reversed(parts) for point in part.polygon[len(part.polygon) // 2 :])


def mean_confidence(parts: Sequence[Word | Line]) -> float:
    """Weighted by length."""
    return round(sum(len(p.text) * p.confidence for p in parts) / max(sum(len(p.text) for p in parts), 1), 4)


def _values(record: Mapping[str, Any]) -> tuple[str, Polygon, float]:
    return record["text"], tuple((x, y) for x, y in record["polygon"]), record.get("confidence", 1.0)


def _fields(record: Char | Word | Line) -> dict[str, Any]:
    return {"text": record.text, "polygon": [list(point) for point in record.polygon], "confidence": record.confidence}
