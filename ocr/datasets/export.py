"""An example's labels in the forms that other trainers read. They are written beside ours, for the same images."""

import json
from collections.abc import Sequence

from ocr.datasets.output import PADDLE_DETECTION, PADDLE_RECOGNITION, Entry
from ocr.datasets.parsing import ILLEGIBLE
from ocr.page import Line, Polygon, Word


def paddle_recognition(entry: Entry, name: str, text: str) -> None:
    entry.rows[PADDLE_RECOGNITION] = f"{name}\t{text}"
    entry.characters.update(text.replace(" ", ""))


def paddle_detection(entry: Entry, name: str, regions: Sequence[Word | Line], ignored: Sequence[Polygon]) -> None:
    labelled = [*((region.text, region.polygon) for region in regions), *((ILLEGIBLE, p) for p in ignored)]
    records = [{"transcription": text, "points": [[round(x), round(y)] for x, y in p]} for text, p in labelled]
    entry.rows[PADDLE_DETECTION] = f"{name}\t{json.dumps(records, ensure_ascii=False)}"


def tesseract(entry: Entry, stem: str, text: str) -> None:
    entry.files[f"{stem}.gt.txt"] = f"{text}\n".encode()
