"""A closer fit to one line of text: the detector's window slides over it alone, level and at a size that suits."""

from dataclasses import dataclass, replace

import numpy as np

from core_ml import nn
from ocr import geometry
from ocr.heatmap import whole_heatmap
from ocr.pyramid import Pyramid
from ocr.regions import Region, cores, expanded
from ocr.strips import straightened

HEIGHT = 44  # of the patch that shows the line
THRESHOLD = 0.3  # of a positive window
LEAST_SHARE = 0.45  # of the patch's length, that the line must span


@dataclass(frozen=True)
class Fitter:
    windows: nn.Layer

    def fit(self, image: Pyramid, band: np.ndarray, slack: float) -> Region | None:
        """The line that runs through `band`, as tilted, curved or upside down as it is; None if there is none.

        It is lengthened to within `slack` of its heights of both ends, so that no faint word is lost.
        """
        length, height = geometry.band_size(band)
        width = max(round(HEIGHT * length / max(height, 1)), 1)
        found = cores(whole_heatmap(self.windows, straightened(image, band, width, HEIGHT)), THRESHOLD)
        if not (core := max(found, key=lambda core: core[1][:, 0].sum(), default=None)):
            return None
        region = expanded(*core, level=0, scale=1)
        start, end = region.band[:, [0, -1], 0].mean(axis=0)
        if abs(end - start) < LEAST_SHARE * width:
            return None
        room = np.array([start, width - end] if start < end else [width - start, end])
        before, after = (room / geometry.band_size(region.band)[1] - slack).clip(0)
        u, v = (geometry.grown(region.band, before, 0, after, 0).reshape(-1, 2) / (width, HEIGHT)).T
        top, bottom = geometry.rungs(band, u)
        return replace(region, band=(top + v[:, None] * (bottom - top)).reshape(region.band.shape))
