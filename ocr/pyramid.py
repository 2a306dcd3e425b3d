"""An image at ever smaller sizes."""

import cv2
import numpy as np


class Pyramid:
    """`pyramid[n]` is the RGB image at 1 / step**n of its size, made when it is first asked for."""

    def __init__(self, image: np.ndarray, step: int = 2) -> None:
        self.height, self.width = image.shape[:2]
        self._levels, self._step = [image], step

    def __getitem__(self, level: int) -> np.ndarray:
        while len(self._levels) <= level:
            last, step = self._levels[-1], self._step
            below, beside = (-side % step for side in last.shape[:2])
            if below or beside:
                last = cv2.copyMakeBorder(last, 0, below, 0, beside, cv2.BORDER_REPLICATE)
            size = last.shape[1] // step, len(last) // step
            self._levels.append(cv2.resize(last, size, interpolation=cv2.INTER_AREA))
        return self._levels[level]
