"""Image files, through Pillow's decoders. Only the decoder of a file's own kind is imported."""

import ctypes
import importlib
from contextlib import suppress
from itertools import count
from typing import IO, TYPE_CHECKING

import numpy as np
from PIL import ExifTags, Image, ImageFile

from ocr.images import colour, pillow_limit
from ocr.images.document import Scan, check_size
from ocr.threads import is_claimed

if TYPE_CHECKING:
    from PIL.TiffImagePlugin import TiffImageFile

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_PLUGINS = {"JPEG": "Jpeg", "PNG": "Png", "WebP": "WebP", "AVIF": "Avif", "GIF": "Gif", "BMP": "Bmp"}
_PLUGINS |= {"PNM": "Ppm", "JPEG 2000": "Jpeg2K"}
_PREVIEW_OR_MASK = 0b101  # bits of a TIFF frame's NewSubfileType
_PAPER_DPI = (100, 4800)  # cameras and screens claim 72 or 96, which says nothing about size


class _OnePage:
    def keys(self) -> list[int]:
        return [0]

    def close(self) -> None:
        pass


class InMemory(_OnePage):
    def __init__(self, image: np.ndarray | Image.Image) -> None:
        self._image = image

    def scan(self, key: int) -> Scan:
        return Scan(colour.from_array(self._image)) if isinstance(self._image, np.ndarray) else _scan(self._image)


class Picture(_OnePage):
    """Of an animation or a burst, the first frame or the primary image."""

    def __init__(self, file: IO[bytes], kind: str) -> None:
        self._file, self._kind = file, kind

    @pillow_limit.raised_as_needed
    def scan(self, key: int) -> Scan:
        self._file.seek(0)
        image = _open(self._file, self._kind)
        pillow_limit.check_avif(image)
        return _scan(image)


class Tiff(_OnePage):
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        if is_claimed():  # libtiff would print its own lines beside ours
            with suppress(AttributeError, OSError):
                ctypes.CDLL(Image.core.__file__).TIFFSetErrorHandler(None)

    @pillow_limit.raised_as_needed
    def keys(self) -> list[int]:
        image, frames = self._first(), []
        for frame in count():
            try:
                image.seek(frame)
            except EOFError:
                break
            except pillow_limit.REFUSALS:
                raise
            except Exception:  # the pages before a damaged one can be read, and `scan` reports this one
                frames.append(frame)
                break
            if not image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & _PREVIEW_OR_MASK:
                frames.append(frame)
        return frames or [0]

    @pillow_limit.raised_as_needed
    def scan(self, key: int) -> Scan:
        image = self._first()
        image.seek(key)
        return _scan(image)

    def _first(self) -> "TiffImageFile":
        from PIL.TiffImagePlugin import TiffImageFile

        self._file.seek(0)
        return TiffImageFile(self._file)


def _open(file: IO[bytes], kind: str) -> ImageFile.ImageFile:
    if kind == "HEIC":
        import pi_heif

        if is_claimed():
            pi_heif.options.DECODE_THREADS = 1
        return pi_heif.HeifImageFile(file)
    plugin = importlib.import_module(f"PIL.{_PLUGINS[kind]}ImagePlugin")
    if kind == "AVIF" and is_claimed():
        vars(plugin)["DEFAULT_MAX_THREADS"] = 1
    return getattr(plugin, f"{_PLUGINS[kind]}ImageFile")(file)


def _scan(image: Image.Image) -> Scan:
    check_size(*image.size)
    deep = any(";16" in str(tile.args) for tile in getattr(image, "tile", ()))
    image.load()
    across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
    dpi = across if _PAPER_DPI[0] <= across <= _PAPER_DPI[1] else None
    orientation = 1
    with suppress(Exception):  # a viewer shows a picture whose metadata is damaged
        orientation = int(image.getexif().get(ExifTags.Base.Orientation, 1))
    if dpi and image.mode == "1" and 1.5 < across / max(down, 1) < 2.5:  # a fax, whose pixels are twice as high as wide
        image = image.convert("L").resize((image.width, round(image.height * across / down)))
    if orientation in _TURNS:
        image = image.transpose(_TURNS[orientation])
    return Scan(colour.from_image(image, deep), dpi)
