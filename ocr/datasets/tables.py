"""Crops labelled in a table of file and text: `labels.tsv`, or `labels.csv` as a spreadsheet saves it."""

import csv
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from ocr.datasets import jsonl
from ocr.datasets.parsing import IMAGE_SUFFIXES, Images, LabelError, at, clean, rows_of
from ocr.datasets.records import Dataset, Example
from ocr.errors import InputError
from ocr.page import Line

_TEXT_HEADINGS = {"text", "label", "labels", "word", "words", "transcription", "truth", "gt"}
_QUOTED_FOR_ITS_QUOTES = re.compile(r'[^\t]*\t"[^"]*(""[^"]*)+"\t*')

Row = tuple[int, list[str]]


def read_table(path: Path) -> Dataset:
    rows = _rows(path)
    if not rows:
        return Dataset(path.parent, "crops", ())
    columns = Counter(i for _, cells in rows for i, cell in enumerate(cells) if _is_image(cell))
    file = columns.most_common(1)[0][0] if columns else 0
    start = next((i for i, (_, cells) in enumerate(rows) if not _is_heading(cells, file)), len(rows))
    header = rows[start - 1][1] if start else []
    with at(path, rows[max(start - 1, 0)][0]):
        text = _text_column(header, file)
    images, examples = Images(path.parent), []
    for number, cells in rows[start:]:
        if cells != header:  # joined files repeat it
            with at(path, number):
                examples.append(_example(cells, file, text, max(len(header), 2), images))
    return _with_boxes(Dataset(path.parent, "crops", tuple(examples)))


def _rows(path: Path) -> list[Row]:
    """The cells of the rows that hold any. Each line is a row, so an open quote cannot swallow the next ones."""
    lines = rows_of(path)
    sample = "\n".join(line for _, line in lines[:50]).lower()
    beside_image = re.findall(rf"(?:{'|'.join(map(re.escape, IMAGE_SUFFIXES))})[\" ]*([\t,;|])", sample)
    delimiter = max("\t,;|", key=(beside_image or sample).count)
    rows = []
    for number, line in lines:
        # Between tabs, quotes are text ("SALE" on a sign) unless a spreadsheet plainly added them.
        literal = delimiter == "\t" and not (line.startswith('"') or _QUOTED_FOR_ITS_QUOTES.fullmatch(line))
        try:
            reader = csv.reader([line.rstrip(" ")], delimiter=delimiter, skipinitialspace=True, strict=True)
            cells = [cell.strip() for cell in (line.split("\t") if literal else next(reader))]
        except csv.Error:
            raise InputError(f'{path}, line {number}: a quote is not closed; inside quotes, write " as ""') from None
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((number, cells))
    return rows


def _is_image(cell: str) -> bool:
    return cell.lower().endswith(IMAGE_SUFFIXES)


def _is_heading(cells: list[str], file: int) -> bool:
    """A header or a title. A row with a mistyped file name is neither: such a name has a dot or a digit."""
    if any(map(_is_image, cells)):
        return False
    name = "".join(cells[file : file + 1])
    return (len(cells) == 1 and " " in name) or not re.search(r"[.\d]", name)


def _text_column(header: list[str], file: int) -> int:
    others = [i for i, name in enumerate(header) if name and i != file]
    named = [i for i in others if header[i].lower() in _TEXT_HEADINGS] or others
    if len(named) > 1:
        raise LabelError(f"which of the columns {', '.join(header)} is the text? Name it, and no other, 'text'")
    return named[0] if named else int(file == 0)


def _example(cells: list[str], file: int, text: int, width: int, images: Images) -> Example:
    if len(cells) > width:
        raise LabelError(f"{len(cells)} cells where {width} are expected; quote the text, or add a header row")
    if len(cells) <= max(file, text) or not cells[text]:
        raise LabelError(f"expected a file name and its text, but there is only {' '.join(cells).strip()!r}")
    return Example(images.take(cells[file]), (Line(clean(cells[text]), ()),))


def _with_boxes(dataset: Dataset) -> Dataset:
    """Add the boxes of a `truth.jsonl` beside the table, for each crop whose text is the same in both."""
    if not (path := dataset.folder / "truth.jsonl").is_file():
        return dataset
    boxed = {example.image: example.lines for example in jsonl.read_truth(path, of_crops=True).examples}

    def with_boxes(example: Example) -> Example:
        lines = boxed.get(example.image, ())
        if " ".join(line.text for line in lines) != example.text:
            return example
        words = tuple(word for line in lines for word in line.words)
        outline = lines[0].polygon if len(lines) == 1 else jsonl.around(words)
        return replace(example, lines=(Line(example.text, outline, words=words),))

    return replace(dataset, examples=tuple(map(with_boxes, dataset.examples)))
