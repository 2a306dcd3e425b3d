"""Files and arrays -> upright RGB pixels. This is the only package that decodes."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from ocr.errors import InputError, describe
from ocr.images import kinds, raster
from ocr.images.document import MAX_PIXELS, Document, Scan

__all__ = ["MAX_PIXELS", "Scan", "Source", "load", "name_of", "page_keys", "scan", "scans"]

type Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Image.Image | np.ndarray


def load(source: Source) -> np.ndarray:
    """The pixels of a one-page source: (height, width, 3), uint8."""
    name = name_of(source)
    with _opened(source, name) as document, _blamed(name):
        keys = document.keys()
        if len(keys) > 1:
            raise InputError(f"has {len(keys)} pages; use ocr.read_pages")
        return document.scan(keys[0]).pixels


def scans(source: Source) -> Iterator[Scan]:
    """Each page of a source, decoded when it is asked for."""
    name = name_of(source)
    with _opened(source, name) as document:
        with _blamed(name):
            keys = document.keys()
        for number, key in enumerate(keys, 1):
            with _blamed(f"{name}: page {number}" if len(keys) > 1 else name):
                page = document.scan(key)
            yield page


def page_keys(source: Source, name: str) -> list[int]:
    """For each page, what `scan` finds it by. Nothing is decoded."""
    with _opened(source, name) as document, _blamed(name):
        return document.keys()


def scan(source: Source, key: int, name: str) -> Scan:
    with _opened(source, name) as document, _blamed(name):
        return document.scan(key)


def name_of(source: Source) -> str:
    """The path of a source, or its kind in angle brackets."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", getattr(source, "filename", ""))
    return os.fspath(name) if name and isinstance(name, str | os.PathLike) else f"<{type(source).__name__}>"


@contextmanager
def _opened(source: Source, name: str) -> Iterator[Document]:
    with ExitStack() as stack:
        with _blamed(name):
            document = stack.enter_context(closing(_document(source, stack)))
        yield document


def _document(source: Source, stack: ExitStack) -> Document:
    if isinstance(source, np.ndarray | Image.Image):
        return raster.InMemory(source)
    file = _seekable(source, stack)
    kind = kinds.identify(file.read(kinds.HEAD))
    file.seek(0)
    if kind == "PDF":
        from ocr.images.pdf import Pdf

        return Pdf(file)
    return raster.Tiff(file) if kind == "TIFF" else raster.Picture(file, kind)


def _seekable(source: object, stack: ExitStack) -> IO[bytes]:
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    if isinstance(source, str | os.PathLike):
        file = stack.enter_context(Path(source).open("rb"))  # noqa: SIM115
        return file if file.seekable() else io.BytesIO(file.read())
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise InputError("not a path, bytes, binary file, PIL image or array")
    return io.BytesIO(source.read())


@contextmanager
def _blamed(name: str) -> Iterator[None]:
    """Whatever goes wrong is an `InputError` that names the source. Decoders raise every kind on damaged data."""
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            cause = error.strerror
        elif isinstance(error, InputError | Image.DecompressionBombError):
            cause = str(error)
        elif isinstance(error, MemoryError):
            cause = "not enough memory"
        else:
            cause = f"damaged or truncated ({describe(error)})"
        raise InputError(f"{name}: {cause}") from error
