"""Reading order."""

from collections.abc import Sequence

from ocr.page import Line


def arrange(lines: Sequence[Line]) -> tuple[Line, ...]:
    return tuple(sorted(lines, key=lambda line: line.polygon[0][::-1]))
