"""JSON Lines: `truth.jsonl`, and the page records of `read --format jsonl` as corrected truth or as predictions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ocr.datasets.parsing import (
    ILLEGIBLE,
    Images,
    LabelError,
    alone,
    at,
    clean,
    field,
    flag,
    locate,
    parse_json,
    polygon,
    region,
    rows_of,
)
from ocr.datasets.records import Dataset, Example
from ocr.errors import InputError
from ocr.page import Char, Line, Polygon, Word


def read_truth(path: Path, of_crops: bool = False) -> Dataset:
    """The boxes `of_crops` are only looked up, so their images need not all be there."""
    own, read = Images(path.parent), Images(path.parent, moved=True)
    examples, by_line = [], False
    for number, row in rows_of(path):
        with at(path, number):
            record = parse_json(row)
            if is_page := isinstance(record, dict) and "source" in record and "image" not in record:
                image = _page_image(record, read)
            else:
                name = field(record, "image", str)
                image = path.parent / name if of_crops else own.take(name)
            key = "lines" if "lines" in record and "words" not in record else "words"
            lines, ignored = [], []
            for part in field(record, key, list):
                outline = _outline(part)
                if flag(part, "ignore") or (part.get("text") == ILLEGIBLE and is_page):
                    ignored.append(outline)
                else:
                    lines.append(alone(_word(part)) if key == "words" else _corrected(part) if is_page else _line(part))
            examples.append(Example(image, tuple(lines), tuple(ignored)))
            by_line |= key == "lines"
    return Dataset(path.parent, "lines" if by_line else "words", tuple(examples))


def read_predictions(path: Path, dataset: Dataset) -> list[tuple[Line, ...] | None]:
    """The lines that an engine read in each of the dataset's images, or None where the file does not mention it."""
    indices = {example.image.resolve(): i for i, example in enumerate(dataset.examples)}
    found: dict[int, tuple[Line, ...]] = {}
    sources: dict[int, str] = {}
    for number, row in rows_of(path):
        with at(path, number):
            record = parse_json(row)
            source = field(record, "source", str)
            image = locate(source, Path()) or locate(source, dataset.folder, moved=True)
            if image and (index := indices.get(image.resolve())) is not None:
                if sources.setdefault(index, source) != source:
                    raise LabelError(f"{source!r} and {sources[index]!r} both seem to be {image}; run where it ran")
                lines = [] if "error" in record else field(record, "lines", list)
                found[index] = tuple(_predicted(line, dataset.kind != "crops") for line in lines)
    if not found:
        raise InputError(f'{path}: no "source" in it is an image of {dataset.folder}')
    return [found.get(i) for i in range(len(dataset.examples))]


def around(parts: Sequence[Char | Word]) -> Polygon:
    """The quadrilateral from the first part's start to the last one's end; empty if there are no parts."""
    if not parts:
        return ()
    first, last = parts[0].polygon, parts[-1].polygon
    return first[0], last[len(last) // 2 - 1], last[len(last) // 2], first[-1]


def _page_image(record: dict[str, Any], images: Images) -> Path:
    if "error" in record:
        raise LabelError(f"{record['source']} was not read ({record['error']}); label it, or delete this line")
    if str(record.get("page", 1)) != "1":
        raise LabelError(f"this is page {record['page']} of {record['source']}; a dataset needs a file for each image")
    return images.take(field(record, "source", str))


def _outline(record: Any) -> Polygon:
    return polygon(field(record, "polygon", list))


def _parts(record: dict[str, Any], key: str) -> list[Any]:
    return [] if record.get(key) is None else field(record, key, list)


def _word(record: Any) -> Word:
    whole = region(field(record, "text", str), _outline(record))
    chars = [Char(clean(field(char, "text", str)), _outline(char)) for char in _parts(record, "chars")]
    if chars and (spelt := "".join(char.text for char in chars)) != whole.text.replace(" ", ""):
        raise LabelError(f'the "chars" of {whole.text!r} spell {spelt!r}; correct them, or delete them')
    return Word(whole.text, whole.polygon, chars=tuple(char for char in chars if char.text))


def _line(record: Any) -> Line:
    """A line with its "words", or with "chars" that are divided into words at the text's spaces, or with neither."""
    whole, words = _word(record), [_word(word) for word in _parts(record, "words")]
    if words and (spelt := " ".join(word.text for word in words)) != whole.text:
        raise LabelError(f'the "words" of {whole.text!r} spell {spelt!r}; correct them, or delete them')
    if not words and len(whole.chars) == len(whole.text.replace(" ", "")):
        remaining = iter(whole.chars)
        groups = [(text, tuple(islice(remaining, len(text)))) for text in whole.text.split()]
        words = [Word(text, around(chars), chars=chars) for text, chars in groups]
    return Line(whole.text, whole.polygon, words=tuple(words))


def _corrected(record: Any) -> Line:
    """A line that a person corrected in its own text, in its words, or in both.

    Its characters show what was read, and so which of the two changed. Their boxes are dropped: they are the
    segmenter's guesses, and nobody checked them.
    """
    line, parts = region(field(record, "text", str), _outline(record)), _parts(record, "words")
    words = [Word(clean(field(word, "text", str)), _outline(word)) for word in parts]
    read = ["".join(field(char, "text", str) for char in _parts(word, "chars")) for word in parts]
    words = [word for word in words if word.text]
    spelt, before = " ".join(word.text for word in words), clean(" ".join(read))
    if not parts or line.text == spelt:
        return replace(line, words=tuple(words))
    if line.text == before:
        return replace(region(spelt, line.polygon), words=tuple(words))
    if spelt != before:
        raise LabelError(f"a line says {line.text!r} but its words say {spelt!r}; make them agree")
    texts = line.text.split()
    if len(texts) != len(words):
        return line
    return replace(line, words=tuple(replace(word, text=text) for word, text in zip(words, texts, strict=True)))


def _predicted(record: Any, placed: bool) -> Line:
    text = field(record, "text", str)
    if not placed:
        return Line(text, ())
    words = tuple(Word(field(word, "text", str), _outline(word)) for word in _parts(record, "words"))
    return Line(text, () if words else _outline(record), words=words)
