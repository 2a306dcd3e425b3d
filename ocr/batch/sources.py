"""Arguments -> the files to read."""

import os
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ocr import images
from ocr.errors import InputError, describe
from ocr.images.kinds import is_image

STDIN = "-"


@dataclass(frozen=True, slots=True)
class Input:
    name: str  # as it was given or found
    relative: str  # unique to the file within a batch; the names of its outputs start with this
    content: bytes | None = None  # of a pipe, which can be read only once
    keys: Sequence[int] = (0,)  # of its pages
    error: str | None = None

    @property
    def source(self) -> bytes | Path:
        return Path(self.name).absolute() if self.content is None else self.content


def find(arguments: Sequence[str], passed_over: Collection[Path] = ()) -> list[Input]:
    """The files among the arguments and the images in the folders, except in the folders `passed_over`."""
    places = {name: Path(os.path.abspath(name)) for name in arguments if name != STDIN}  # noqa: PTH100
    folders = {name for name, path in places.items() if name and os.path.isdir(name)}  # noqa: PTH112
    homes = [path if name in folders else path.parent for name, path in places.items()]
    # On Windows, sources on several drives have no folder in common.
    shared = len(Path(os.path.commonpath(homes)).parts) if len({home.anchor for home in homes}) == 1 else 0
    skipped = {folder.resolve() for folder in passed_over}

    def found(name: str, error: str | None = None) -> Input:
        parts = Path(os.path.abspath(name)).parts  # noqa: PTH100
        parts = parts[shared:] if shared else (parts[0].strip(":\\/"), *parts[1:])
        return Input(name, "/".join(parts), error=error)

    inputs = []
    for name in arguments:
        if name == STDIN:
            inputs.append(Input(name, "stdin"))
        else:
            inputs += [found(*entry) for entry in _walk(name, skipped)] if name in folders else [found(name)]
    return inputs


def inspected(item: Input) -> Input:
    """The input with its pages counted, or with the reason why it cannot be read."""
    if item.error is not None:
        return item
    try:
        if item.name == STDIN:
            item = replace(item, content=sys.stdin.buffer.read())
        elif not Path(item.name).is_file():
            item = replace(item, content=Path(item.name).read_bytes())
        return replace(item, keys=images.page_keys(item.source, item.name))
    except (InputError, OSError) as error:
        return replace(item, error=describe(error))


def _walk(folder: str, skipped: Collection[Path]) -> Iterator[tuple[str, str | None]]:
    """Each image, or a folder and its error. Hidden entries and links to folders are passed over."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted((entry for entry in listing if not entry.name.startswith(".")), key=lambda e: e.name)
    except OSError as error:
        yield folder, describe(error)
        return
    for entry in entries:
        path = Path(entry.path)
        if entry.is_dir(follow_symlinks=False):
            yield from () if path.resolve() in skipped else _walk(entry.path, skipped)
        elif (os.path.isfile(path) or not os.path.exists(path)) and is_image(path):  # noqa: PTH110, PTH113
            yield entry.path, None
