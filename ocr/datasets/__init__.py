"""Labelled datasets."""

import json
from pathlib import Path
from typing import Any

from ocr.datasets.records import Dataset, Example
from ocr.page import Char, Line, Word

__all__ = ["Dataset", "Example", "load", "load_all"]


def _line(record: dict[str, Any], word: bool) -> Line:
    text, polygon = record["text"], tuple(map(tuple, record["polygon"]))
    chars = tuple(Char(c["text"], tuple(map(tuple, c["polygon"]))) for c in record.get("chars", ()))
    return Line(text, polygon, words=(Word(text, polygon, chars=chars),) if word else ())


def load(folder: Path) -> Dataset:
    if (folder / "labels.tsv").exists():
        rows = (row.split("\t") for row in (folder / "labels.tsv").read_text("utf-8-sig").splitlines())
        return Dataset(folder, "crops", tuple(Example(folder / name, (Line(text, ()),)) for name, text in rows))
    records = [json.loads(row) for row in (folder / "truth.jsonl").read_text("utf-8-sig").splitlines()]
    kind: Any = "words" if "words" in records[0] else "lines"
    examples = (
        Example(
            folder / record["image"],
            tuple(_line(r, kind == "words") for r in record[kind] if not r.get("ignore")),
            tuple(tuple(map(tuple, r["polygon"])) for r in record[kind] if r.get("ignore")),
        )
        for record in records
    )
    return Dataset(folder, kind, tuple(examples))


def load_all(folder: Path) -> list[Dataset]:
    """The dataset in `folder`, or all those below it."""
    folders = {path.parent for name in ("labels.tsv", "truth.jsonl") for path in folder.rglob(name)}
    return [load(found) for found in sorted(folders)]
