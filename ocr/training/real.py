"""Real training data: labelled photos and crops, divided into a part to train on and a part to validate on."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ocr import geometry, images
from ocr.datasets import Dataset, Example
from ocr.datasets.bands import Labelled, join_words, label_band
from ocr.pyramid import Pyramid
from ocr.training.alignment import as_read

_PATCH_HEIGHT = 48  # of the text in a stored patch, at most about


@dataclass(frozen=True)
class RealLine:
    """A labelled line, in a patch of its image."""

    image: np.ndarray
    band: np.ndarray
    text: str
    cropped: bool  # the band is a whole ready crop, margins included
    caseless: bool = False  # its dataset is labelled in capitals whatever the print shows
    source: str = ""


def split(datasets: Sequence[Dataset], share: float) -> tuple[list[Dataset], list[Dataset]]:
    """The parts to train on and to validate on. A file's name decides, so that every run and every pack agree."""

    def part(dataset: Dataset, held_out: bool) -> Dataset:
        hashes = [zlib.crc32(example.image.stem.encode(errors="replace")) % 1000 for example in dataset.examples]
        limit = max(1000 * share, min(hashes) + 1) if len(set(hashes)) > 1 else 0  # a small set gives one too
        kept = (example for example, own in zip(dataset.examples, hashes, strict=True) if (own < limit) == held_out)
        return replace(dataset, examples=tuple(kept))

    return [part(dataset, False) for dataset in datasets], [part(dataset, True) for dataset in datasets]


def true_lines(dataset: Dataset, example: Example) -> list[Labelled]:
    labelled = [Labelled(line.text, label_band(line)) for line in example.lines]
    labelled = [line for line in labelled if min(geometry.band_size(line.band)) >= 1]
    return join_words(labelled) if dataset.kind == "words" else labelled


def real_lines(datasets: Sequence[Dataset], trusted: bool = False) -> list[RealLine]:
    """Unless they are `trusted`, labels that are all in capitals are taken to say nothing about case."""
    found = []
    for dataset in datasets:
        text = "".join(example.text for example in dataset.examples)
        kind = dataset.kind == "crops", not trusted and len(text) > 200 and text.isupper()
        for example in dataset.examples:
            found += [RealLine(*patch, *kind, str(example.image)) for patch in _patches(dataset, example)]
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
            yield patch.copy(), band - (left, top), as_read(line.text)
