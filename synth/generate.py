"""Streams of samples. Each sample has a seed of its own, so any one can be made alone, in any process."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Literal

from synth.crops import crop
from synth.materials import Materials, NothingToDrawError
from synth.sample import Sample
from synth.scenes import scene
from synth.text import Writer
from synth.warps import Size

Kind = Literal["chars", "words", "lines", "scenes"]
SCENE_SIZE = (640, 480)
_ATTEMPTS = 200


def random_for(seed: int, *keys: int | str) -> Random:
    """A random source that depends on nothing but the seed and the keys."""
    return Random(repr((seed, *keys)))


@dataclass(frozen=True)
class Generator:
    """An endless series of samples of one kind: `generator[i]` is always the same sample."""

    kind: Kind
    materials: Materials
    seed: int = 0
    size: Size = SCENE_SIZE  # of scenes

    def __getitem__(self, index: int) -> Sample:
        rng = random_for(self.seed, self.kind, index)
        for _ in range(_ATTEMPTS):
            if (sample := self._attempt(index, rng)) and sample.lines:
                return sample
        where = " in {}x{} pixels".format(*self.size) if self.kind == "scenes" else ""
        raise NothingToDrawError(f"sample {index}: no text could be drawn legibly{where}")

    def take(self, count: int | None = None) -> Iterator[Sample]:
        """The first `count` samples, or all."""
        return map(self.__getitem__, itertools.count() if count is None else range(count))

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self.materials.drawable())

    @cached_property
    def _deck(self) -> list[str]:
        """The texts to deal out in turn, so that each is used before any is repeated. Empty if text is composed."""
        materials = self._writer.materials
        if self.kind == "chars":
            deck = sorted(set(materials.alphabet) - {" "})
        else:
            deck = " ".join(materials.texts).split() if self.kind == "words" else list(materials.texts)
        random_for(self.seed, "deck").shuffle(deck)
        return deck

    def _attempt(self, index: int, rng: Random) -> Sample | None:
        writer = self._writer
        if self.kind == "scenes":
            return scene(writer, rng, self.size)
        dealt = self._deck[index % len(self._deck)] if self._deck else ""
        if self.kind == "chars":
            return crop(dealt, writer, rng, full_height=True)
        if self.kind == "words":
            return crop(dealt or writer.line(rng, 1, 0.76), writer, rng, rng.random() < 0.1, snug=rng.random() < 0.25)
        printed = rng.random() < 0.5
        text = dealt or writer.line(rng, rng.randint(2, 6), 0.6 if printed else 0.78)
        return crop(text, writer, rng, printed, snug=rng.random() < 0.8)


def chars(materials: Materials, count: int | None = None, seed: int = 0) -> Iterator[Sample]:
    """Crops of one character each; without a `count`, for ever."""
    return Generator("chars", materials, seed).take(count)


def words(materials: Materials, count: int | None = None, seed: int = 0) -> Iterator[Sample]:
    """Crops of one word, number or code each; without a `count`, for ever."""
    return Generator("words", materials, seed).take(count)


def lines(materials: Materials, count: int | None = None, seed: int = 0) -> Iterator[Sample]:
    """Crops of one line each; without a `count`, for ever."""
    return Generator("lines", materials, seed).take(count)


def scenes(materials: Materials, count: int | None = None, seed: int = 0, size: Size = SCENE_SIZE) -> Iterator[Sample]:
    """Pictures of (width, height) `size` with signs, paragraphs and receipts; without a `count`, for ever."""
    return Generator("scenes", materials, seed, size).take(count)
