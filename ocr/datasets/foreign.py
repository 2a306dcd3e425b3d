"""Photos labelled in other tools' formats: ICDAR 2013 and 2015, PaddleOCR and PPOCRLabel, and LabelMe."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ocr.datasets.parsing import (
    ILLEGIBLE,
    IMAGE_SUFFIXES,
    Images,
    LabelError,
    at,
    field,
    flag,
    parse_json,
    photos,
    polygon,
    rectangle,
    region,
    rows_of,
    text_of,
)
from ocr.datasets.records import Dataset
from ocr.errors import InputError
from ocr.page import Line

_NUMBER = r"\s*(-?\d+(?:\.\d+)?)"
_ICDAR_2013 = re.compile(rf"{_NUMBER}(?:\s*,|\s)" * 4 + r'\s*"(.*)"\s*')
_ICDAR_2015 = re.compile(rf"{_NUMBER}\s*," * 8 + "(.*)")
_PADDLE = re.compile(r'"?(.+?)"? *[\t,;] *("?)(\[.*\])\2[\t,;]*')  # a spreadsheet may have added the quotes


def read_icdar(files: Sequence[Path]) -> Dataset:
    """`gt_NAME.txt` labels the image NAME, in or below its folder, or else in a folder beside it."""
    folder = files[0].parent
    images = _by_stem(folder.rglob("*"))
    if not images:
        folder = folder.resolve().parent
        images = _by_stem([*folder.glob("*"), *folder.glob("*/*")])
    labelled = []
    for path in files:
        name = path.stem.removeprefix("gt_")
        with at(path):
            if not images[name]:
                raise LabelError(f"no such image: nothing in {folder} is named {name}.jpg, {name}.png or the like")
            if len(images[name]) > 1:
                raise LabelError(f"it could label {' or '.join(map(str, images[name]))}; put it beside its image")
        lines, rows = [], rows_of(path)
        for number, row in rows:
            with at(path, number):
                lines.append(_icdar_region(row))
        if len(rows) > 2 and all(line.text.endswith(",") for line in lines):
            raise InputError(f"{path}, line {rows[0][0]}: every line ends in a comma, which would be text; remove them")
        labelled.append((images[name][0], lines))
    return photos(folder, labelled)


def _by_stem(paths: Iterable[Path]) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in sorted(paths):
        if path.suffix.lower() in IMAGE_SUFFIXES:
            found[path.stem].append(path)
    return found


def _icdar_region(row: str) -> Line:
    if match := _ICDAR_2015.fullmatch(row) or _ICDAR_2013.fullmatch(row):
        *numbers, text = match.groups()
        points = polygon(list(zip(numbers[::2], numbers[1::2], strict=True)), least=2)
        if len(points) == 4:
            return region(text, points)
        text = re.sub(r'^\s*""(.*)""$', r"\1", text)  # quoted once more by a spreadsheet
        return region(text.replace('\\"', '"'), rectangle(points))
    raise LabelError('bad polygon: expected x1,y1,x2,y2,x3,y3,x4,y4,text or left, top, right, bottom, "text"')


def read_paddle(path: Path) -> Dataset:
    images, labelled = Images(path.parent, moved=True), []
    for number, row in rows_of(path):
        with at(path, number):
            if not (match := _PADDLE.fullmatch(row.strip())):
                raise LabelError("expected an image's name, a tab, and a JSON list of regions")
            name, quoted, listed = match.groups()
            records = parse_json(listed.replace('""', '"') if quoted else listed)
            labelled.append((images.take(name), [_paddle_region(record) for record in records]))
    return photos(path.parent, labelled)


def _paddle_region(record: Any) -> Line:
    text = field(record, "transcription", str)
    return region(ILLEGIBLE if flag(record, "difficult") else text, polygon(field(record, "points", list)))


def read_labelme(files: Sequence[Path]) -> Dataset:
    images, labelled = Images(files[0].parent, moved=True), []
    for path in files:
        with at(path):
            record = parse_json(text_of(path))
            if not isinstance(record, dict) or not record.keys() & {"shapes", "imagePath"}:
                continue  # some other program's file
            image, shapes = images.take(field(record, "imagePath", str)), field(record, "shapes", list)
        lines = []
        for number, shape in enumerate(shapes, 1):
            with at(path, f"shape {number}"):
                lines.append(_labelme_region(shape))
        labelled.append((image, lines))
    return photos(files[0].parent, labelled)


def _labelme_region(shape: Any) -> Line:
    text, points = field(shape, "label", str), field(shape, "points", list)
    if text == "text" and shape.get("description"):  # the label is then a class, as text-labelling forks write it
        text = field(shape, "description", str)
    match shape.get("shape_type") or "polygon":
        case "rectangle":
            return region(text, rectangle(polygon(points, least=2)))
        case "polygon" | "oriented_rectangle" | "rotation":
            return region(text, polygon(points))
        case other:
            raise LabelError(f"bad polygon: {text!r} is marked with a {other}; use a polygon or a rectangle")
