"""The model folder: for each part, NAME.json, which describes it, and the archive of arrays that the JSON names."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ocr.errors import InputError
from ocr.files import ASSETS, write_atomic

FORMAT = 1
BUNDLED = ASSETS / "model"


@dataclass(frozen=True)
class Part:
    description: dict[str, Any]
    arrays: Mapping[str, np.ndarray]

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        """The arrays named `prefix.*`, without the prefix."""
        start = f"{prefix}."
        return {name.removeprefix(start): array for name, array in self.arrays.items() if name.startswith(start)}


def prefixed(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def save_part(folder: Path, name: str, part: Part) -> None:
    """Replace a part. The arrays get a new name and the JSON goes last, so the folder is valid at every moment."""
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **part.arrays)
    file = f"{name}-{hashlib.sha256(archive.getbuffer()).hexdigest()[:8]}.npz"
    write_atomic(folder / file, archive.getvalue())
    description = {**part.description, "format": FORMAT, "arrays": file}
    write_atomic(folder / f"{name}.json", json.dumps(description, ensure_ascii=False, indent=1).encode() + b"\n")
    for old in folder.glob(f"{name}-{'[0-9a-f]' * 8}.npz"):
        if old.name != file:
            old.unlink()


def has_part(folder: Path, name: str) -> bool:
    return (folder / f"{name}.json").is_file()


@contextmanager
def open_part(folder: Path, name: str) -> Iterator[Part]:
    """The stored part. Whatever is missing from it or malformed, here or in the `with` block, is an `InputError`."""
    if not has_part(folder, name):
        raise InputError(f"{folder}: not a model folder: there is no {name}.json")
    try:
        description = json.loads((folder / f"{name}.json").read_bytes())
        if description["format"] > FORMAT:
            raise InputError(f"{folder}: model format {description['format']} needs a newer photo-ocr")
        with (folder / Path(description["arrays"]).name).open("rb") as file:
            if not zipfile.is_zipfile(file):
                raise ValueError(f"{description['arrays']} is not an archive of arrays")
            file.seek(0)
            arrays = dict(np.load(file, allow_pickle=False))
        yield Part(description, arrays)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        cause = f"no entry {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{folder}: the {name} is damaged: {cause}") from error
