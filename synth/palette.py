"""Colour pairs of real text, found by K-means."""

from collections.abc import Iterable

import numpy as np

from core_ml.kmeans import KMeans
from synth.paint import LEAST_CONTRAST


def colour_pair(crop: np.ndarray) -> np.ndarray:
    """The ink and the ground of an RGB crop: of its two main colours, the ground is the one at the border."""
    model = KMeans(2, n_init=1, seed=0).fit(crop.reshape(-1, 3))
    ground = round(float(model.predict(np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])).mean()))
    return model.cluster_centers_[[1 - ground, ground]]


def learn_palette(crops: Iterable[np.ndarray]) -> np.ndarray:
    """(n, 2, 3): the ink and ground of each crop in which they are far enough apart to be read."""
    pairs = np.array([colour_pair(crop) for crop in crops]).reshape(-1, 2, 3).round()
    return pairs[np.linalg.norm(pairs[:, 0] - pairs[:, 1], axis=1) >= LEAST_CONTRAST].astype(np.uint8)
