"""A reading drawn over its photo."""

import colorsys
import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ocr.files import ASSETS
from ocr.formats.writer import printable, words_of
from ocr.frames import frame
from ocr.page import Page

_FONT = ASSETS / "materials/fonts/plain/inter/Inter_400Regular.ttf"
_LONGEST_SIDE = 65500  # of a JPEG


def annotate(pixels: np.ndarray, page: Page) -> Image.Image:
    """The image with each word outlined and its text above it, from red for doubtful to green for sure."""
    image = Image.fromarray(pixels)
    draw = ImageDraw.Draw(image, "RGBA")
    words = [word for line in page.lines for word in words_of(line)]
    colours = [tuple(round(255 * c) for c in colorsys.hsv_to_rgb(word.confidence / 3, 1, 0.7)) for word in words]
    for word, colour in zip(words, colours, strict=True):
        width = round(min(max(frame(word.polygon).height / 14, 1), 8))
        draw.line([*word.polygon, *word.polygon[:2]], colour, width, "curve")
    for word, colour in zip(words, colours, strict=True):
        font, text = _font(round(min(max(frame(word.polygon).height / 2, 10), 72))), printable(word.text)
        _, _, width, height = map(round, font.getbbox(text))
        left, top = np.min(word.polygon, axis=0).tolist()
        x, y = max(min(left, image.width - width - 2), 0), max(top - height - 1, 0)
        draw.rectangle((x, y, x + width + 2, y + height + 1), (*colour, 215))
        draw.text((x + 1, y - 1), text, "white", font)
    return image


def annotated_jpeg(pixels: np.ndarray, page: Page) -> bytes:
    image, file = annotate(pixels, page), io.BytesIO()
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.save(file, "JPEG", quality=90, subsampling=0)
    return file.getvalue()


@lru_cache(64)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONT, size)
