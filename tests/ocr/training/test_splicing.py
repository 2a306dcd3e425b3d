from random import Random

import numpy as np

from ocr.strips import COLUMN
from ocr.training.reader_data import Lesson, spliced


def test_a_spliced_line_keeps_each_character_between_its_cuts():
    text, cuts = "one or two", np.cumsum([5, 9, 11, 8, 6, 10, 7, 6, 7, 13, 10.0])
    pixels = np.zeros((32, 96), np.float32)
    for char, left, right in zip(text, cuts.astype(int), cuts[1:].astype(int), strict=False):
        pixels[:, left:right] = ord(char)
    lessons = [spliced(Lesson(pixels, text, cuts), Random(seed)) for seed in range(50)]
    assert min(len(one.text) for one in lessons) < len(text) < max(len(one.text) for one in lessons)
    for one in lessons:
        middles = ((one.cuts[:-1] + one.cuts[1:]) / 2).astype(int)
        assert "".join(chr(int(code)) for code in one.pixels[0, middles]) == one.text
        assert one.pixels.shape[1] % COLUMN == 0
        assert "  " not in one.text
