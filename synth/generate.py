"""Streams of samples. Each sample has a seed of its own, so any one can be made alone, in any process."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Literal

from synth.crops import crop_steps
from synth.materials import Materials, NothingToDrawError
from synth.sample import Sample
from synth.scenes import scene
from synth.steps import Steps, in_step
from synth.text import Writer
from synth.warps import Size

Kind = Literal["chars", "words", "lines", "scenes"]
SCENE_SIZE = (640, 480)
_ATTEMPTS = 200
_SCENE_ATTEMPTS = 5  # each tries many plates itself
_CROPS_AT_ONCE = 64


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
        return self.batch([index])[0]

    def batch(self, indices: Iterable[int]) -> list[Sample]:
        """The same samples as one at a time, but crops come quicker."""
        return in_step([self._sample(index) for index in indices])

    def take(self, count: int | None = None) -> Iterator[Sample]:
        """The first `count` samples, or all."""
        for indices in batches(self.kind, count):
            yield from self.batch(indices)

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

    def _sample(self, index: int) -> Steps[Sample]:
        rng = random_for(self.seed, self.kind, index)
        for _ in range(_SCENE_ATTEMPTS if self.kind == "scenes" else _ATTEMPTS):
            if self.kind == "scenes":
                sample: Sample | None = scene(self._writer, rng, self.size)
            else:
                sample = yield from self._crop(self._deck[index % len(self._deck)] if self._deck else "", rng)
            if sample and sample.lines:
                return sample
        where = " in {}x{} pixels".format(*self.size) if self.kind == "scenes" else ""
        raise NothingToDrawError(f"sample {index}: no text could be drawn legibly{where}")

    def _crop(self, dealt: str, rng: Random) -> Steps[Sample | None]:
        writer = self._writer
        if self.kind == "chars":
            return crop_steps(dealt, writer, rng, full_height=True)
        if self.kind == "words":
            text, printed, snug = dealt or writer.line(rng, 1, 0.88), rng.random() < 0.1, rng.random() < 0.15
        else:
            printed, snug = rng.random() < 0.5, rng.random() < 0.8
            text = dealt or writer.line(rng, rng.randint(2, 6), 0.6 if printed else 0.78)
        return crop_steps(text, writer, rng, printed, snug)


def batches(kind: Kind, count: int | None) -> Iterator[range]:
    """The indices up to `count`, in the groups in which they are quickest to make."""
    size, end = 1 if kind == "scenes" else _CROPS_AT_ONCE, sys.maxsize if count is None else count
    return (range(start, min(start + size, end)) for start in range(0, end, size))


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
