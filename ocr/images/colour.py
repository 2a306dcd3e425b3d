"""Any depth, colour space and transparency -> 8-bit RGB in which the text still shows."""

import numpy as np
from PIL import Image

from ocr.errors import InputError
from ocr.images.document import check_size

_BAND = 1 << 20  # pixels converted at once, so that a large image is never held in a third copy
_BACKDROPS = (255, 0, 128)  # in order of preference
_LEAST_CONTRAST = 64


def from_image(image: Image.Image, deep: bool = False) -> np.ndarray:
    """`deep` says that the file has 16 bits a channel, of which Pillow keeps the upper 8 if it is in colour."""
    if image.mode.startswith(("I", "F")):
        return from_array(np.asarray(image))
    mask = None
    if image.has_transparency_data:
        image = image.convert("LA") if image.mode == "La" else image
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        mask = image.getchannel("A")
    backdrop = None if mask is None or mask.getextrema() == (255, 255) else (_backdrop(image, mask),) * 3
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    rows = max(_BAND // image.width, 1)
    for top in range(0, image.height, rows):
        band = image if rows >= image.height else image.crop((0, top, image.width, min(top + rows, image.height)))
        if backdrop is not None:
            band = Image.alpha_composite(Image.new("RGBA", band.size, backdrop), band)
        pixels[top : top + rows] = np.asarray(band if band.mode == "RGB" else band.convert("RGB"))
    if deep:
        pixels <<= 8 - max(int(pixels.max()).bit_length(), 1)
    return pixels


def from_array(array: np.ndarray) -> np.ndarray:
    """From grey, grey and alpha, RGB or RGBA, with the channels last."""
    if array.dtype.kind not in "buif" or not (array.ndim == 2 or (array.ndim == 3 and 1 <= array.shape[2] <= 4)):
        raise InputError(f"needs numbers shaped (height, width[, 1 to 4]), not {array.dtype} shaped {array.shape}")
    check_size(array.shape[1], array.shape[0])
    if array.shape[2:] in ((2,), (4,)):
        return from_image(Image.fromarray(np.dstack([_bytes(array[..., :-1]), _bytes(array[..., -1])])))
    values = _bytes(np.atleast_3d(array))
    return np.ascontiguousarray(values) if values.shape[2] == 3 else values.repeat(3, axis=2)


def _bytes(values: np.ndarray) -> np.ndarray:
    """Scale by the bits that are in use, since sensors put 10 to 14 of them in 16. Floats may run from 0 to 1."""
    if values.dtype == np.uint8:
        return values
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise InputError("holds values that are not finite")
    least, most = min(float(values.min()), 0), float(values.max())
    span = most - least
    white = max(span, 1) if span < 2 else 2 ** max(int(span).bit_length(), 8) - 1
    scaled = values.astype(np.float32)
    scaled -= least
    scaled *= 255 / white
    return scaled.round(out=scaled).clip(0, 255, out=scaled).astype(np.uint8)


def _backdrop(image: Image.Image, alpha: Image.Image) -> int:
    """White, black or grey: the first against which next to nothing of what is visible would vanish."""
    counts = np.array(image.convert("L").histogram(alpha.point(lambda value: 255 * (value >= 32))))
    lost = [counts[abs(np.arange(256) - grey) < _LEAST_CONTRAST].sum() for grey in _BACKDROPS]
    return _BACKDROPS[int(np.maximum(lost, 0.01 * counts.sum()).argmin())]
