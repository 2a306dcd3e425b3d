"""The folder of a dataset that is being written. It is a valid dataset at every moment, and only ever ours."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ocr.errors import InputError
from ocr.files import write_atomic

IMAGES = "images"
TRUTH, LABELS = "truth.jsonl", "labels.tsv"
PADDLE_RECOGNITION, PADDLE_DETECTION, PADDLE_CHARACTERS = "paddle_rec.txt", "paddle_det.txt", "paddle_dict.txt"
MARK = ".generated"  # tells our folders from a user's own, which may have the same names

_FILES = (TRUTH, LABELS, PADDLE_RECOGNITION, PADDLE_DETECTION, PADDLE_CHARACTERS, MARK)
_NUMBERED = re.compile(r"\d{8,}\.(jpg|png|gt\.txt)")


@dataclass(frozen=True)
class Entry:
    """What one example adds to a dataset, by path within it: whole files, and rows at the ends of label files."""

    files: dict[str, bytes]
    rows: dict[str, str]
    characters: set[str] = field(default_factory=set)  # for `PADDLE_CHARACTERS`


def check_folder(folder: Path, overwrite: bool = False, spared: Path | None = None) -> None:
    """Refuse a folder that holds anything but the file `spared` and, if `overwrite`, a dataset written here."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder}: is a file; name a new or empty folder")
    if other := next(_other_files(folder, spared), None):
        raise InputError(f"{folder}: holds other files, such as {other}; name a new or empty folder")
    if (folder / MARK).exists() and not overwrite:
        raise InputError(f"{folder}: holds an earlier dataset; replace it with --overwrite, or name another folder")


def _other_files(folder: Path, spared: Path | None) -> Iterator[str]:
    is_ours = (folder / MARK).is_file()
    for path in sorted(folder.iterdir()):
        if is_ours and path.name == IMAGES and path.is_dir() and not path.is_symlink():
            with os.scandir(path) as found:
                yield from (f"{IMAGES}/{file.name}" for file in found if not _NUMBERED.fullmatch(file.name))
        elif not (is_ours and path.name in _FILES) and not (spared and path.resolve() == spared.resolve()):
            yield path.name


def write_entries(
    folder: Path, batches: Iterable[Sequence[Entry]], overwrite: bool = False, spared: Path | None = None
) -> int:
    """Write a dataset batch by batch, and return how many examples it has. See `check_folder` for the options."""
    check_folder(folder, overwrite, spared)
    output, count = _Output(folder), 0
    try:
        for batch in filter(None, batches):
            if not count:  # an earlier dataset stays until there is something to take its place
                output.start()
            output.add(batch)
            count += len(batch)
    except BaseException:
        output.undo_unfinished()
        raise
    return count


class _Output:
    """An example is in the dataset once a row names it, and that is only after its files are whole.

    That makes each batch atomic at a fraction of the cost of replacing and syncing every small file.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._finished: dict[str, int] = {}  # the label files' sizes after the last whole batch
        self._unfinished: Sequence[Entry] = ()
        self._characters: set[str] = set()

    def start(self) -> None:
        for name in _FILES[:-1]:
            (self.folder / name).unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder / IMAGES)
        write_atomic(self.folder / MARK, b"Written by photo-ocr, whose --overwrite may replace this dataset.\n")
        (self.folder / IMAGES).mkdir()

    def add(self, batch: Sequence[Entry]) -> None:
        self._unfinished, sizes = batch, dict(self._finished)
        for entry in batch:
            for name, content in entry.files.items():
                self._write(name, content, "wb")
        if new := set().union(*(entry.characters for entry in batch)) - self._characters:
            self._characters |= new
            write_atomic(self.folder / PADDLE_CHARACTERS, "".join(f"{c}\n" for c in sorted(self._characters)).encode())
        for name in _FILES:
            if rows := "".join(f"{entry.rows[name]}\n" for entry in batch if name in entry.rows).encode():
                self._write(name, rows, "ab")
                sizes[name] = sizes.get(name, 0) + len(rows)
        self._finished, self._unfinished = sizes, ()

    def _write(self, name: str, content: bytes, mode: str) -> None:
        with open(f"{self.folder}/{name}", mode, buffering=4096) as file:  # noqa: PTH123 - a Path costs as much again
            file.write(content)

    def undo_unfinished(self) -> None:
        """After Ctrl-C or a full disk, take back the part of a batch that was written."""
        for name in {name for entry in self._unfinished for name in entry.rows}:
            if name in self._finished:
                os.truncate(self.folder / name, self._finished[name])
            else:
                (self.folder / name).unlink(missing_ok=True)
        for entry in self._unfinished:
            for name in entry.files:
                (self.folder / name).unlink(missing_ok=True)
