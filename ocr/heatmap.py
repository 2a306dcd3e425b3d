"""The detector's window, slid over those parts of an image that may hold text."""

from itertools import chain, product
from typing import NamedTuple

import cv2
import numpy as np

from core_ml import nn
from core_ml.nn.layers import sigmoid
from ocr.networks import DETECTOR_OUTPUTS, DETECTOR_STRIDE, GATE_STRIDE, Cascade, detector_input
from ocr.sharing import shared_map

CELL = GATE_STRIDE  # the networks' coarsest stride: pieces start and end on it
PIECE = 1408  # the longest side that goes through a network at once, which bounds memory
HALO = 16  # context round a piece
PASS_CELLS = 48  # what starting a pass through the network costs, in cells
SMALL = 400  # an image with no longer side gets ground round it, and skips the gate
LEAST_CONTRAST = 8  # grey levels within a cell, below which it holds no text
LEAST_LOGIT = -3.0
_AROUND = np.ones((3, 3), np.uint8)
_NEIGHBOURS = np.ones((3, 3 * CELL), np.uint8)  # three cells each way, once each row of cells is one row of values


class Piece(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int

    def of(self, image: np.ndarray, stride: int = 1) -> np.ndarray:
        """Its part of an image, or of a map with a value every `stride` pixels."""
        return image[self.top // stride : -(-self.bottom // stride), self.left // stride : -(-self.right // stride)]

    def within(self, x: int, y: int, across: int, down: int) -> "Piece":
        """A rectangle of its cells."""
        top, left = self.top + y * CELL, self.left + x * CELL
        return Piece(top, min(top + down * CELL, self.bottom), left, min(left + across * CELL, self.right))


def heatmap(network: Cascade, image: np.ndarray, gate: float) -> np.ndarray:
    """`DETECTOR_OUTPUTS` for the window round every second pixel, with "core" as a probability; zeros off the text.

    Windows are scored only near cells to which the gate gives a probability above `gate`.
    """
    height, width = image.shape[:2]
    maps = np.zeros((-(-height // DETECTOR_STRIDE), -(-width // DETECTOR_STRIDE), len(DETECTOR_OUTPUTS)), np.float32)

    def parts(tile: Piece) -> list[Piece]:
        if not any(box := cv2.boundingRect(_busy(tile.of(image)))):
            return []
        piece = tile.within(*box)
        return _passed(network.gate, image, piece, gate) if gate and max(height, width) >= SMALL else [piece]

    def positives(part: Piece) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
        given = _scores(network.windows, image, part, DETECTOR_STRIDE)
        found = np.divmod(np.flatnonzero(given[..., 0] > LEAST_LOGIT), given.shape[1])
        return found, given[found]

    passed = [*chain(*shared_map(parts, _tiles(height, width)))]
    for part, (found, values) in zip(passed, shared_map(positives, passed), strict=True):
        values[:, 0] = sigmoid(values[:, 0])
        part.of(maps, DETECTOR_STRIDE)[found] = values
    return maps


def whole_heatmap(windows: nn.Layer, patch: np.ndarray) -> np.ndarray:
    """`heatmap` of a patch that is known to hold text."""
    maps = _scores(windows, patch, Piece(0, len(patch), 0, patch.shape[1]), DETECTOR_STRIDE)
    maps[..., 0] = sigmoid(maps[..., 0])
    return maps


def _scores(network: nn.Layer, image: np.ndarray, piece: Piece, stride: int) -> np.ndarray:
    """What a network gives for a piece, seen in its context."""
    (top, bottom, left, right), (height, width) = piece, image.shape[:2]
    ground = CELL * (max(height, width) < SMALL)  # for text at the image's edge
    above, before = (min(start + ground, HALO) for start in (top, left))
    below, after = (min(room + ground // 2, HALO) for room in (height - bottom, width - right))
    pixels = _padded(image, top - above, bottom + below, left - before, right + after)
    given = network.forward(detector_input(pixels)[None])[0]
    return Piece(above, above + bottom - top, before, before + right - left).of(given, stride)


def _tiles(height: int, width: int) -> list[Piece]:
    """Pieces of about equal size that cover an image."""
    rows, columns = (-(-side // (CELL * -(-side // PIECE))) * CELL for side in (height, width))
    corners = product(range(0, height, rows), range(0, width, columns))
    return [Piece(top, min(top + rows, height), left, min(left + columns, width)) for top, left in corners]


def _busy(image: np.ndarray) -> np.ndarray:
    """For each cell, whether it or a neighbour has some contrast."""
    cells = _padded(image, 0, len(image), 0, image.shape[1])
    bands = cells.reshape(len(cells) // CELL, CELL, -1)
    high, low = (extreme(bands, axis=1).reshape(len(bands), -1, 3) for extreme in (np.max, np.min))
    contrast = cv2.dilate(high, _NEIGHBOURS) - cv2.erode(low, _NEIGHBOURS)
    return (contrast[:, CELL // 2 :: CELL].max(axis=2) > LEAST_CONTRAST).view(np.uint8)


def _passed(gate: nn.Layer, image: np.ndarray, piece: Piece, least: float) -> list[Piece]:
    """The parts of a piece that the gate lets through: cells above `least`, with the doubtful cells that join them."""
    chance = sigmoid(_scores(gate, image, piece, CELL)[..., 0])
    count, groups = cv2.connectedComponents((chance > least / 2).view(np.uint8))
    near = cv2.dilate((np.bincount(groups[chance > least], minlength=count) > 0)[groups].view(np.uint8), _AROUND)
    return [piece.within(*box) for box in cover(cv2.connectedComponentsWithStats(near)[2][1:, :4])]


def cover(boxes: np.ndarray) -> list[list[int]]:
    """Unite (x, y, width, height) boxes of cells wherever one pass over two costs less than a pass over each."""
    corners = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])
    while len(corners) > 1:
        low, high = corners[:, :2], corners[:, 2:]
        united = np.concatenate([np.minimum(low, low[:, None]), np.maximum(high, high[:, None])], axis=2)
        cost = (united[..., 2:] - united[..., :2] + 2 * HALO // CELL).prod(axis=2) + PASS_CELLS
        saving = np.triu(cost.diagonal() + cost.diagonal()[:, None] - cost, 1)
        i, j = np.unravel_index(saving.argmax(), saving.shape)
        if saving[i, j] <= 0:
            break
        corners[i] = united[i, j]
        corners = np.delete(corners, j, axis=0)
    return np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]]).tolist()


def _padded(image: np.ndarray, top: int, bottom: int, left: int, right: int) -> np.ndarray:
    """That part of the image, grown to whole cells; outside the image is the usual colour of the part's edge."""
    bottom, right = bottom + (top - bottom) % CELL, right + (left - right) % CELL
    part = image[max(top, 0) : bottom, max(left, 0) : right]
    borders = max(-top, 0), max(bottom - len(image), 0), max(-left, 0), max(right - image.shape[1], 0)
    if not any(borders):
        return part
    edge = np.concatenate([part[0, ::2], part[-1, ::2], part[::2, 0], part[::2, -1]])
    colour = np.sort(edge, axis=0)[len(edge) // 2]
    return cv2.copyMakeBorder(part, *borders, cv2.BORDER_CONSTANT, value=colour.tolist())
