"""The order of level boxes: sections from the top, and within a section its columns from the left."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ocr.layout.boxes import Box

Extent = tuple[float, float]

BREAK = 3.0  # text heights of blank paper right across, which end a run of columns


def ordered(boxes: list[Box]) -> Iterator[Box]:
    pending = [boxes]
    while pending:
        part = pending.pop()
        pieces = _sections(part) if len(part) > 1 else []
        if len(pieces) == 1:
            pieces = [column for _, column in _runs(part, _across)]
        if len(pieces) > 1:
            pending += reversed(pieces)
        else:
            yield from sorted(part, key=lambda box: (box.y, box.left))


@dataclass
class _Section:
    boxes: list[Box]
    top: float
    bottom: float
    columns: list[Extent]

    def take(self, other: "_Section") -> bool:
        """Take in a section just above or below, if this one has a gutter that the other leaves open."""
        blank = max(other.top - self.bottom, self.top - other.bottom)
        if len(self.columns) < 2 or blank > BREAK * max(self.boxes[-1].height, other.boxes[0].height):
            return False
        columns = [extent for extent, _ in _runs(self.columns + other.columns, lambda extent: extent)]
        if sum(any(a <= left <= b for left, _ in self.columns) for a, b in columns) < 2:
            return False
        if len(other.columns) == 1 and len(columns) > len(self.columns):  # a title or a folio, centred on the gutter
            return False
        self.boxes += other.boxes
        self.top, self.bottom, self.columns = min(self.top, other.top), max(self.bottom, other.bottom), columns
        return True


def _sections(boxes: list[Box]) -> list[list[Box]]:
    sections: list[_Section] = []
    for (top, bottom), band in _runs(boxes, _down):
        section = _Section(band, top, bottom, [extent for extent, _ in _runs(band, _across)])
        if not (sections and sections[-1].take(section)):
            while sections and len(sections[-1].columns) == 1 and section.take(sections[-1]):
                sections.pop()  # one column starts higher than the others
            sections.append(section)
    return [section.boxes for section in sections]


def _runs[Thing](things: Iterable[Thing], extent: Callable[[Thing], Extent]) -> list[tuple[Extent, list[Thing]]]:
    """The groups of things whose extents overlap, in order, each with its own extent."""
    runs: list[tuple[Extent, list[Thing]]] = []
    for thing in sorted(things, key=extent):
        start, end = extent(thing)
        if runs and start < runs[-1][0][1]:
            (start, reached), members = runs.pop()
            end = max(end, reached)
        else:
            members = []
        members.append(thing)
        runs.append(((start, end), members))
    return runs


def _across(box: Box) -> Extent:
    return box.left, box.right


def _down(box: Box) -> Extent:
    """Less than its height, since the boxes of closely set lines overlap."""
    return box.y - 0.38 * box.height, box.y + 0.38 * box.height
