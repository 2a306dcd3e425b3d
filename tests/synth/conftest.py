from collections.abc import Callable, Iterable

import cv2
import numpy as np
import pytest

from ocr.materials.folder import load_materials
from synth.materials import Materials
from synth.text import Writer


@pytest.fixture(scope="session")
def materials() -> Materials:
    return load_materials()


@pytest.fixture(scope="session")
def writer(materials) -> Writer:
    return Writer(materials)


@pytest.fixture(scope="session")
def share_inside() -> Callable[[np.ndarray, Iterable[np.ndarray]], float]:
    """The share of a mask's ink that lies in some polygons, give or take the pixel that resampling smears it by."""

    def share(ink: np.ndarray, polygons: Iterable[np.ndarray]) -> float:
        inside = np.zeros(ink.shape, np.uint8)
        for polygon in polygons:
            points = (16 * (np.asarray(polygon) - 0.5)).round().astype(np.int32)
            cv2.fillPoly(inside, [points], 1, cv2.LINE_8, 4)
            cv2.polylines(inside, [points], True, 1, 2, cv2.LINE_8, 4)
        return float(ink[inside > 0].sum() / ink.sum())

    return share
