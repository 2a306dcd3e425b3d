"""The file formats, told by their first bytes. No other decoder ever sees a file."""

import re
from pathlib import Path

from ocr.errors import InputError

HEAD = 1024  # bytes, within which a PDF must begin

_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "WebP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp(?:avi[fs]|m[is]f1.{4,24}avi[fs])",
    "HEIC": rb"....ftyp(?:he[iv][cxms]|m[is]f1)",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c-\x7c]\0\0\0",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "PNM": rb"P[1-6]\s+[#\d]",
    "JPEG 2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "PDF": rb".*?%PDF-\d",
}
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".avif", ".heic", ".heif", ".gif", ".bmp"}
    | {".tif", ".tiff", ".pbm", ".pgm", ".ppm", ".pnm", ".jp2", ".j2k", ".pdf"}
)


def identify(head: bytes) -> str:
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    raise InputError(f"not an image in a known format ({', '.join(_SIGNATURES)})" if head else "the file is empty")


def is_image(path: Path) -> bool:
    """By its name or its content, so that a broken image is reported and not passed over."""
    if path.suffix.lower() in SUFFIXES:
        return True
    try:
        with path.open("rb") as file:
            return bool(identify(file.read(HEAD)))
    except (InputError, OSError):
        return False
