"""Files and arrays -> upright RGB pixels. This is the only place that decodes."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps


def load(source: Path) -> np.ndarray:
    """The pixels of a one-page source: (height, width, 3), uint8."""
    with Image.open(source) as image:
        return np.asarray(ImageOps.exif_transpose(image).convert("RGB"))
