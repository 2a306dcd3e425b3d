"""The formats of one record a line: text, JSON lines and TSV."""

import json
from typing import Any

from ocr.formats.writer import Box, Picture, Writer, box, printable, words_of
from ocr.page import Page


class TextWriter(Writer):
    _source: str | None = None

    def page(self, page: Page, picture: Picture | None) -> None:
        self._separate(page.source, page.page)
        self.write("".join(f"{line.text}\n" for line in page.lines))

    def failure(self, source: str, page: int | None, message: str) -> None:
        if page is not None:  # an empty page keeps the others at their numbers
            self._separate(source, page)

    def _separate(self, source: str, number: int) -> None:
        if self.several and (source != self._source or number == 1):
            self.write("\n" * (self._source is not None) + f"==> {printable(source)} <==\n")
        elif self._source is not None:
            self.write("\f")
        self._source = source


class JsonWriter(Writer):
    def page(self, page: Page, picture: Picture | None) -> None:
        self._record(page.to_dict())

    def failure(self, source: str, page: int | None, message: str) -> None:
        self._record({"source": source, **({} if page is None else {"page": page}), "error": message})

    def _record(self, record: dict[str, Any]) -> None:
        self.write(json.dumps(record, ensure_ascii=False) + "\n")


class TsvWriter(Writer):
    """Tesseract's columns. A page is one block of one paragraph, and nothing is quoted."""

    def begin(self) -> None:
        self.write("level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n")

    def page(self, page: Page, picture: Picture | None) -> None:
        self._row((), box(page), text=page.source if self.several else "")
        if page.lines:
            block = box(page, *(word.polygon for line in page.lines for word in words_of(line)))
            self._row((1,), block)
            self._row((1, 1), block)
        for row, line in enumerate(page.lines, 1):
            self._row((1, 1, row), box(page, *(word.polygon for word in words_of(line))))
            for column, word in enumerate(words_of(line), 1):
                self._row((1, 1, row, column), box(page, word.polygon), f"{100 * word.confidence:.2f}", word.text)

    def failure(self, source: str, page: int | None, message: str) -> None:
        self.count += page is not None

    def _row(self, numbers: tuple[int, ...], place: Box, confidence: str = "-1", text: str = "") -> None:
        position = (len(numbers) + 1, self.count, *numbers, 0, 0, 0, 0)[:6]
        cells = *position, place.left, place.top, *place.size, confidence, printable(text)
        self.write("\t".join(map(str, cells)) + "\n")
