"""The user's own fonts, text, backgrounds and alphabet, checked and put in place of a materials folder's."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from ocr.datasets.parsing import clean, rows_of
from ocr.errors import InputError
from ocr.materials import folder
from ocr.materials.folder import OnError, listed
from synth.alphabet import ALPHABET, stands_alone
from synth.materials import Materials

LONGEST_LINE = 80  # characters; a longer one is wrapped
# Backgrounds are held in memory: each is reduced to an area between these, and they keep within a total.
PICTURE_PIXELS = (640 * 480, 1280 * 960)
ALL_PIXELS = 150_000_000
_NEEDS_SHAPING = "right-to-left letters, combining marks and control characters cannot be drawn"

Row = tuple[int, str]


@dataclass(frozen=True)
class Own:
    """Each part that is given takes the place of that of the `materials` folder."""

    fonts: Sequence[Path] = ()  # files and folders
    text: Path | None = None  # its lines are drawn as they stand
    backgrounds: Path | None = None
    alphabet: str | None = None  # by default the text's characters, or else the bundled reader's
    materials: Path = folder.BUNDLED

    def load(self, on_error: OnError = folder.refuse) -> Materials:
        """What is unusable goes to `on_error`. If nothing is left to draw or to draw on, this raises `InputError`."""
        alphabet = ALPHABET if self.alphabet is None else _checked(self.alphabet)
        if self.text:
            rows = _rows(self.text, None if self.alphabet is None else alphabet, on_error)
            alphabet = _alphabet_of([text for _, text in rows])
        try:
            materials = folder.load_materials(self.materials, (), alphabet, self.fonts, on_error)
        except folder.NoFontError as error:
            source = self.text or ("--alphabet" if self.alphabet else None)
            if self.fonts or not source:
                raise
            raise InputError(f"{source}: {_lacking(alphabet)}") from error
        if self.text:
            texts = _drawable(self.text, rows, materials, on_error)
            materials = replace(materials, texts=texts, alphabet=_alphabet_of(texts))
        elif self.alphabet and (lacking := "".join(char for char in alphabet if not materials.can_draw(char))):
            on_error(f"--alphabet: {_lacking(lacking)}")
        return replace(materials, backgrounds=_pictures(self.backgrounds, on_error)) if self.backgrounds else materials


def _alphabet_of(texts: Sequence[str]) -> str:
    return "".join(sorted(set(" ").union(*texts)))


def _lacking(characters: str) -> str:
    return f"no font draws {listed(characters)}; name one that does with --fonts"


def _checked(characters: str) -> str:
    if not (alphabet := _alphabet_of([clean(characters)])).strip():
        raise InputError("--alphabet: it is empty")
    if shaped := [char for char in alphabet if not stands_alone(char)]:
        raise InputError(f"--alphabet: it has {listed(shaped)}, and {_NEEDS_SHAPING}")
    return alphabet


def _rows(path: Path, alphabet: str | None, on_error: OnError) -> list[Row]:
    """The file's lines that can be set, and that keep to the alphabet if there is one."""
    rows = [(number, clean(row)) for number, row in rows_of(path)]
    if not rows:
        raise InputError(f"{path}: it holds no text")
    if alphabet and not (rows := [row for row in rows if set(row[1]).issubset(alphabet)]):
        raise InputError(f"{path}: every line has a character that is not in --alphabet")
    shaped = {char for char in _alphabet_of([text for _, text in rows]) if not stands_alone(char)}
    if bad := [row for row in rows if not shaped.isdisjoint(row[1])]:
        cause = f"it has {listed(shaped.intersection(bad[0][1]))}, and {_NEEDS_SHAPING}"
        _leave_out(path, bad, len(rows), cause, on_error)
    return [row for row in rows if shaped.isdisjoint(row[1])]


def _drawable(path: Path, rows: list[Row], materials: Materials, on_error: OnError) -> tuple[str, ...]:
    good, bad = [], []
    for number, text in rows:
        if not materials.can_draw(text):
            bad.append((number, text))
        else:
            good += textwrap.wrap(text, LONGEST_LINE, break_on_hyphens=False) if len(text) > LONGEST_LINE else [text]
    if bad:
        lacking = "".join(char for char in bad[0][1] if not materials.can_draw(char))
        cause = _lacking(lacking) if lacking else "no one font has all of its characters"
        _leave_out(path, bad, len(rows), cause, on_error)
    return tuple(good)


def _leave_out(path: Path, bad: list[Row], total: int, cause: str, on_error: OnError) -> None:
    message = f"{path}, line {bad[0][0]}: {cause}"
    if len(bad) == total:
        raise InputError(message)
    on_error(f"{message} ({len(bad)} of {total} lines left out)")


def _pictures(source: Path, on_error: OnError) -> list[np.ndarray]:
    """The pictures in a folder; of more than fit in memory, an even selection."""
    paths, (least, most) = folder.picture_files(source), PICTURE_PIXELS
    count = min(len(paths), ALL_PIXELS // least)
    chosen = [paths[i * len(paths) // count] for i in range(count)]
    pictures = [_reduced(pixels, min(most, ALL_PIXELS // count)) for pixels in folder.decoded(chosen, on_error)]
    if not pictures:
        raise InputError(f"{source}: no usable picture")
    return pictures


def _reduced(pixels: np.ndarray, area: int) -> np.ndarray:
    height, width = pixels.shape[:2]
    factor = math.sqrt(area / (width * height))
    size = max(1, int(width * factor)), max(1, int(height * factor))
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA) if factor < 1 else pixels
