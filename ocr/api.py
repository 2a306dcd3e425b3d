"""Reading in one call."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from ocr.errors import InputError, describe
from ocr.images import Source
from ocr.page import Page
from ocr.pipeline import Pipeline
from ocr.storage import BUNDLED

Model = str | os.PathLike[str] | Pipeline | None
Words = Iterable[str] | os.PathLike[str] | None


@dataclass(frozen=True)
class Settings:
    """How to read. The fields are the options of `read`."""

    cropped: bool = False
    model: Model = None
    allow: str | None = None
    pattern: str | None = None
    words: Words = None
    min_confidence: float | None = None

    def __post_init__(self) -> None:
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(f"the least confidence must lie between 0 and 1, not {self.min_confidence}")

    def pipeline(self) -> Pipeline:
        words = word_list(Path(self.words)) if isinstance(self.words, os.PathLike) else self.words
        pipeline = _pipeline_of(self.model).steered(self.allow, self.pattern, words)
        if self.min_confidence is None:
            return pipeline
        # The pipeline's own filter weighs the detector's score too, so raising it would also drop sure words.
        return replace(pipeline, min_confidence=min(self.min_confidence, pipeline.min_confidence))

    def filtered(self, page: Page) -> Page:
        return page.above(self.min_confidence) if self.min_confidence else page


def read(
    source: Source,
    *,
    cropped: bool = False,
    model: Model = None,
    allow: str | None = None,
    pattern: str | None = None,
    words: Words = None,
    min_confidence: float | None = None,
) -> Page:
    """Read a path, bytes, binary file, PIL image, or RGB or grey array. Bad input raises `InputError`.

    Args:
        cropped: The image is one word or line: skip detection, and always give the best reading.
        model: A model folder or a `Pipeline`; by default, the bundled model. A folder is loaded once.
        allow: The only characters that may be read.
        pattern: A regular expression that each line must match.
        words: Words to prefer, or the `Path` of a UTF-8 file of them.
        min_confidence: Leave out every word whose confidence is lower.
    """
    settings = Settings(cropped, model, allow, pattern, words, min_confidence)
    return settings.filtered(settings.pipeline().read(source, cropped))


def read_pages(
    source: Source,
    *,
    cropped: bool = False,
    model: Model = None,
    allow: str | None = None,
    pattern: str | None = None,
    words: Words = None,
    min_confidence: float | None = None,
) -> Iterator[Page]:
    """Like `read`, for each page of a PDF or TIFF in turn. Any other source has one page."""
    settings = Settings(cropped, model, allow, pattern, words, min_confidence)
    return map(settings.filtered, settings.pipeline().read_pages(source, cropped))


def word_list(path: Path) -> tuple[str, ...]:
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(describe(error)) from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text") from error
    if "\0" in text:
        raise InputError(f"{path}: not UTF-8 text")
    if not text.strip():
        raise InputError(f"{path}: holds no words")
    return tuple(text.split())


def _pipeline_of(model: Model) -> Pipeline:
    if isinstance(model, Pipeline):
        return model
    folder = BUNDLED if model is None else Path(model).absolute()
    return _load(folder, frozenset((file, file.stat().st_mtime_ns) for file in folder.glob("*.json")))


@lru_cache(4)
def _load(folder: Path, version: frozenset[tuple[Path, int]]) -> Pipeline:
    """`version` changes when the model is trained again."""
    return Pipeline.load(folder)
