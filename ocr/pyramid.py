"""An image at every halved size."""

import math

import cv2
import numpy as np


class Pyramid:
    """`pyramid[n]` is the RGB image at 1 / 2**n of its size, made when it is first asked for."""

    def __init__(self, image: np.ndarray) -> None:
        self.height, self.width = image.shape[:2]
        self._levels = [image]

    def __getitem__(self, level: int) -> np.ndarray:
        while len(self._levels) <= level:
            last = self._levels[-1]
            height, width = last.shape[:2]
            if height % 2 or width % 2:
                last = cv2.copyMakeBorder(last, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
            self._levels.append(cv2.resize(last, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return self._levels[level]

    def reduced(self, factor: float) -> np.ndarray:
        """The image at 1 / `factor` of its size."""
        level = int(math.log2(factor))
        rest = 2**level / factor
        return self[level] if rest == 1 else cv2.resize(self[level], None, fx=rest, fy=rest)
