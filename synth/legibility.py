"""Whether text that was drawn can be read. A label that nobody could give from the pixels is a wrong label."""

import math

import cv2
import numpy as np

LEAST_HEIGHT = 5.0  # of capitals, in pixels
LEAST_SEPARATION = 14.0  # in RGB, between the strokes and what is round them, in the finished picture
_SAME = (10, 10, 10)  # colours that differ by no more look alike


def _strokes(ink: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the middles of the strokes, and of what is clear of them. Thin strokes never reach full ink."""
    peak = cv2.minMaxLoc(ink)[1]
    _, strokes = cv2.threshold(ink, 0.55 * peak, 255, cv2.THRESH_BINARY)
    _, clear = cv2.threshold(ink, 0.15 * peak, 255, cv2.THRESH_BINARY_INV)
    return strokes, clear


def separation(image: np.ndarray, ink: np.ndarray) -> float:
    """The contrast that light, blur and noise have left to the text whose mask is `ink`."""
    strokes, clear = _strokes(ink)
    return math.dist(cv2.mean(image, strokes), cv2.mean(image, clear)) if cv2.hasNonZero(strokes) else 0.0


def is_faint(image: np.ndarray, ink: np.ndarray) -> bool:
    return separation(image, ink) < LEAST_SEPARATION


def is_hidden(ground: np.ndarray, painted: np.ndarray, ink: np.ndarray, text_height: float) -> bool:
    """Whether most of the ink in some place of a character's size lies on ground of its own colour."""
    strokes, _ = _strokes(ink)
    lost = cv2.bitwise_and(cv2.inRange(cv2.absdiff(painted, ground), np.zeros(3), np.array(_SAME, float)), strokes)
    if not cv2.hasNonZero(lost):
        return False
    window = (math.ceil(0.7 * text_height), math.ceil(text_height))
    inked = cv2.blur(strokes, window)
    return bool(((cv2.blur(lost, window) > inked // 2) & (inked > 25)).any())
