"""Train the same reader from scratch on our words and on as many of trdg's, and score both on real crops.

    PHOTO_OCR_DATA=DATA python benchmarks/synth_usefulness.py TRDG_PYTHON [--words N] [--minutes M]

TRDG_PYTHON is the interpreter of trdg's environment; see `synth_trdg.py`. Each reader trains for the same CPU time, and
reads DATA/dev/words with no language prior. A word is right if its letters and digits are, in any case.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from ocr import datasets, geometry, images
from ocr.classification import NeuralClassifier
from ocr.materials.folder import load_materials
from ocr.networks import Reader
from ocr.pyramid import Pyramid
from ocr.segmentation import WindowSegmenter, cuts_between
from ocr.strips import Strip, StripGeometry
from ocr.threads import limit_threads
from ocr.training.loop import make_optimisers, rate_factor
from ocr.training.reader import learn, new_reader
from ocr.training.reader_data import Lesson, ReaderSource
from synth.alphabet import ALPHABET
from synth.text import Writer

STRIPS = StripGeometry()


@dataclass(frozen=True)
class FixedSource(ReaderSource):
    """Batches of ready lessons, and nothing else."""

    lessons: Sequence[Lesson] = ()

    def lesson(self, rng: Random) -> Lesson:
        return rng.choice(self.lessons)


def folded(text: str) -> str:
    return re.sub("[^0-9a-z]", "", unicodedata.normalize("NFKD", text).lower())


def strip_of(path: Path) -> Strip:
    image = images.load(path)
    return STRIPS.cut(Pyramid(image), geometry.box_band(image.shape[1], len(image)))


def lessons_in(folder: Path) -> list[Lesson]:
    lessons = []
    for example in datasets.load(folder).examples:
        strip, ((word,),) = strip_of(example.image), (line.words for line in example.lines)
        cuts = cuts_between(strip, np.array([char.polygon for char in word.chars]))
        lessons.append(Lesson(strip.pixels, word.text, cuts))
    return lessons


def train(lessons: list[Lesson], minutes: float) -> tuple[Reader, int]:
    reader, rng = new_reader(ALPHABET, seed=0), Random(0)
    source = FixedSource(Writer(load_materials()), STRIPS, reader.gap, lessons=lessons)
    optimisers, start, step = make_optimisers(reader), time.process_time(), 0
    while (done := (time.process_time() - start) / 60 / minutes) < 1:
        step += 1
        learn(reader, source.batch(rng))
        for optimiser in optimisers.values():
            optimiser.step(reader.gradients(), step, rate_factor(step, done))
    return reader.folded(), step


def score(reader: Reader, crops: list[tuple[str, Strip, str]]) -> dict[str, float]:
    """The percentage right in each set, and pooled. Each cut is taken or not, and each span gets its best class."""
    segmenter, classifier = WindowSegmenter(reader, threshold=0.35, skips=0), NeuralClassifier(reader, ALPHABET)
    right = defaultdict(list)
    for start in range(0, len(crops), 24):
        names, cached, texts = zip(*crops[start : start + 24], strict=True)
        strips = [Strip(strip.pixels, strip.band) for strip in cached]
        scores = classifier.classify(strips, [lattice.spans for lattice in segmenter.segment(strips)])
        for name, text, log_p in zip(names, texts, scores, strict=True):
            read = "".join(ALPHABET[i] for i in log_p[:, : len(ALPHABET)].argmax(axis=1))
            for key in ("pooled", name):
                right[key].append(folded(read) == folded(text))
    return {name: 100 * float(np.mean(marks)) for name, marks in right.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trdg_python")
    parser.add_argument("--words", type=int, default=20_000)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--every", type=int, default=1, help="score only each so many real crops")
    args = parser.parse_args()
    if "PHOTO_OCR_DATA" not in os.environ:
        parser.error("set PHOTO_OCR_DATA to a folder that holds dev/words")
    limit_threads(1)
    real = datasets.load_all(Path(os.environ["PHOTO_OCR_DATA"], "dev", "words"))
    crops = [
        (d.folder.name, strip_of(e.image), e.text) for d in real for e in d.examples[:: args.every] if folded(e.text)
    ]
    names = ["pooled", *dict.fromkeys(name for name, _, _ in crops)]
    print(f"{args.words:,} words and {args.minutes:g} CPU-minutes each; {len(crops):,} real crops\n")
    print(f"| trained on | steps | {' | '.join(names)} |\n|{' --- |' * (len(names) + 2)}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs, count = Path(scratch, "ours"), Path(scratch, "trdg"), str(args.words)
        commands = {
            "photo-ocr": (ours, [sys.executable, "-m", "ocr", "synth", "words", ours, "--count", count, "--jobs", "1"]),
            "trdg": (theirs, [args.trdg_python, Path(__file__).with_name("synth_trdg.py"), "varied", theirs, count]),
        }
        for name, (folder, command) in commands.items():
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            reader, steps = train(lessons_in(folder), args.minutes)
            scores = score(reader, crops)
            print(f"| {name} | {steps:,} | {' | '.join(f'{scores[key]:.1f}' for key in names)} |", flush=True)


if __name__ == "__main__":
    main()
