"""A toy script whose letters are bars of four heights, and a pipeline that reads it without a mistake.

Its stages work from pixels like the real ones, so a test can damage one and know where the fault is.
"""

import json
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from ocr import geometry
from ocr.cli import main
from ocr.pipeline import Pipeline
from ocr.regions import Region
from ocr.segmentation import Segmentation

LETTERS = "abcd"
PITCH, HEIGHT = 20, 32


def ink_heights(strip):
    contrast = np.abs(strip.pixels - strip.pixels[0, 0])
    return (contrast > contrast.max() / 2).sum(axis=0)


@dataclass(frozen=True)
class Toy:
    """All three stages. The `damaged` one fails on words of five letters."""

    damaged: str = ""
    alphabet: str = " " + LETTERS

    def detect(self, image):
        words = cv2.morphologyEx((image[0][..., 0] > 127).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 15)))
        boxes = cv2.connectedComponentsWithStats(words)[2][1:, :4]
        kept = [box for box in boxes if not (self.damaged == "detection" and box[2] > 4 * PITCH)]
        return [Region(geometry.box_band(width, height) + np.array([x, y])) for x, y, width, height in kept]

    def segment(self, strips):
        found = []
        for strip in strips:
            edges = np.flatnonzero(np.diff(ink_heights(strip) > 0, prepend=False, append=False)).astype(float)
            cuts = np.concatenate([edges[:1], edges[1:-1].reshape(-1, 2).mean(axis=1), edges[-1:]])
            found.append(
                Segmentation.of(np.delete(cuts, 2) if self.damaged == "segmentation" and len(cuts) == 6 else cuts)
            )
        return found

    def classify(self, strips, spans):
        found = []
        for strip, own in zip(strips, spans, strict=True):
            heights = ink_heights(strip)
            named = np.rint(4 * heights[own.mean(axis=1).astype(int).clip(max=strip.width - 1)] / max(heights.max(), 1))
            if self.damaged == "classification" and len(own) == 5:
                named[1] = named[1] % 4 + 1
            found.append(np.where(named[:, None] == np.arange(5), -0.01, -9.0))
        return found


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def draw(image, text, x, y):
    """Paint a word, and give its label."""
    chars = []
    for i, char in enumerate(text):
        inset = (3 - LETTERS.index(char)) * HEIGHT // 8
        image[y + inset : y + HEIGHT - inset, x + i * PITCH : x + i * PITCH + 12] = 255
        chars.append({"text": char, "polygon": box(x + i * PITCH, y, x + i * PITCH + 12, y + HEIGHT)})
    return {"text": text, "polygon": box(x, y, x + len(text) * PITCH - 8, y + HEIGHT), "chars": chars}


@pytest.fixture
def toy():
    return lambda damaged="": Pipeline(*[Toy(damaged)] * 3)


@pytest.fixture
def toy_set(tmp_path):
    """Writes 8 photos with words of 3, 4 and 5 letters, or 24 such crops. `edit(word, index)` changes a label."""

    def write(crops=False, edit=lambda word, index: None):
        rng, folder, records = Random(0), tmp_path / "toy", []
        folder.mkdir()
        for number in range(24 if crops else 8):
            lengths = [3 + number % 3] if crops else [3, 4, 5]
            image = np.zeros((60 * len(lengths) - 12, 130, 3), np.uint8)
            texts = ["d" + "".join(rng.choices(LETTERS, k=length - 1)) for length in lengths]
            words = [draw(image, text, 15, 8 + 60 * row) for row, text in enumerate(texts)]
            for row, word in enumerate(words):
                edit(word, number * len(words) + row)
            Image.fromarray(image).save(folder / f"{number}.png")
            records.append({"image": f"{number}.png", "words": words})
        (folder / "truth.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        if crops:
            (folder / "labels.tsv").write_text("".join(f"{r['image']}\t{r['words'][0]['text']}\n" for r in records))
        return folder

    return write


@pytest.fixture
def command(monkeypatch, toy):
    """Runs `photo-ocr`, with the toy pipeline as its model."""

    def run(*arguments, damaged=""):
        monkeypatch.setattr(Pipeline, "load", lambda model=None: toy(damaged))
        return CliRunner().invoke(main, [*map(str, arguments), "--jobs", "1"], catch_exceptions=False)

    return run
