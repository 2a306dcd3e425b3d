"""The pages of a PDF, drawn by PDFium."""

import math
import threading
from contextlib import closing
from typing import IO

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from ocr.errors import InputError
from ocr.images.document import Scan, check_size

DPI = 200  # of whatever is drawn and not scanned
_POINTS = 72  # an inch
_SCAN_SHARE = 0.1  # of the page: a smaller picture is a logo, and does not set the resolution
_LOCK = threading.RLock()  # PDFium must never run in two threads at once, even on different documents


class Pdf:
    def __init__(self, file: IO[bytes]) -> None:
        with _LOCK:
            try:
                self._pdf = pdfium.PdfDocument(file)
            except pdfium.PdfiumError as error:
                if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                    raise InputError("the PDF is encrypted and needs a password") from error
                raise
            self._pdf.init_forms()

    def keys(self) -> list[int]:
        with _LOCK:
            return list(range(len(self._pdf)))

    def scan(self, key: int) -> Scan:
        with _LOCK, closing(self._pdf[key]) as page:
            scale = _scale(page)
            check_size(*(math.ceil(side * scale) for side in page.get_size()))
            # Sizes are rounded up, so a hair less keeps a scan at exactly its own pixels.
            with closing(page.render(scale * (1 - 1e-6), rev_byteorder=True)) as bitmap:
                return Scan(np.array(bitmap.to_numpy()[..., :3]), scale * _POINTS)

    def close(self) -> None:
        with _LOCK:
            self._pdf.close()


def _scale(page: pdfium.PdfPage) -> float:
    """Pixels a point: those of the sharpest scan on the page, and at least `DPI` if anything else shows."""
    scales, page_area = [], math.prod(page.get_size())
    for thing in page.get_objects():
        if thing.type == raw.FPDF_PAGEOBJ_IMAGE and (area := _area(thing)) >= _SCAN_SHARE * page_area:
            scales.append(math.sqrt(math.prod(thing.get_px_size()) / area))
        elif thing.type != raw.FPDF_PAGEOBJ_FORM and not _is_hidden_text(thing):
            scales.append(DPI / _POINTS)
    if raw.FPDFPage_GetAnnotCount(page) or not scales:
        scales.append(DPI / _POINTS)
    return max(scales)


def _area(thing: pdfium.PdfObject | None) -> float:
    """Of an image on its page, in square points."""
    area = 1.0
    while thing is not None:
        matrix = thing.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        thing = thing.container
    return area


def _is_hidden_text(thing: pdfium.PdfObject) -> bool:
    is_text = thing.type == raw.FPDF_PAGEOBJ_TEXT
    return is_text and raw.FPDFTextObj_GetTextRenderMode(thing) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
