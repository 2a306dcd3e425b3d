"""Real training data: labelled photos and crops, divided into a part to train on and a part to validate on."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ocr import geometry, images
from ocr.datasets import Dataset, Example
from ocr.datasets.bands import Labelled, join_words, label_band
from ocr.pyramid import Pyramid

VALIDATION_SHARE = 0.04
_PATCH_HEIGHT = 48  # of the text in a stored patch, at most about


@dataclass(frozen=True)
class RealLine:
    """A labelled line, in a patch of its image."""

    image: np.ndarray
    band: np.ndarray
    text: str
    cropped: bool  # the band is a whole ready crop, margins included
    caseless: bool  # its dataset is labelled in capitals whatever the print shows


def held_out(example: Example) -> bool:
    """Decided by the file's name, so that it is the same in every run and in a pack."""
    return zlib.crc32(example.image.stem.encode(errors="replace")) % 1000 < 1000 * VALIDATION_SHARE


def true_lines(dataset: Dataset, example: Example) -> list[Labelled]:
    labelled = [Labelled(line.text, label_band(line)) for line in example.lines]
    labelled = [line for line in labelled if min(geometry.band_size(line.band)) >= 1]
    return join_words(labelled) if dataset.kind == "words" else labelled


def real_lines(datasets: Sequence[Dataset], validation: bool) -> list[RealLine]:
    found = []
    for dataset in datasets:
        text = "".join(example.text for example in dataset.examples)
        caseless = len(text) > 500 and text.isupper()
        for example in dataset.examples:
            if held_out(example) == validation:
                found += [RealLine(*patch, dataset.kind == "crops", caseless) for patch in _patches(dataset, example)]
    return [line for line in found if line.text]


def _patches(dataset: Dataset, example: Example) -> Iterator[tuple[np.ndarray, np.ndarray, str]]:
    image = Pyramid(images.load(example.image))
    if dataset.kind == "crops":
        lines = [Labelled(example.text, geometry.box_band(image.width, image.height))]
    else:
        lines = true_lines(dataset, example)
    for line in lines:
        level = max(0, int(np.log2(geometry.band_size(line.band)[1] / _PATCH_HEIGHT) + 0.5))
        band = line.band / 2**level
        around = geometry.grown(band, 1, 0.6, 1, 0.6).reshape(-1, 2)
        (left, top), (right, bottom) = around.min(axis=0).clip(0).astype(int), around.max(axis=0).clip(0).astype(int)
        patch = image[level][top : bottom + 1, left : right + 1]
        if min(patch.shape) >= 3:
            yield patch.copy(), band - (left, top), " ".join(line.text.split())
