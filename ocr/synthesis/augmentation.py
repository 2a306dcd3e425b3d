"""`photo-ocr augment`: write distorted copies of a labelled dataset."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from ocr import datasets, geometry, images
from ocr.datasets import Example
from ocr.datasets.bands import label_band
from ocr.datasets.writing import LabelledImage
from ocr.errors import InputError
from ocr.page import Char, Line, Polygon, Word
from ocr.synthesis.running import Made, Output, Plan, Running, run
from synth.augment import DISTORTIONS, LONGEST_SIDE, distort
from synth.fonts import Face
from synth.generate import random_for

TEXT_HEIGHTS = (6.0, 60.0)  # in a photo, distortions are sized for its smallest text, but within these pixels
_COPIES_AT_ONCE = 4  # made from one decoding of the image

Task = tuple[int, Example, range]  # an example with its number, and which of its copies


def augment(
    source: Path, copies: int, seed: int, out: Output, how: Running, allowed: Collection[str] = DISTORTIONS
) -> int:
    """Write copy c of example e as number e * `copies` + c, and return how many were written."""
    out.check()
    dataset = datasets.load(source)
    target = out.folder.resolve()
    if any(home.resolve().is_relative_to(target) for home in {example.image.parent for example in dataset.examples}):
        raise InputError(f"{out.folder}: holds images that are to be augmented; name another folder")

    def tasks() -> Iterator[Task]:
        for number, example in enumerate(dataset.examples):
            for start in range(0, copies, _COPIES_AT_ONCE):
                yield number, example, range(start, min(start + _COPIES_AT_ONCE, copies))

    setup = partial(_Copies, dataset.kind == "crops", copies, seed, tuple(allowed))
    return run(Plan(setup, tasks, copies * len(dataset.examples), out.layout(dataset.kind)), out, how)


@dataclass(frozen=True)
class _Copies:
    cropped: bool
    copies: int
    seed: int
    allowed: tuple[str, ...]
    problems = ()

    def make(self, task: Task) -> list[Made]:
        number, example, copies = task
        try:
            original = LabelledImage(images.load(example.image), example.lines, example.ignored)
            if max(original.image.shape) > LONGEST_SIDE:
                raise InputError(f"{example.image}: too large to distort; no side may exceed {LONGEST_SIDE} pixels")
        except InputError as error:
            return [str(error)] * len(copies)
        sources = ((number * self.copies + copy, random_for(self.seed, "augment", number, copy)) for copy in copies)
        return [(index, distorted(original, self.cropped, rng, self.allowed)) for index, rng in sources]

    def faces(self) -> Sequence[Face]:
        return ()


def distorted(item: LabelledImage, cropped: bool, rng: Random, allowed: Collection[str] = DISTORTIONS) -> LabelledImage:
    """A distorted copy of a crop or a photo, with all of its text still inside and its truth moved to match."""
    located = [line for line in item.lines if line.polygon]
    heights = [geometry.band_size(label_band(line))[1] for line in located]
    if cropped:
        text_height, keep = max(min(heights, default=0.6 * min(item.image.shape[:2])), 2.0), None
    else:
        text_height = float(np.clip(min(heights, default=np.inf), *TEXT_HEIGHTS))
        keep = [np.array(line.polygon) for line in located]
    result = distort(item.image, rng, text_height, keep, allowed)

    def move(polygon: Polygon) -> Polygon:
        return geometry.polygon_of(result.move(np.array(polygon))) if polygon else ()

    return LabelledImage(result.image, tuple(_moved(line, move) for line in item.lines), tuple(map(move, item.ignored)))


def _moved(line: Line, move: Callable[[Polygon], Polygon]) -> Line:
    words = []
    for word in line.words:
        chars = tuple(Char(char.text, move(char.polygon)) for char in word.chars)
        words.append(Word(word.text, move(word.polygon), chars=chars))
    return Line(line.text, move(line.polygon), words=tuple(words))
