"""Which files of a folder are its labels, and in which format."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ocr.datasets import foreign, jsonl, tables
from ocr.datasets.parsing import IMAGE_SUFFIXES, text_of
from ocr.datasets.records import Dataset
from ocr.errors import InputError

FORMATS = "labels.tsv, labels.csv, truth.jsonl, Label.txt, gt_*.txt, LabelMe's *.json or a corrected *.jsonl"
_NAMES = ("labels.tsv", "labels.csv", "truth.jsonl", "label.txt")

Reader = Callable[[], Dataset]


def load(path: str | os.PathLike[str]) -> Dataset:
    """The dataset in a folder or a label file. Several below a folder are pooled, if they are of one kind.

    Raises `InputError`, with the file, the line and the cause, rather than leave any label out.
    """
    found = load_all(path)
    if not found:
        raise InputError(f"{path}: no labels in or below it; expected {FORMATS}")
    if len(kinds := {dataset.kind: dataset.folder for dataset in found}) > 1:
        listed = ", ".join(f"{kind} in {folder}" for kind, folder in kinds.items())
        raise InputError(f"{path}: its datasets are of different kinds ({listed}); name one of them")
    if len(found) == 1:
        return found[0]
    return Dataset(Path(path), found[0].kind, tuple(example for dataset in found for example in dataset.examples))


def load_all(path: str | os.PathLike[str]) -> list[Dataset]:
    """The dataset of a label file, or all those in and below a folder."""
    path = Path(path)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [_checked(path, _of_file(path))]
    readers: dict[Path, Reader] = {}
    for folder, below, names in os.walk(path):
        below[:] = sorted(name for name in below if not name.startswith(".") and name != "__MACOSX")
        readers |= _of_folder([Path(folder, name) for name in sorted(names) if not name.startswith(".")])
    # A file of any name may as well hold predictions, so it is taken only where nothing else is.
    readers = readers or _only({found: _of_file(found) for found in sorted(path.glob("*.jsonl"))})
    return [_checked(source, read) for source, read in readers.items()]


def unlabelled(dataset: Dataset) -> list[Path]:
    """The images that lie beside labelled ones and have no label."""
    labelled = {example.image for example in dataset.examples}
    beside = (path for folder in {image.parent for image in labelled} for path in folder.iterdir())
    return sorted(p for p in beside if p.suffix.lower() in IMAGE_SUFFIXES and p not in labelled and p.name[0] != ".")


def _of_file(path: Path) -> Reader:
    match path.suffix.lower():
        case ".jsonl" | ".ndjson":
            return partial(jsonl.read_truth, path)
        case ".json":
            return partial(foreign.read_labelme, [path])
        case ".txt" if _is_icdar(path):
            return partial(foreign.read_icdar, [path])
        case ".txt" if re.search(r'(?m)"(transcription|points)"|\t\[\]$', text_of(path)):
            return partial(foreign.read_paddle, path)
        case ".tsv" | ".csv" | ".txt":
            return partial(tables.read_table, path)
    raise InputError(f"{path}: not a label file; expected a folder, or {FORMATS}")


def _of_folder(files: list[Path]) -> dict[Path, Reader]:
    named = [path for path in files if path.name.lower() in _NAMES]
    if any(path.stem.lower() == "labels" for path in named):  # then truth.jsonl only adds boxes to the table
        named = [path for path in named if path.name != "truth.jsonl"]
    if named:
        return _only({path: _of_file(path) for path in named})
    if icdar := [path for path in files if _is_icdar(path)]:
        return {icdar[0].parent: partial(foreign.read_icdar, icdar)}
    notes = [path for path in files if path.suffix.lower() == ".json"]
    if any(b'"imagePath"' in path.read_bytes() for path in notes):
        return {notes[0].parent: partial(foreign.read_labelme, notes)}
    return {}


def _is_icdar(path: Path) -> bool:
    return path.name.startswith("gt_") and path.suffix.lower() == ".txt"


def _only(readers: dict[Path, Reader]) -> dict[Path, Reader]:
    if len(readers) > 1:
        first, second, *_ = readers
        raise InputError(f"{first.parent}: both {first.name} and {second.name} could be its labels; name the file")
    return readers


def _checked(source: Path, read: Reader) -> Dataset:
    dataset = read()
    if not dataset.examples:
        raise InputError(f"{source}: the set is empty: it labels no image")
    return dataset
