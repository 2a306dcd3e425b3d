"""Load a materials folder: `fonts/`, `words/<language>.txt`, `backgrounds/` and, in a pack, `datasets/`."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ocr import images
from ocr.errors import InputError
from ocr.files import ASSETS
from synth.alphabet import ALPHABET
from synth.fonts import load_faces
from synth.materials import Materials

BUNDLED = ASSETS / "materials"
_PICTURES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".heic"}


def load_materials(folder: Path = BUNDLED, backgrounds: Sequence[Path] = (), alphabet: str = ALPHABET) -> Materials:
    """The materials in `folder`, with the pictures in more `backgrounds` folders."""
    faces = load_faces([folder / "fonts"], alphabet) if (folder / "fonts").is_dir() else []
    if not faces:
        raise InputError(f"{folder}: no usable font in fonts/")
    lists = (path for path in sorted(folder.glob("words/*.txt")) if path.stem.islower())
    words = {path.stem: unicodedata.normalize("NFC", path.read_text("utf-8-sig")).split() for path in lists}
    return Materials(faces, words, load_backgrounds([folder / "backgrounds", *backgrounds]), load_palette(), alphabet)


def load_backgrounds(folders: Iterable[Path]) -> list[np.ndarray]:
    paths = (path for folder in folders for path in sorted(folder.rglob("*")))
    return [images.load(path) for path in paths if path.suffix.lower() in _PICTURES]


def load_palette() -> np.ndarray:
    """Each line of the file is an ink and a ground in hexadecimal."""
    return np.frombuffer(bytes.fromhex((ASSETS / "palette.txt").read_text("ascii")), np.uint8).reshape(-1, 2, 3)
