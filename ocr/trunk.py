"""The part of the reader that the segmenter and the classifier share, computed once a strip."""

from collections.abc import Iterator, Sequence

import numpy as np

from ocr.networks import Reader, Row
from ocr.strips import COLUMN, Strip

ROW_WIDTH = 2048  # pixels in one pass: enough for large matrix products, little enough for the cache


def strip_features(reader: Reader, strips: Sequence[Strip]) -> list[np.ndarray]:
    """(columns, channels) for each strip."""
    for group in _groups([strip for strip in strips if reader not in strip.cache]):
        row = Row.of([strip.pixels for strip in group], reader.gap)
        features = reader.features(row)
        for strip, start in zip(group, row.starts.tolist(), strict=True):
            strip.cache[reader] = features[start // COLUMN : (start + strip.width) // COLUMN]
    return [strip.cache[reader] for strip in strips]


def _groups(strips: list[Strip]) -> Iterator[list[Strip]]:
    group: list[Strip] = []
    for strip in strips:
        group.append(strip)
        if strip is strips[-1] or sum(member.width for member in group) >= ROW_WIDTH:
            yield group
            group = []
