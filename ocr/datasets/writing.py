"""Labelled images as a dataset's files: `images/`, `truth.jsonl` and, for crops, `labels.tsv`."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np

from ocr import geometry
from ocr.datasets import export
from ocr.datasets.output import IMAGES, LABELS, TRUTH, Entry, write_entries
from ocr.errors import InputError
from ocr.page import Char, Line, Polygon, Word
from synth.sample import Sample, TextLine

Kind = Literal["crops", "words", "lines"]

_ENCODINGS = {
    # Colour is kept at full resolution, or small red text on green would be lost.
    "jpg": (cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
    "png": (),
}
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


@dataclass(frozen=True)
class LabelledImage:
    image: np.ndarray  # RGB
    lines: tuple[Line, ...]
    ignored: tuple[Polygon, ...] = ()

    @classmethod
    def of(cls, sample: Sample) -> "LabelledImage":
        return cls(sample.image, lines_of(sample))


def lines_of(sample: Sample) -> tuple[Line, ...]:
    """A generated sample's truth, down to its characters."""
    return tuple(map(_line_of, sample.lines))


def _line_of(line: TextLine) -> Line:
    band = line.band if line.curved else line.band[:, :: line.band.shape[1] - 1]
    points = geometry.polygon_of(np.concatenate([line.boxes.reshape(-1, 2), band[0], band[1, ::-1]]))
    words, start = [], 0
    for text in line.text.split(" "):
        boxes = [points[4 * i : 4 * i + 4] for i in range(start, start + len(text))]
        outline = _ribbon(boxes) if line.curved and len(text) > 1 else _quadrilateral(boxes)
        words.append(Word(text, outline, chars=tuple(map(Char, text, boxes))))
        start += len(text) + 1
    return Line(line.text, points[4 * len(line.text) :], words=tuple(words))


def _quadrilateral(boxes: Sequence[Polygon]) -> Polygon:
    """Round a straight word's boxes. An f or a j may reach past its neighbour at the end of the word."""
    (x, y), _, _, (low_x, low_y) = boxes[0]
    forward_x, forward_y = low_y - y, x - low_x
    first = min(boxes[:3], key=lambda box: box[0][0] * forward_x + box[0][1] * forward_y)
    last = max(boxes[-3:], key=lambda box: box[1][0] * forward_x + box[1][1] * forward_y)
    return first[0], last[1], last[2], first[3]


def _ribbon(boxes: Sequence[Polygon]) -> Polygon:
    """Round a curved word's boxes, with a pair of points between each two characters."""
    quads = np.array(boxes)
    joints = (quads[:-1, [1, 2]] + quads[1:, [0, 3]]) / 2
    rungs = np.concatenate([quads[:1, [0, 3]], joints, quads[-1:, [1, 2]]])
    return geometry.polygon_of(geometry.outline(rungs.swapaxes(0, 1)))


@dataclass(frozen=True)
class Layout:
    """Which files a dataset has."""

    kind: Kind  # crops, or photos labelled by word or by line
    exports: tuple[str, ...] = ()  # "paddle", "tesseract"
    image_format: str = "jpg"

    def __post_init__(self) -> None:
        if "tesseract" in self.exports and self.kind != "crops":
            raise InputError("--export tesseract needs crops of words or lines, and these are whole photos")

    def entry(self, index: int, item: LabelledImage) -> Entry:
        """The files and rows of example number `index`."""
        stem = f"{IMAGES}/{index:08}"
        name = f"{stem}.{self.image_format}"
        pixels = cv2.cvtColor(item.image, cv2.COLOR_RGB2BGR)
        _, encoded = cv2.imencode(f".{self.image_format}", pixels, _ENCODINGS[self.image_format])
        entry = Entry({name: encoded.tobytes()}, {})
        words = [word for line in item.lines for word in line.words]
        regions: Sequence[Word | Line] = item.lines if self.kind == "lines" else words
        if regions or self.kind != "crops":
            records = [*map(_record, regions), *({"text": "", "polygon": p, "ignore": True} for p in item.ignored)]
            entry.rows[TRUTH] = _to_json({"image": name, "lines" if self.kind == "lines" else "words": records})
        if self.kind == "crops":
            text = " ".join(word for line in item.lines for word in line.text.split())
            entry.rows[LABELS] = f"{name}\t{_cell(text)}"
            if "paddle" in self.exports:
                export.paddle_recognition(entry, name, text)
            if "tesseract" in self.exports:
                export.tesseract(entry, stem, text)
        elif "paddle" in self.exports:
            export.paddle_detection(entry, name, regions, item.ignored)
        return entry


def _record(part: Word | Line) -> dict[str, Any]:
    record: dict[str, Any] = {"text": part.text, "polygon": part.polygon}
    if isinstance(part, Word) and part.chars:
        record["chars"] = [{"text": char.text, "polygon": char.polygon} for char in part.chars]
    elif isinstance(part, Line) and part.words:
        record["words"] = [_record(word) for word in part.words]
    return record


def _cell(text: str) -> str:
    """The text as it stands, unless it looks like a cell that a spreadsheet has quoted: then it is quoted itself."""
    return '"' + text.replace('"', '""') + '"' if text[:1] == text[-1:] == '"' and '""' in text[1:-1] else text


def write_samples(folder: Path, samples: Iterable[Sample], kind: Kind) -> None:
    """Write generated samples into a new or empty folder: `kind` is "crops", or "words" or "lines" for scenes."""
    layout = Layout(kind)
    write_entries(folder, ([layout.entry(i, LabelledImage.of(sample))] for i, sample in enumerate(samples)))
