"""Whether text that was drawn can be read. A label that nobody could give from the pixels is a wrong label."""

import math

import cv2
import numpy as np

from synth.paint import statistics

LEAST_HEIGHT = 5.0  # of capitals, in pixels
LEAST_SEPARATION = 16.0  # in RGB, between the strokes and what is beside them, in the finished picture
LEAST_SHARPNESS = 3.5  # real crops of street signs have 4 to 15
_STROKE = 0.55  # of the darkest ink
_SIDEWAYS = np.ones((1, 3), np.uint8)
_SAME = (np.zeros(3), np.full(3, 10.0))  # colours that differ by no more look alike


def _above(ink: np.ndarray, level: float) -> np.ndarray:
    return cv2.threshold(ink, level, 255, cv2.THRESH_BINARY)[1]


def is_faint(image: np.ndarray, ink: np.ndarray) -> bool:
    """Whether the strokes of the mask `ink` differ too little from the pixels right beside them.

    Poor contrast lowers that difference, and so does blur that fills the gaps in and between the letters.
    """
    peak = cv2.minMaxLoc(ink)[1]  # thin strokes never reach full ink
    strokes = _above(ink, _STROKE * peak)
    beside = cv2.subtract(cv2.dilate(strokes, _SIDEWAYS), _above(ink, 0.4 * peak))
    if not cv2.hasNonZero(beside):  # the text is so large that its soft edges are wider than that
        beside = cv2.bitwise_not(strokes)
    return not peak or math.dist(cv2.mean(image, strokes), cv2.mean(image, beside)) < LEAST_SEPARATION


def is_hidden(ground: np.ndarray, painted: np.ndarray, ink: np.ndarray, text_height: float) -> bool:
    """Whether most of the ink in some place of a character's size lies on ground of its own colour."""
    strokes = _above(ink, _STROKE * cv2.minMaxLoc(ink)[1])
    lost = cv2.bitwise_and(cv2.inRange(cv2.absdiff(painted, ground), *_SAME), strokes)
    if not cv2.hasNonZero(lost):
        return False
    window = (math.ceil(0.7 * text_height), math.ceil(text_height))
    inked = cv2.blur(strokes, window)
    return bool(((cv2.blur(lost, window) > inked // 2) & (inked > 25)).any())


def is_smeared(crop: np.ndarray, text_height: float) -> bool:
    """Whether a crop, whose ink is not known, has too few edges across it for text of that height."""
    if crop.shape[1] < 2:
        return False
    steps = cv2.norm(crop[:, 1:], crop[:, :-1]) / math.sqrt(crop[..., 0].size)
    return steps * text_height < LEAST_SHARPNESS * statistics(crop)[1]
