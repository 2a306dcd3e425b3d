"""A labelled dataset in memory."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ocr.page import Line, Polygon


@dataclass(frozen=True)
class Example:
    """An image and its truth, with one `Line` for each labelled region.

    A labelled word is a line of one word. A labelled line has no words unless their polygons are known. A crop has one
    line, whose polygon is empty unless it is known.
    """

    image: Path
    lines: tuple[Line, ...]
    ignored: tuple[Polygon, ...] = ()  # regions of illegible text, which count neither way

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


@dataclass(frozen=True)
class Dataset:
    folder: Path
    kind: Literal["crops", "words", "lines"]  # crops, or photos labelled by word or by line
    examples: tuple[Example, ...]
