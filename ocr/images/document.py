"""What every decoder gives, and the limit that it keeps to."""

from typing import NamedTuple, Protocol

import numpy as np

from ocr.errors import InputError

MAX_PIXELS = 300_000_000


class Scan(NamedTuple):
    pixels: np.ndarray  # (height, width, 3), uint8, upright
    dpi: float | None = None  # where the source has a size on paper


class Document(Protocol):
    def keys(self) -> list[int]:
        """One for each page, of which there is at least one."""

    def scan(self, key: int) -> Scan: ...

    def close(self) -> None: ...


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"too large: {width} x {height} pixels, and the limit is {MAX_PIXELS // 10**6} megapixels")
    if not width * height:
        raise InputError("has no pixels")
