"""Load a materials folder: `fonts/`, `words/<language>.txt`, `backgrounds/` and, in a pack, `datasets/`."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ocr import images
from ocr.datasets.parsing import IMAGE_SUFFIXES, text_of
from ocr.errors import InputError
from ocr.files import ASSETS
from ocr.materials.palette import load_palette
from synth.alphabet import ALPHABET
from synth.fonts import Face, load_faces
from synth.materials import Materials

BUNDLED = ASSETS / "materials"

OnError = Callable[[str], None]
"""Is told of each input that is left out: its name and the cause, in one line."""


class NoFontError(InputError):
    """None of the fonts draws any of the alphabet."""


def refuse(message: str) -> None:
    raise InputError(message)


def load_materials(
    folder: Path = BUNDLED,
    backgrounds: Sequence[Path] = (),
    alphabet: str = ALPHABET,
    fonts: Sequence[Path] = (),
    on_error: OnError = refuse,
) -> Materials:
    """The materials in `folder`, with the pictures in more `backgrounds` folders.

    `fonts`, which are files and folders, take the place of the folder's own; name `folder / "fonts"` too to have both.
    A corrupt font or picture raises `InputError`, or goes to `on_error` and is left out.
    """
    paths = fonts or [folder / "fonts"]
    if not (faces := usable_faces(paths, alphabet, on_error)):
        raise NoFontError(f"{', '.join(map(str, paths))}: no usable font draws {listed(alphabet)}")
    pictures = load_backgrounds([folder / "backgrounds", *backgrounds], on_error)
    materials = Materials(faces, load_words(folder), pictures, load_palette(), alphabet)
    return replace(materials, segment_share=0) if fonts else materials


def usable_faces(paths: Sequence[Path], alphabet: str, on_error: OnError) -> list[Face]:
    """A font that draws none of the alphabet is reported if it is named, and passed over if it is in a folder."""
    faces = load_faces(paths, alphabet, lambda path, cause: on_error(f"{path}: {cause}"))
    usable = [face for face in faces if face.covers]
    for path in sorted({face.path for face in faces}.intersection(paths) - {face.path for face in usable}):
        on_error(f"{path}: a symbol font, or one without {listed(alphabet)}")
    return usable


def listed(characters: Iterable[str], most: int = 12) -> str:
    """Some characters for a message, letters and digits first."""
    found = sorted(set(characters) - {" "}, key=lambda char: (not char.isalnum(), char))
    return repr("".join(found[:most])) + (f" and {len(found) - most} more" if len(found) > most else "")


def load_words(folder: Path) -> dict[str, list[str]]:
    lists = (path for path in sorted(folder.glob("words/*.txt")) if path.stem.islower())
    return {path.stem: unicodedata.normalize("NFC", text_of(path)).split() for path in lists}


def load_backgrounds(folders: Iterable[Path], on_error: OnError = refuse) -> list[np.ndarray]:
    return list(decoded((path for folder in folders for path in picture_files(folder)), on_error))


def picture_files(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in IMAGE_SUFFIXES)
    return sorted(path for path in found if not path.name.startswith("."))


def decoded(paths: Iterable[Path], on_error: OnError) -> Iterator[np.ndarray]:
    for path in paths:
        try:
            yield images.load(path)
        except InputError as error:
            on_error(str(error))
