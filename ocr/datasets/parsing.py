"""What the label formats share: rows of a file, polygons, finding images, and errors that name their place."""

import json
import math
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ocr.datasets.records import Dataset, Example
from ocr.errors import InputError
from ocr.images.kinds import SUFFIXES
from ocr.page import Line, Polygon, Word

IMAGE_SUFFIXES = tuple(sorted(SUFFIXES - {".pdf"}))
ILLEGIBLE = "###"  # the field's mark for a region that counts neither way
_FARTHEST = 1e6  # pixels
_KINDS: dict[type, str] = {str: "text in quotes", list: "a list"}


class LabelError(Exception):
    """A cause, to which `at` adds the place."""


@contextmanager
def at(path: Path, place: int | str | None = None) -> Iterator[None]:
    """Turn a `LabelError` into an `InputError` that names the file, and the line or other place."""
    try:
        yield
    except LabelError as error:
        where = "" if place is None else f", line {place}" if isinstance(place, int) else f", {place}"
        raise InputError(f"{path}{where}: {error}") from None


def text_of(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: not UTF-8; save the file as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def rows_of(path: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    return [(number, row) for number, row in enumerate(text_of(path).split("\n"), 1) if row.strip()]


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise LabelError(f"not valid JSON at {line}column {error.colno}: {error.msg}") from None


def field[T](record: Any, key: str, kind: type[T]) -> T:
    if not isinstance(record, dict):
        raise LabelError(f'expected an object with "{key}", not {_shown(record)}')
    if key not in record:
        raise LabelError(f'"{key}" is missing from {_shown(record)}')
    if not isinstance(record[key], kind):
        raise LabelError(f'"{key}" must be {_KINDS[kind]}, not {_shown(record[key])}')
    return record[key]


def flag(record: dict[str, Any], key: str) -> bool:
    if record.get(key) not in (None, False, True):
        raise LabelError(f'"{key}" must be true or false, not {_shown(record[key])}')
    return bool(record.get(key))


def clean(text: str) -> str:
    """NFC, with one space between words."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def polygon(points: Any, least: int = 3) -> Polygon:
    """One of no area is allowed: public sets label thin letters so."""
    try:
        pairs = [point if isinstance(point, list | tuple) else None for point in points]
        found = tuple((float(x), float(y)) for x, y in pairs)  # type: ignore[misc]
    except (TypeError, ValueError, OverflowError):
        raise LabelError(f"bad polygon: expected [[x, y], ...], not {_shown(points)}") from None
    if len(found) < least:
        raise LabelError(f"bad polygon: it needs at least {least} points, and {_shown(points)} has {len(found)}")
    if not all(math.fabs(value) < _FARTHEST for point in found for value in point):
        raise LabelError(f"bad polygon: {_shown(points)} has a coordinate that is no place in an image")
    return found


def rectangle(corners: Polygon) -> Polygon:
    (left, right), (top, bottom) = ((min(values), max(values)) for values in zip(*corners, strict=True))
    return (left, top), (right, top), (right, bottom), (left, bottom)


def locate(name: str, folder: Path, moved: bool = False) -> Path | None:
    """The file that `name` means, relative to `folder`.

    Tools that write paths from where they ran have `moved` names: these may also be relative to the current folder, or
    begin with folders that are no longer there.
    """
    path = Path(name.strip().replace("\\", "/"))
    places = [folder / name, folder / path]
    if moved:
        places += [path, folder.parent / path, *(folder.joinpath(*path.parts[i:]) for i in range(1, len(path.parts)))]
    try:
        return next((place for place in places if place.is_file()), None)
    except OSError:  # such as a name that is too long
        return None


class Images:
    """Finds the images that labels name, and refuses one that is missing or labelled twice."""

    def __init__(self, folder: Path, moved: bool = False) -> None:
        self.folder, self.moved = folder, moved
        self._seen: set[Path] = set()

    def take(self, name: str) -> Path:
        if (image := locate(name, self.folder, self.moved)) is None:
            raise LabelError(f"no such image: {name!r}")
        if image in self._seen:
            raise LabelError(f"{name!r} is labelled a second time")
        self._seen.add(image)
        return image


def region(text: str, outline: Polygon) -> Line:
    if not (text := clean(text)):
        raise LabelError(f"a region has no text; label it, delete it, or mark it as illegible with {ILLEGIBLE}")
    return Line(text, outline)


def photos(folder: Path, labelled: Sequence[tuple[Path, list[Line]]]) -> Dataset:
    """The dataset of a format that does not say whether its regions are words or lines: their spaces tell."""
    texts = [line.text for _, lines in labelled for line in lines if line.text != ILLEGIBLE]
    by_line = sum(" " in text for text in texts) > 0.1 * len(texts)

    def example(image: Path, lines: list[Line]) -> Example:
        legible = [line for line in lines if line.text != ILLEGIBLE]
        ignored = tuple(line.polygon for line in lines if line.text == ILLEGIBLE)
        return Example(image, tuple(legible if by_line else (alone(Word(r.text, r.polygon)) for r in legible)), ignored)

    return Dataset(folder, "lines" if by_line else "words", tuple(example(*pair) for pair in labelled))


def alone(word: Word) -> Line:
    return Line(word.text, word.polygon, words=(word,))


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 70 else text[:67] + "..."
