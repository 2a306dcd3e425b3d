"""Time whole processes, several cores, large photos, the library, a training step, and every other command.

    PHOTO_OCR_DATA=DATA python benchmarks/interface_speed.py --rapidocr ENV/bin/python [--only PART...]

Run it on two idle cores. `read_speed.py` says how to install RapidOCR. Times are wall time; those of reading are the
least of three runs.
"""

import argparse
import compileall
import io
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

import cv2
import numpy as np
from read_speed import RAPIDOCR

import core_ml
import ocr
import synth
from core_ml import nn
from ocr import formats, sharing
from ocr.formats.pdf import picture_of
from ocr.images.document import Scan
from ocr.materials.folder import load_materials
from ocr.strips import StripGeometry
from ocr.threads import claim_process
from ocr.training.loop import make_optimisers
from ocr.training.reader import learn, new_reader
from ocr.training.reader_data import ReaderSource
from synth.alphabet import ALPHABET
from synth.text import Writer

CORES = sorted(os.sched_getaffinity(0))
OURS = (sys.executable, "-m", "ocr")
LIBRARY = "import sys, ocr\nfor path in sys.argv[1:]: ocr.read(path)"
PEAK = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=-3); print(r.getrusage(-1).ru_maxrss)"


def seconds(work, cores=1, runs=3):
    os.sched_setaffinity(0, CORES[-cores:])
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*words, **options):
    return seconds(lambda: subprocess.run(list(map(str, words)), check=True, capture_output=True), **options)


def photos():
    return sorted(Path(os.environ["PHOTO_OCR_DATA"], "dev/photos/incidental").glob("*.jpg"))


def process(_, python):
    photo = photos()[0]
    ours, theirs = command(*OURS, "read", photo), command(python, "-c", RAPIDOCR, "words", photo)
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK, *OURS, "read", photo])) // 1000
    yield "whole process, one 1 MP photo", f"{ours:.2f} s and {peak} MB; RapidOCR {theirs:.2f} s, {theirs / ours:.1f}x"


def folder(*_):
    start, some = command(*OURS, "read", photos()[0]), photos()[::2]
    one, two = (command(*OURS, "read", *some, cores=cores) - start for cores in (1, 2))
    yield "a folder on two cores", f"{one / two:.2f}x the rate of one"
    library = command(sys.executable, "-c", LIBRARY, *some) - start
    yield "`ocr.read` in a loop", f"{one / library:.2f}x the command's rate"


def large(scratch, python):
    """One street photo enlarged, with noise; and twelve side by side, which is all small text."""
    tiles = [cv2.imread(str(path)) for path in photos()[:12]]
    enlarged = cv2.resize(tiles[0], (4608, 2592), interpolation=cv2.INTER_CUBIC)
    made = {
        "an enlarged photo, 12 MP": enlarged + np.random.default_rng(0).normal(0, 2, enlarged.shape),
        "twelve photos in one, 11 MP": np.vstack([np.hstack(tiles[i : i + 3]) for i in range(0, 12, 3)]),
    }
    for name, pixels in made.items():
        cv2.imwrite(str(path := scratch / "large.jpg"), pixels.clip(0, 255).astype(np.uint8))
        one = seconds(partial(ocr.read, path))
        os.sched_setaffinity(0, CORES[-2:])
        with sharing.threads(2):
            two = seconds(partial(ocr.read, path), cores=2)
        once, thrice = (command(python, "-c", RAPIDOCR, "words", *[path] * n, runs=1) for n in (1, 3))
        rival = (thrice - once) / 2
        yield name, f"{one:.2f} s; RapidOCR {rival:.2f} s, {rival / one:.1f}x; on two cores {one / two:.2f}x our rate"


def training(*_):
    """Operations are counted as direct sums: six for each weight and place, forward and backward."""
    reader, square = new_reader(ALPHABET, 0), np.ones((2048, 2048), np.float32)
    batch = ReaderSource(Writer(load_materials()), StripGeometry(), reader.gap).batch(Random(0))
    optimisers = make_optimisers(reader).values()

    def step():
        learn(reader, batch)
        for optimiser in optimisers:
            optimiser.step(reader.gradients(), 1)

    x, products = batch["pixels"], len(batch["labels"]) * sum(p.size for p in reader.classes.parameters().values())
    for _, layer in reader.trunk.walk():
        if isinstance(layer, nn.Conv):
            x = layer.forward(x)
            products += x[..., 0].size * layer.params["weight"].size
    rate, most = 6 * products / seconds(step, runs=9), 2 * 2048**3 / seconds(lambda: square @ square)
    yield "a training step of the reader", f"{rate / 1e9:.0f} GFLOP/s, {rate / most:.0%} of a large matrix product's"


def commands(scratch, _):
    rows = {}
    for size in (1, 10):
        words, scenes, more = (scratch / f"{name}{size}" for name in ("words", "scenes", "more"))
        for name, arguments in {
            "`synth words`, 1,000": ("synth", "words", words, "--count", 1000 * size),
            "`synth scenes`, 10": ("synth", "scenes", scenes, "--count", 10 * size),
            "`augment`, 1,000 crops": ("augment", words, more, "--copies", 1),
            "`evaluate`, 10 scenes": ("evaluate", scenes),
            "`ceiling`, 10 scenes": ("ceiling", scenes),
            "`diagnose`, 10 scenes and 400 characters": ("diagnose", scenes, "--count", 400 * size),
        }.items():
            rows.setdefault(name, []).append(command(*OURS, *arguments, runs=1))
    for name, (usual, tenfold) in rows.items():
        yield name, f"{usual:.1f} s; ten times as many, {tenfold:.1f} s"


def outputs(*_):
    receipt = min(Path(os.environ["PHOTO_OCR_DATA"], "dev/photos/receipts").glob("*.jpg"))
    page, scan = ocr.read(receipt), Scan(cv2.imread(str(receipt)))

    def write(name, count):
        writer = formats.writer(name, io.BytesIO(), True)
        for _ in range(count):
            writer.add(page, picture_of(scan) if name == "pdf" else None)
        writer.finish()

    for name in formats.FORMATS:
        usual, tenfold = (1000 * seconds(partial(write, name, count)) for count in (10, 100))
        yield f"writing 10 receipts as {name}", f"{usual:.1f} ms; ten times as many, {tenfold:.0f} ms"


def main():
    parts = {part.__name__: part for part in (process, folder, large, training, commands, outputs)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rapidocr", required=True, metavar="PYTHON")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    claim_process()
    for package in (ocr, core_ml, synth):  # as an install does
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.only:
            for label, result in parts[name](Path(scratch), args.rapidocr):
                print(f"| {label} | {result} |", flush=True)


if __name__ == "__main__":
    main()
