"""Pages -> text, JSON lines, TSV, hOCR, ALTO and searchable PDF, written as they come."""

import importlib
import io
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ocr.errors import InputError
from ocr.formats.writer import Writer
from ocr.page import Page


class Format(NamedTuple):
    module: str
    writer: str
    suffixes: tuple[str, ...]  # the first is given to new files


FORMATS = {
    "text": Format("plain", "TextWriter", (".txt",)),
    "jsonl": Format("plain", "JsonWriter", (".jsonl", ".json", ".ndjson")),
    "tsv": Format("plain", "TsvWriter", (".tsv",)),
    "hocr": Format("markup", "HocrWriter", (".hocr", ".html", ".htm", ".xhtml")),
    "alto": Format("markup", "AltoWriter", (".xml", ".alto")),
    "pdf": Format("pdf", "PdfWriter", (".pdf",)),
}


def format_of(path: Path | None) -> str:
    """The format that a file's extension stands for; text if it stands for none."""
    return next((name for name, kind in FORMATS.items() if path and path.suffix.lower() in kind.suffixes), "text")


def writer(name: str, file: BinaryIO, several: bool = False) -> Writer:
    """A writer of the format `name`. If the pages come from `several` sources, it says which each comes from."""
    if name not in FORMATS:
        raise InputError(f"no format {name!r}: choose from {', '.join(FORMATS)}")
    kind = FORMATS[name]
    return getattr(importlib.import_module(f"{__name__}.{kind.module}"), kind.writer)(file, several)


def encode(pages: Iterable[Page], name: str) -> bytes:
    """The pages as one file. A PDF made in this way holds the hidden text alone."""
    pages, file = list(pages), io.BytesIO()
    output = writer(name, file, len({page.source for page in pages}) > 1)
    for page in pages:
        output.add(page)
    output.finish()
    return file.getvalue()
