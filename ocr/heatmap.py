"""The detector's window, slid over a whole image."""

from collections.abc import Iterator

import cv2
import numpy as np

from core_ml import nn
from core_ml.nn.layers import sigmoid
from ocr.networks import DETECTOR_OUTPUTS, DETECTOR_STRIDE, detector_input

GRID = 16  # the network's coarsest stride: pieces start and end on it
PIECE = 1408  # the longest side that goes through the network at once, which bounds memory
HALO = 64  # context round a piece
LEAST_CONTRAST = 8  # grey levels within a cell of the grid, below which it holds no text
LEAST_LOGIT = -3.0


def heatmap(network: nn.Layer, image: np.ndarray) -> np.ndarray:
    """`DETECTOR_OUTPUTS` for the window round every second pixel, with "core" as a probability; zeros off the text."""
    height, width = image.shape[:2]
    maps = np.zeros((-(-height // DETECTOR_STRIDE), -(-width // DETECTOR_STRIDE), len(DETECTOR_OUTPUTS)), np.float32)
    for top, bottom, left, right in _pieces(image):
        # Text at the image's edge needs some ground round it, and small images have room for that.
        before = [HALO if start else GRID * (max(height, width) < 400) for start in (top, left)]
        after = [
            HALO if end < side else 8 * (max(height, width) < 400) for end, side in ((bottom, height), (right, width))
        ]
        piece = _padded(image, top - before[0], bottom + after[0], left - before[1], right + after[1])
        given = network.forward(detector_input(piece)[None])[0]
        target = maps[
            top // DETECTOR_STRIDE : -(-bottom // DETECTOR_STRIDE),
            left // DETECTOR_STRIDE : -(-right // DETECTOR_STRIDE),
        ]
        given = given[before[0] // DETECTOR_STRIDE :, before[1] // DETECTOR_STRIDE :][: len(target), : target.shape[1]]
        found = np.nonzero(given[..., 0] > LEAST_LOGIT)
        values = given[found]
        values[:, 0] = sigmoid(values[:, 0])
        target[found] = values
    return maps


def _pieces(image: np.ndarray) -> Iterator[tuple[int, int, int, int]]:
    """Top, bottom, left and right of parts that cover all but the image's plainly empty areas."""
    height, width = image.shape[:2]
    rows, columns = (-(-side // (GRID * -(-side // PIECE))) * GRID for side in (height, width))
    for top in range(0, height, rows):
        for left in range(0, width, columns):
            part = image[top : top + rows, left : left + columns]
            x, y, across, down = cv2.boundingRect(_busy(part))
            if across:
                bottom, right = min((y + down) * GRID, part.shape[0]), min((x + across) * GRID, part.shape[1])
                yield top + y * GRID, top + bottom, left + x * GRID, left + right


def _busy(image: np.ndarray) -> np.ndarray:
    """For each cell of the grid, whether it or a neighbour has some contrast."""
    cells = _padded(image, 0, len(image), 0, image.shape[1])
    bands = cells.reshape(len(cells) // GRID, GRID, -1)
    high, low = (
        extreme(extreme(bands, axis=1).reshape(len(bands), -1, GRID, 3), axis=2) for extreme in (np.max, np.min)
    )
    around = np.ones((3, 3), np.uint8)
    return ((cv2.dilate(high, around) - cv2.erode(low, around)).max(axis=2) > LEAST_CONTRAST).astype(np.uint8)


def _padded(image: np.ndarray, top: int, bottom: int, left: int, right: int) -> np.ndarray:
    """That part of the image, grown to the grid; outside the image is the usual colour of the part's edge."""
    bottom, right = bottom + (top - bottom) % GRID, right + (left - right) % GRID
    part = image[max(top, 0) : bottom, max(left, 0) : right]
    borders = max(-top, 0), max(bottom - len(image), 0), max(-left, 0), max(right - image.shape[1], 0)
    if not any(borders):
        return part
    colour = np.median(np.concatenate([part[0, ::2], part[-1, ::2], part[::2, 0], part[::2, -1]]), axis=0)
    return cv2.copyMakeBorder(part, *borders, cv2.BORDER_CONSTANT, value=colour.tolist())
