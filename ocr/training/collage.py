"""Real cropped words pasted on photos. They show the detector far more kinds of lettering than labelled photos do."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from ocr import geometry
from synth import paint
from synth.materials import Materials

SIZE = (336, 272)
TRIES = 26  # to find a free place for a word
DECOYS = 0.25  # the share of what is pasted that holds no text, so that a seam is no sign of text
LEAST_HEIGHT = 14  # of a crop
MOST_TILT = 0.13  # between the ink of a crop's first and last third, in its heights


@dataclass(frozen=True)
class Cutout:
    """A level word, and where its ink lies."""

    image: np.ndarray
    band: np.ndarray

    @classmethod
    def of(cls, image: np.ndarray) -> "Cutout | None":
        """None for a crop that is tiny, tall or tilted, since its ink cannot be told from a profile."""
        height, width = image.shape[:2]
        if height < LEAST_HEIGHT or width < 0.4 * height:
            return None
        smooth = cv2.blur(image.astype(np.float32), (2, 2))
        across, down = (np.abs(np.gradient(smooth, axis=axis)).sum(axis=2) + 1e-3 for axis in (1, 0))
        first, _, last = (np.square(part).sum(axis=1) for part in np.array_split(across, 3, axis=1))
        if width > height and abs(np.arange(height) @ (first / first.sum() - last / last.sum())) > MOST_TILT * height:
            return None
        top, bottom = _extent(np.sort(across, axis=1)[:, -max(height // 6, 2) :].mean(axis=1))
        left, right = _extent((across + down).max(axis=0))
        if bottom - top < 0.55 * height:
            return None
        return cls(image, geometry.box_band(right - left, bottom - top) + np.array([left, top]))


def _extent(profile: np.ndarray) -> tuple[int, int]:
    inked = np.flatnonzero(profile >= 0.5 * np.percentile(profile, 75))
    return int(inked[0]), int(inked[-1]) + 1


def collage(cutouts: Sequence[Cutout], materials: Materials, rng: Random) -> tuple[np.ndarray, list[np.ndarray]]:
    """A picture, and the bands of its words."""
    image, taken, bands = paint.photo_patch(materials, rng, SIZE, (0.7, 2.5)), np.zeros(SIZE[::-1], bool), []
    for _ in range(TRIES):
        cutout = rng.choice(cutouts)
        scale = min(2 ** rng.uniform(3.1, 5.5) / geometry.band_size(cutout.band)[1], 1.5)
        width, height = (max(round(scale * side), 2) for side in cutout.image.shape[1::-1])
        above, below, before, after = (round(height * rng.random() ** 2 * 0.9) + 1 for _ in range(4))
        across, down = before + width + after, above + height + below
        x, y = (rng.randint(0, max(room, 0)) for room in (SIZE[0] - across, SIZE[1] - down))
        place = slice(y, y + down), slice(x, x + across)
        if taken[place].shape != (down, across) or taken[place].any():
            continue
        taken[y : y + down, max(x - height, 0) : x + across + height] = True  # neighbours must not make one line
        if rng.random() < DECOYS:
            pasted = paint.photo_patch(materials, rng, (width, height), (0.5, 2.5))
        else:
            pasted = cv2.resize(cutout.image, (width, height), interpolation=cv2.INTER_AREA)
            bands.append(cutout.band * scale + (x + before, y + above))
        _mount(image[place], pasted, before, above, rng)
    return image, bands


def _mount(board: np.ndarray, pasted: np.ndarray, left: int, top: int, rng: Random) -> None:
    """Paste it on the board, once that has the colour of its rim and keeps a little of its own texture."""
    rim = np.concatenate([pasted[0], pasted[-1], pasted[:, 0], pasted[:, -1]])
    mean, clutter = paint.statistics(board)
    gain = min(1, rng.uniform(0, 0.5) * paint.statistics(pasted)[1] / max(clutter, 1))
    ground = ((board - mean) * gain + np.median(rim, axis=0)).clip(0, 255).astype(np.uint8)
    mask = np.zeros(board.shape[:2], np.uint8)
    inside = slice(top, top + len(pasted)), slice(left, left + pasted.shape[1])
    mask[inside] = 255
    if rng.random() < 0.5:  # the board fades into the photo
        ground = paint.blend(board, ground, cv2.convertScaleAbs(cv2.blur(mask, (2 * left + 1, 2 * top + 1)), alpha=2.2))
    board[:] = ground
    board[inside] = pasted
