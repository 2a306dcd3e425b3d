"""Training the reader: the segmenter and the classifier together, on their shared trunk."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from core_ml import nn
from core_ml.nn import losses
from ocr.classification import NeuralClassifier
from ocr.networks import Reader, Row
from ocr.segmentation import WindowSegmenter
from ocr.storage import Part, prefixed, save_part
from ocr.strips import StripGeometry
from ocr.training.alignment import Aligner, Alignment
from ocr.training.reader_data import ReaderSource, plain_strip
from ocr.training.real import RealLine
from ocr.training.task import Batch
from synth.text import Writer

CUT_WEIGHT = 3.0
Item = TypeVar("Item")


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


def _chunks(items: Sequence[Item], size: int = 24) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


@dataclass
class ReaderTask:
    network: Reader
    writer: Writer
    real: Sequence[RealLine]
    held_out: Sequence[RealLine]
    report: Callable[[str], None]
    strips: StripGeometry = field(default_factory=StripGeometry)
    name = "reader"
    learn = staticmethod(learn)

    @property
    def phases(self) -> tuple[float, ...]:
        """Real lines join once the reader can align them, and are aligned again when it reads better."""
        return (0, 0.06, 0.3) if self.real else (0,)

    def source(self, phase: int) -> ReaderSource:
        source = ReaderSource(self.writer, self.strips, self.network.gap)
        return replace(source, real=self._aligned()) if phase else source

    def _stages(self) -> tuple[WindowSegmenter, NeuralClassifier]:
        reader = self.network.folded()
        return WindowSegmenter(reader), NeuralClassifier(reader, self.writer.materials.alphabet)

    def _aligned(self) -> list[tuple[RealLine, Alignment]]:
        aligner, pairs = Aligner(*self._stages()), []
        for lines in _chunks(self.real):
            strips = [plain_strip(line, self.strips) for line in lines]
            found = aligner.align(strips, [line.text for line in lines], [line.caseless for line in lines])
            pairs += [(line, alignment) for line, alignment in zip(lines, found, strict=True) if alignment]
        self.report(f"aligned {len(pairs)} of {len(self.real)} real lines")
        return pairs

    def validate(self) -> dict[str, float]:
        (segmenter, classifier), right = self._stages(), []
        for lines in _chunks(self.held_out):
            strips = [plain_strip(line, self.strips) for line in lines]
            lattices = replace(segmenter, threshold=0.35, skips=0).segment(strips)
            for line, p in zip(lines, classifier.classify(strips, [x.spans for x in lattices]), strict=True):
                text = "".join(classifier.alphabet[i] for i in p.argmax(axis=1))
                right.append([c for c in text.lower() if c.isalnum()] == [c for c in line.text.lower() if c.isalnum()])
        return {"real": 100 * float(np.mean(right))}

    def export(self, folder: Path, record: dict[str, Any]) -> None:
        save_part(folder, self.name, Part({"training": record}, prefixed("network", self.network.state())))
