"""Reading order: lines are sorted by direction, joined into the rows of tables, and put in order column by column."""

from collections.abc import Sequence

from ocr.layout.boxes import Box, levelled
from ocr.layout.order import ordered
from ocr.layout.rows import rows
from ocr.page import Line, mean_confidence, span


def arrange(lines: Sequence[Line]) -> tuple[Line, ...]:
    """The lines in reading order, with the cells of a table's row as one line."""
    if len(lines) < 2:
        return tuple(lines)
    return tuple(box.line for boxes in levelled(lines) for box in ordered([_joined(row) for row in rows(boxes)]))


def _joined(row: list[Box]) -> Box:
    if len(row) == 1:
        return row[0]
    lines = [box.line for box in row]
    words = tuple(word for line in lines for word in line.words)
    line = Line(" ".join(line.text for line in lines), span(lines), mean_confidence(lines), words)
    y, height = sum(box.y for box in row) / len(row), min(box.height for box in row)
    return Box(line, row[0].left, row[-1].right, y, height)
