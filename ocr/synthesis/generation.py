"""`photo-ocr synth`: write a generated dataset."""

from collections.abc import Sequence
from functools import partial

from ocr.datasets.writing import LabelledImage
from ocr.errors import InputError
from ocr.materials.own import Own
from ocr.synthesis.running import Made, Output, Plan, Running, run
from synth.fonts import Face
from synth.generate import SCENE_SIZE, Generator, Kind, batches
from synth.materials import NothingToDrawError
from synth.warps import Size


def generate(kind: Kind, own: Own, count: int, seed: int, out: Output, how: Running, size: Size = SCENE_SIZE) -> int:
    """Write samples 0 to `count` - 1 of the seed, and return how many were written."""
    layout = out.layout("words" if kind == "scenes" else "crops")
    out.check()
    return run(Plan(partial(_Samples, kind, own, seed, size), partial(batches, kind, count), count, layout), out, how)


class _Samples:
    def __init__(self, kind: Kind, own: Own, seed: int, size: Size) -> None:
        self.problems: list[str] = []
        try:
            materials = own.load(self.problems.append)
        except InputError as error:  # what was left out is why nothing is left
            raise InputError("; ".join([str(error), *self.problems[:3]])) from error
        self._generator = Generator(kind, materials, seed, size)

    def make(self, task: range) -> list[Made]:
        try:
            samples = self._generator.batch(task)
        except NothingToDrawError as error:
            raise InputError(str(error)) from error
        return list(zip(task, map(LabelledImage.of, samples), strict=True))

    def faces(self) -> Sequence[Face]:
        return self._generator.materials.faces
