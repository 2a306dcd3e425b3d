"""A polygon of text as a turned rectangle."""

import math
from typing import NamedTuple

from ocr.page import Polygon


class Frame(NamedTuple):
    """The rectangle that a piece of text fills."""

    x: float  # of its middle
    y: float
    length: float
    height: float
    angle: float  # degrees, anticlockwise on the screen


def frame(polygon: Polygon) -> Frame:
    half = len(polygon) // 2
    a, b, c, d = (complex(*polygon[corner]) for corner in (0, half - 1, half, -1))
    along, down, middle = (b + c - a - d) / 2, (c + d - a - b) / 2, (a + b + c + d) / 4
    height = abs((down * along.conjugate()).imag) / max(abs(along), 1e-6)
    angle = math.degrees(math.atan2(-along.imag, along.real)) % 360
    return Frame(middle.real, middle.imag, max(abs(along), 1), max(height, 1), angle)
