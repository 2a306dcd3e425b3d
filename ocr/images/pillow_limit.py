"""Pillow's own pixel limit is below what phones give, and it can be raised only for the whole process."""

import threading
from collections.abc import Callable
from functools import wraps

from PIL import Image

from ocr.images.document import MAX_PIXELS
from ocr.threads import is_claimed

REFUSALS = (Image.DecompressionBombError, Image.DecompressionBombWarning)
_RAISED = 2 * MAX_PIXELS  # the AVIF decoder is given half
_lock = threading.Lock()


def raised_as_needed[**Arguments, Result](decode: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """In a program that embeds us, the limit is raised only while a picture that it refused is decoded."""

    @wraps(decode)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if is_claimed():
            Image.MAX_IMAGE_PIXELS = _RAISED
        try:
            return decode(*args, **kwargs)
        except REFUSALS:
            with _lock:
                before, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, _RAISED
                try:
                    return decode(*args, **kwargs)
                finally:
                    Image.MAX_IMAGE_PIXELS = before

    return call


def check_avif(image: Image.Image) -> None:
    """Refuse as the other decoders do: this one would say only that it failed."""
    if image.format == "AVIF" and 2 * image.width * image.height > (Image.MAX_IMAGE_PIXELS or _RAISED):
        raise Image.DecompressionBombError(f"too large: {image.width} x {image.height} pixels")
