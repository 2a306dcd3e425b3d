"""Records and a pipeline made by hand, for tests of what lies round the networks."""

import cmath
import math
import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from ocr import Char, Line, Page, Pipeline, Word

ROOT = Path(__file__).parents[2]
DEADLY, FAULTY, ENDLESS = 13, 17, 19  # widths of images on which `SizeReader` dies, raises, or waits


def line(text, x, y, height=20, degrees=0, confidence=0.9, about=(0, 0)):
    """A line whose characters are half as wide as they are high, turned anticlockwise round the point `about`."""

    def box(start, end):
        left, right, centre = x + start * height / 2, x + end * height / 2, complex(*about)
        corners = (left, y), (right, y), (right, y + height), (left, y + height)
        points = [(complex(*corner) - centre) * cmath.rect(1, -math.radians(degrees)) + centre for corner in corners]
        return tuple((round(point.real, 1), round(point.imag, 1)) for point in points)

    words, start = [], 0
    for word in text.split(" "):
        chars = tuple(Char(char, box(i, i + 1), confidence) for i, char in enumerate(word, start))
        words.append(Word(word, box(start, start + len(word)), confidence, chars))
        start += len(word) + 1
    return Line(text, box(0, len(text)), confidence, tuple(words))


@dataclass(frozen=True)
class SizeReader(Pipeline):
    """Reads the size of an image: a sure "w40" above a doubtful "h30"."""

    def steered(self, allow=None, pattern=None, words=None):
        return self

    def read_pixels(self, pixels, cropped=False):
        height, width = pixels.shape[:2]
        if width == DEADLY:
            os.kill(os.getpid(), signal.SIGKILL)
        if width == FAULTY:
            raise MemoryError
        if width == ENDLESS:
            time.sleep(600)
        return Page(width, height, (line(f"w{width}", 1, 1, 8), line(f"h{height}", 1, 12, 8, confidence=0.4)))


SIZE_READER = SizeReader(None, None, None)


def image_file(path, *widths):
    """A file with a page of each width."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    first, *others = (Image.fromarray(np.full((30, width, 3), 200, np.uint8)) for width in widths)
    first.save(path, **({"save_all": True, "append_images": others} if others else {}))
    return str(path)
