"""Training the reader: the segmenter and the classifier together, on their shared trunk."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import batched, chain
from pathlib import Path
from typing import Any

import numpy as np

from core_ml import nn
from core_ml.nn import losses
from ocr.classification import NeuralClassifier
from ocr.files import write_atomic
from ocr.model import ReaderModel
from ocr.networks import Reader, Row
from ocr.parallel import workers
from ocr.segmentation import WindowSegmenter
from ocr.strips import StripGeometry
from ocr.training.alignment import WORST_MEAN, Aligner, Alignment
from ocr.training.plan import Plan
from ocr.training.reader_data import ReaderSource, plain_strip
from ocr.training.real import RealLine
from ocr.training.task import Batch
from ocr.training.validation import calibrate, exact_match, read_lines

CUT_WEIGHT = 3.0
SUSPECTS = "suspect-labels.tsv"


def learn(reader: Reader, batch: Batch) -> float:
    row = Row(batch["pixels"], batch["starts"], batch["widths"], batch["gaps"])
    features, labels = reader.features(row, train=True), batch["labels"]
    cut_loss, d_cuts = losses.binary_cross_entropy(
        reader.cut_logits(features, train=True), batch["bumps"], CUT_WEIGHT / len(batch["bumps"])
    )
    weights = nn.module_of(labels).full(len(labels), 1 / len(labels), np.float32)
    logits = reader.class_logits(features, batch["probes"], train=True)
    class_loss, d_classes = losses.cross_entropy(logits, labels, weights, smoothing=0.005)
    reader.backpropagate(row, d_cuts, d_classes)
    return cut_loss + class_loss


def new_reader(alphabet: str, seed: int) -> Reader:
    reader = Reader.new(len(alphabet)).initialise(np.random.default_rng(seed))
    for head in (reader.cuts, reader.classes.layers[-1]):  # start undecided
        head.params["weight"] *= 0.05
    return reader


def with_characters(model: ReaderModel, added: str) -> ReaderModel:
    """The model with more classes, each as yet unlikely, and all that it knew."""
    reader, known = model.network, len(model.alphabet)
    old = reader.classes.layers[-1].params
    head = nn.Dense(len(old["weight"]), known + len(added) + 1)
    for name, value in old.items():  # "nothing" stays the last class
        typical = np.repeat(value[..., :known].mean(axis=-1, keepdims=True), len(added), axis=-1)
        head.params[name][...] = np.concatenate([value[..., :known], typical, value[..., known:]], axis=-1)
    network = Reader(reader.trunk, reader.cuts, nn.Sequential(*reader.classes.layers[:-1], head))
    alphabet = model.alphabet + added
    return replace(model, network=network, alphabet=alphabet, prior=replace(model.prior, alphabet=alphabet))


def _align(aligner: Aligner, geometry: StripGeometry, lines: Sequence[RealLine]) -> list[Alignment | None]:
    strips = [plain_strip(line, geometry) for line in lines]
    return aligner.align(strips, [line.text for line in lines], [line.caseless for line in lines])


@dataclass
class ReaderTask:
    model: ReaderModel
    synthetic: ReaderSource
    real: Sequence[RealLine]
    held_out: Mapping[str, Sequence[RealLine]]  # validation sets by name, the one that matters most first
    plan: Plan
    report: Callable[[str], None]
    suspects: list[RealLine] = field(default_factory=list)
    name = "reader"
    learn = staticmethod(learn)

    @property
    def network(self) -> Reader:
        return self.model.network

    @property
    def phases(self) -> tuple[float, ...]:
        """Real lines join once the reader can align them, and are aligned again as it reads them better."""
        if not self.real:
            return (0,)
        if self.plan.random_start:
            return (0, 0.06, 0.3)
        return (0, 0.3) if self.plan.from_scratch or len(self.real) > 3000 else (0, 0.04, 0.1, 0.2, 0.35, 0.6)

    def reshape(self, parts: Mapping[str, Any]) -> None:
        network = Reader(parts["trunk"], parts["cuts"], self.network.classes)  # the classes follow the alphabet
        self.model, self.synthetic = replace(self.model, network=network), replace(self.synthetic, gap=network.gap)

    def source(self, phase: int) -> ReaderSource:
        if not self.real or (self.plan.random_start and not phase):
            return self.synthetic
        # A reader that is new to a style scores even right labels badly, so it starts lenient.
        worst = WORST_MEAN * (1 if self.plan.from_scratch else max(1, 2.5 - phase / 2))
        return replace(self.synthetic, real=self._aligned(worst))

    def _aligned(self, worst: float) -> list[tuple[RealLine, Alignment]]:
        reader = self.network.folded()
        classifier = NeuralClassifier(reader, self.model.alphabet)
        aligner = Aligner(WindowSegmenter(reader), classifier, not self.plan.from_scratch, worst)
        with workers(self.plan.jobs) as run:
            found = [*chain(*run(partial(_align, aligner, self.model.strips), batched(self.real, 24)))]
        self.suspects = [line for line, alignment in zip(self.real, found, strict=True) if not alignment]
        self.report(f"aligned {len(self.real) - len(self.suspects)} of {len(self.real)} labels")
        return [(line, alignment) for line, alignment in zip(self.real, found, strict=True) if alignment]

    def validate(self) -> dict[str, float]:
        readings = {name: read_lines(self.model, lines) for name, lines in self.held_out.items()}
        if self.plan.from_scratch:
            calibration = calibrate([*chain(*readings.values())], [*chain(*self.held_out.values())])
            self.model = replace(self.model, calibration=calibration)
        return {name: exact_match(readings[name], lines) for name, lines in self.held_out.items()}

    def export(self, folder: Path, record: dict[str, Any]) -> None:
        replace(self.model, training=record | {"before": self.model.training}).save(folder)

    def finish(self, folder: Path) -> None:
        if self.suspects:
            rows = "".join(f"{' '.join(line.source.split(chr(9)))}\t{line.text}\n" for line in self.suspects)
            write_atomic(folder / SUSPECTS, rows.encode(errors="replace"))
            self.report(
                f"{len(self.suspects)} labels do not fit their pictures, and were left out: {folder / SUSPECTS}"
            )
