"""Streams of samples. Each sample has a seed of its own, so any one can be made alone, in any process."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Literal

from synth.crops import crop
from synth.materials import Materials
from synth.sample import Sample
from synth.scenes import scene
from synth.text import Writer
from synth.warps import Size

Kind = Literal["chars", "words", "lines", "scenes"]
SCENE_SIZE = (640, 480)
_ATTEMPTS = 200


class NothingToDrawError(ValueError):
    """The materials give no legible sample: the fonts lack the text's characters, or the text does not fit."""


def random_for(seed: int, *keys: int | str) -> Random:
    """A random source that depends on nothing but the seed and the keys."""
    return Random(repr((seed, *keys)))


@dataclass(frozen=True)
class Generator:
    """An endless series of samples of one kind: `generator[i]` is always the same sample."""

    kind: Kind
    writer: Writer
    seed: int = 0
    size: Size = SCENE_SIZE  # of scenes

    def __getitem__(self, index: int) -> Sample:
        rng = random_for(self.seed, self.kind, index)
        for _ in range(_ATTEMPTS):
            if (sample := self._attempt(rng)) and sample.lines:
                return sample
        raise NothingToDrawError(f"no legible sample in {_ATTEMPTS} attempts")

    def take(self, count: int | None = None) -> Iterator[Sample]:
        """The first `count` samples, or all."""
        return map(self.__getitem__, itertools.count() if count is None else range(count))

    def _attempt(self, rng: Random) -> Sample | None:
        writer = self.writer
        match self.kind:
            case "chars":
                return crop(writer.character(rng), writer, rng)
            case "words":
                return crop(writer.line(rng, 1, 0.76), writer, rng, rng.random() < 0.1, snug=rng.random() < 0.25)
            case "lines":
                printed = rng.random() < 0.5
                text = writer.line(rng, rng.randint(2, 6), 0.6 if printed else 0.78)
                return crop(text, writer, rng, printed, snug=rng.random() < 0.8)
            case "scenes":
                return scene(writer, rng, self.size)
        raise ValueError(f"{self.kind!r} is not one of chars, words, lines and scenes")


def chars(materials: Materials, count: int | None = None, seed: int = 0) -> Iterator[Sample]:
    """Crops of one character each; without a `count`, for ever."""
    return Generator("chars", Writer(materials), seed).take(count)


def words(materials: Materials, count: int | None = None, seed: int = 0) -> Iterator[Sample]:
    """Crops of one word, number or code each; without a `count`, for ever."""
    return Generator("words", Writer(materials), seed).take(count)


def lines(materials: Materials, count: int | None = None, seed: int = 0) -> Iterator[Sample]:
    """Crops of one line each; without a `count`, for ever."""
    return Generator("lines", Writer(materials), seed).take(count)


def scenes(materials: Materials, count: int | None = None, seed: int = 0, size: Size = SCENE_SIZE) -> Iterator[Sample]:
    """Pictures of (width, height) `size` with signs, paragraphs and receipts; without a `count`, for ever."""
    return Generator("scenes", Writer(materials), seed, size).take(count)
