"""Write datasets: images under `images/`, with `truth.jsonl` and, for crops, `labels.tsv`."""

import json
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np

from ocr import geometry
from ocr.errors import InputError
from ocr.page import Char, Line, Polygon, Word
from synth.sample import Sample, TextLine, outline

Kind = Literal["crops", "words", "lines"]


def lines_of(sample: Sample) -> tuple[Line, ...]:
    """A generated sample's truth, down to its characters."""
    return tuple(map(_line_of, sample.lines))


def _line_of(line: TextLine) -> Line:
    words = []
    for text, boxes in line.words():
        quads = zip(text, boxes.round(1).tolist(), strict=True)
        chars = tuple(Char(char, tuple(map(tuple, quad))) for char, quad in quads)
        words.append(Word(text, geometry.polygon_of(outline(boxes)), chars=chars))
    polygon = geometry.polygon_of(geometry.outline(geometry.straightened(line.band)))
    return Line(line.text, polygon, words=tuple(words))


@dataclass(frozen=True)
class Entry:
    """What one example adds to a dataset, by path within it: whole files, and rows at the ends of label files."""

    files: dict[str, bytes]
    rows: dict[str, str]


def entry(index: int, image: np.ndarray, lines: Sequence[Line], kind: Kind, ignored: Sequence[Polygon] = ()) -> Entry:
    """An RGB image and its truth, encoded as example number `index`."""
    name = f"images/{index:08}.jpg"
    regions = [_region(word) for line in lines for word in line.words]
    regions += [{"text": "", "polygon": polygon, "ignore": True} for polygon in ignored]
    rows = {"truth.jsonl": json.dumps({"image": name, "words": regions}, ensure_ascii=False)}
    if kind == "crops":
        rows["labels.tsv"] = f"{name}\t{lines[0].text}"
    encoded = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), (cv2.IMWRITE_JPEG_QUALITY, 95))[1]
    return Entry({name: encoded.tobytes()}, rows)


def _region(word: Word) -> dict[str, Any]:
    chars = [{"text": char.text, "polygon": char.polygon} for char in word.chars]
    return {"text": word.text, "polygon": word.polygon, "chars": chars}


def write_entries(folder: Path, entries: Iterable[Entry]) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder}: holds other files; name a new or empty folder")
    (folder / "images").mkdir(parents=True)
    with ExitStack() as stack:
        labels = {}
        for item in entries:
            for name, content in item.files.items():
                (folder / name).write_bytes(content)
            for name, row in item.rows.items():
                if name not in labels:
                    labels[name] = stack.enter_context((folder / name).open("xb", buffering=0))
                labels[name].write(f"{row}\n".encode())


def write_samples(folder: Path, samples: Iterable[Sample], kind: Kind) -> None:
    """Write generated samples as a dataset: `kind` is "crops", or "words" for scenes."""
    write_entries(folder, (entry(i, sample.image, lines_of(sample), kind) for i, sample in enumerate(samples)))
