"""A batch from its arguments to its files."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ocr import formats, sharing
from ocr.api import Settings, word_list
from ocr.batch.destination import Destination, are_several, open_output
from ocr.batch.sources import Input, find, inspected
from ocr.batch.work import Done, Task, Work, lost
from ocr.errors import describe
from ocr.files import write_atomic
from ocr.formats.writer import Writer
from ocr.parallel import Prepared, Run

Results = Iterator[Done | str]


def read_batch(
    arguments: Sequence[str],
    settings: Settings,
    destination: Destination,
    run: Run,
    warn: Callable[[str], None],
    progress: Callable[[Results, int], Results] = lambda results, total: results,
    cores: int = 1,
) -> int:
    """Read files and folders, and give the number of failures. `warn` gets one line for each.

    A batch of a single page is read by threads on that many `cores`.
    """
    protected = [Path(settings.words)] if isinstance(settings.words, os.PathLike) else []
    if protected:  # a cluster's workers need not see the list, and have another working directory
        settings = replace(settings, words=word_list(protected[0]))
    if isinstance(settings.model, str | os.PathLike):
        settings = replace(settings, model=Path(settings.model).absolute())
    work = Prepared(settings.pipeline, Work(settings, destination.format == "pdf", bool(destination.annotations)))
    work.state()

    found = find(arguments, [folder for folder in (destination.folder, destination.annotations) if folder])
    if not found:
        warn(f"{', '.join(arguments)}: no images found")
    inputs = destination.remaining([inspected(item) for item in found], protected)
    if not inputs:
        return 0
    readable = [item for item in inputs if item.error is None]
    pages = sum(len(item.keys) for item in readable)
    results = progress(run(work, (task for item in readable for task in _tasks(item)), lost), pages)
    output = _Output(destination, warn)
    with sharing.threads(cores if pages == 1 else 1):
        if destination.folder is None:
            output.write(destination.file, inputs, results, are_several(arguments))
        else:
            for item in inputs:
                output.write_alone(item, islice(results, 0 if item.error else len(item.keys)))
    next(results, None)  # lets the progress bar end
    return output.failures


def _tasks(item: Input) -> Iterator[Task]:
    for number, key in enumerate(item.keys, 1):
        yield Task(item.name, item.source, key, number if len(item.keys) > 1 else None)


class _NothingRead(Exception):
    """Leaves an output file unwritten, so that an earlier one survives and --skip-existing tries again."""


@dataclass
class _Output:
    destination: Destination
    warn: Callable[[str], None]
    failures: int = 0

    def write(self, path: Path | None, inputs: Iterable[Input], results: Results, several: bool = False) -> None:
        with suppress(_NothingRead), open_output(path) as file:
            writer = formats.writer(self.destination.format, file, several)
            pages = sum(self._source(writer, item, results) for item in inputs)
            lists_failures = self.destination.format == "jsonl" and self.destination.folder is None
            if path is not None and not pages and not lists_failures:
                raise _NothingRead
            writer.finish()
            file.flush()

    def write_alone(self, item: Input, results: Results) -> None:
        if item.error is not None:
            self._fail(item.error)
            return
        with self._for_one(item):
            self.write(self.destination.result(item), [item], results)
        for _ in results:
            pass

    def _source(self, writer: Writer, item: Input, results: Results) -> int:
        """Write its pages, and count those that were read."""
        if item.error is not None:
            self._fail(item.error)
            writer.failure(item.name, None, item.error)
            return 0
        pages = 0
        for task, result in zip(_tasks(item), results, strict=False):
            if isinstance(result, str):
                self._fail(result)
                writer.failure(item.name, task.number, result)
                continue
            pages += 1
            writer.add(result.page, result.picture)
            writer.file.flush()
            if result.annotation and (path := self.destination.annotation(item, result.page.page)):
                with self._for_one(item):
                    write_atomic(path, result.annotation)
        return pages

    @contextmanager
    def _for_one(self, item: Input) -> Iterator[None]:
        """An output that cannot be written costs only its own source."""
        try:
            yield
        except OSError as error:
            if error.errno is None:  # a cluster that is gone, which costs them all
                raise
            self._fail(f"{item.name}: cannot write {describe(error)}")

    def _fail(self, message: str) -> None:
        self.failures += 1
        self.warn(message)
