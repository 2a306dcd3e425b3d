"""Where a batch's results go. No output takes the place of an input, or of another source's output."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ocr.batch.sources import STDIN, Input
from ocr.errors import InputError
from ocr.files import open_atomic
from ocr.formats import FORMATS, format_of
from ocr.images.kinds import SUFFIXES


@dataclass(frozen=True)
class Destination:
    """One file for all sources, a folder with a file for each, or with neither, standard output."""

    format: str = "text"
    file: Path | None = None
    folder: Path | None = None
    annotations: Path | None = None
    skip_existing: bool = False

    def __post_init__(self) -> None:
        if self.skip_existing and not (self.file or self.folder or self.annotations):
            raise InputError("--skip-existing needs -o or --annotate")
        if self.file and self.file.suffix.lower() in SUFFIXES - {FORMATS[self.format].suffixes[0]}:
            raise InputError(f"{self.file}: {self.format} is not written under the name of an image")

    @classmethod
    def of(
        cls, output: str | None, format: str | None, arguments: Sequence[str], annotations: Path | None, skip: bool
    ) -> "Destination":
        """`output` is a folder if it is one, ends in a slash, or is new, has no extension and gets many sources."""
        if output is None or output == "-":
            return cls(format or "text", None, None, annotations, skip)
        path = Path(output)
        new_folder = not path.exists() and not path.suffix and are_several(arguments)
        if path.is_dir() or output.endswith(("/", os.sep)) or new_folder:
            return cls(format or "text", None, path, annotations, skip)
        return cls(format or format_of(path), path, None, annotations, skip)

    def result(self, item: Input) -> Path | None:
        """The source's whole name is kept, so that a.jpg and a.png differ whichever else is in the batch."""
        return self.folder / f"{item.relative}{FORMATS[self.format].suffixes[0]}" if self.folder else self.file

    def annotation(self, item: Input, page: int) -> Path | None:
        number = f".{page}" if len(item.keys) > 1 else ""
        return self.annotations / f"{item.relative}{number}.boxes.jpg" if self.annotations else None

    def outputs(self, item: Input) -> list[Path]:
        paths = self.result(item), *(self.annotation(item, page + 1) for page in range(len(item.keys)))
        return [path for path in paths if path is not None]

    def remaining(self, inputs: Sequence[Input], protected: Iterable[Path] = ()) -> list[Input]:
        """The inputs that are still to be read. Raises `InputError` if any output would destroy something."""
        if self.skip_existing and self.file:
            inputs = [] if self.file.exists() else inputs
        elif self.skip_existing:
            earlier = _identities(path for item in inputs for path in self.outputs(item))
            undone = (item for item in inputs if not all(map(os.path.exists, self.outputs(item))))
            inputs = [item for item in undone if earlier.isdisjoint(_identities([item.name]))]
        owners: dict[Path, Input] = {}
        for item in inputs:
            for path in self.outputs(item):
                owner = owners.setdefault(path, item)
                if path != self.file and (owner.relative != item.relative or owner.content != item.content):
                    raise InputError(f"{path}: would be written for both {owner.name} and {item.name}")
        if existing := [path for path in owners if os.path.isfile(path)]:  # noqa: PTH113
            sources = _identities([*protected, *(0 if item.name == STDIN else item.name for item in inputs)])
            for path in existing:
                if sources & _identities([path]):
                    raise InputError(f"{path}: is an input, and is not overwritten")
        return list(inputs)


def are_several(arguments: Sequence[str]) -> bool:
    return len(arguments) > 1 or any(map(os.path.isdir, arguments))


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
        with path.open("wb") as file:
            yield file
    else:
        with open_atomic(path.resolve() if path.is_symlink() else path) as atomic:
            yield atomic


def _identities(files: Iterable[Path | str | int]) -> set[tuple[int, int]]:
    """Of those that exist. Links and other spellings of one file have the same."""
    states = (os.stat(file) for file in files if os.path.exists(file))  # noqa: PTH110, PTH116
    return {(state.st_dev, state.st_ino) for state in states}
