"""What the formats have in common."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

from ocr.page import Line, Page, Polygon, Word

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Picture(NamedTuple):
    """A page's image, compressed for a PDF."""

    data: bytes
    encoding: str  # the entries of its dictionary that say how
    dpi: float | None


class Writer(ABC):
    def __init__(self, file: BinaryIO, several: bool) -> None:
        self.file, self.several = file, several
        self.count = 0  # of pages, the current one included
        self.begin()

    def add(self, page: Page, picture: Picture | None = None) -> None:
        self.count += 1
        self.page(page, picture)

    @abstractmethod
    def page(self, page: Page, picture: Picture | None) -> None: ...

    def begin(self) -> None:
        """Write what comes before the first page."""
        return

    def failure(self, source: str, page: int | None, message: str) -> None:
        """Note that a source, or one of its many pages, could not be read."""
        return

    def finish(self) -> None:
        """Write what comes after the last page."""
        return

    def write(self, text: str) -> None:
        # A file name that is not UTF-8 holds lone surrogates. Escaped, JSON gives them back.
        self.file.write(text.encode(errors="backslashreplace"))


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top


def box(page: Page, *polygons: Polygon) -> Box:
    """The whole pixels of the page that hold some polygons; with none, the page."""
    points: Iterable[tuple[float, float]] = [point for polygon in polygons for point in polygon]
    xs, ys = zip(*(points or [(0, 0), (page.width, page.height)]), strict=True)
    left, right = (min(max(x, 0), page.width) for x in (math.floor(min(xs)), math.ceil(max(xs))))
    top, bottom = (min(max(y, 0), page.height) for y in (math.floor(min(ys)), math.ceil(max(ys))))
    return Box(left, top, right, bottom)


def words_of(line: Line) -> tuple[Word, ...]:
    """A line whose words are not known, as in ground truth, counts as one."""
    return line.words or (Word(line.text, line.polygon, line.confidence),)


def printable(text: str) -> str:
    """Without whatever would break a row or a line, or is not allowed in XML."""
    return _UNPRINTABLE.sub("\ufffd", text)
