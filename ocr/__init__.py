"""Read the text in photos: `ocr.read("shop.jpg").text`."""

import importlib
from typing import TYPE_CHECKING

from ocr.errors import InputError
from ocr.page import Char, Line, Page, Word

if TYPE_CHECKING:
    from ocr.api import read, read_pages
    from ocr.pipeline import Pipeline

__all__ = ["Char", "InputError", "Line", "Page", "Pipeline", "Word", "read", "read_pages"]
__version__ = "0.1.0"

# These load NumPy, whose threads a command must be able to limit first.
_LAZY = {"read": "ocr.api", "read_pages": "ocr.api", "Pipeline": "ocr.pipeline"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
