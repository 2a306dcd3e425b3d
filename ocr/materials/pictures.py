"""Pictures made small for a materials folder."""

import io

import numpy as np
from PIL import Image


def scaled(pixels: np.ndarray, scale: float) -> np.ndarray:
    """The picture reduced by `scale`. It is never enlarged."""
    if scale >= 1:
        return pixels
    height, width = (max(1, round(side * scale)) for side in pixels.shape[:2])
    return np.asarray(Image.fromarray(pixels).resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3))


def within(pixels: np.ndarray, side: int) -> np.ndarray:
    """The picture with its longer side at most `side`."""
    return scaled(pixels, side / max(pixels.shape[:2]))


def jpeg(pixels: np.ndarray, quality: int = 88) -> bytes:
    return _encoded(pixels, "JPEG", quality)


def webp(pixels: np.ndarray, quality: int) -> bytes:
    return _encoded(pixels, "WEBP", quality)


def _encoded(pixels: np.ndarray, kind: str, quality: int) -> bytes:
    out = io.BytesIO()
    Image.fromarray(pixels).save(out, kind, quality=quality)
    return out.getvalue()
