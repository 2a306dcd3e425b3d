"""Batches for the detector: tiles of real photos and generated scenes, with what each window should say."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from ocr import geometry, images
from ocr.datasets import Dataset, Example
from ocr.networks import CORE, DETECTOR_OUTPUTS, DETECTOR_STRIDE, HEIGHT_UNIT, core_inset
from ocr.pyramid import Pyramid
from ocr.training.real import true_lines
from ocr.training.task import Batch
from synth import camera
from synth.scenes import scene
from synth.text import Writer
from synth.warps import Homography

TILE = 160
SURE = (6.5, 44.0)  # text of these heights is text
UNSURE = (4.5, 62.0)  # and beyond these it is not: another level of the pyramid answers for it


@dataclass(frozen=True)
class Photo:
    image: Pyramid
    bands: Sequence[np.ndarray] = ()
    ignored: Sequence[np.ndarray] = ()

    @classmethod
    def of(cls, dataset: Dataset, example: Example) -> "Photo":
        bands, ignored = [], [np.array(polygon, float) for polygon in example.ignored]
        for line in true_lines(dataset, example):
            # The labels do not tell whether text that runs up or down is turned, and which way, or stacked.
            if abs(geometry.direction(line.band)[0]) < 0.4:
                ignored.append(geometry.outline(line.band))
            else:
                bands.append(line.band)
        return cls(Pyramid(images.load(example.image)), bands, ignored)


@dataclass(frozen=True)
class DetectorSource:
    writer: Writer
    real: Sequence[Sequence[Photo]]  # by dataset
    scenes: int = 2
    tiles_a_scene: int = 4
    real_tiles: int = 9
    empty_tiles: int = 3
    gpu_size: int = 4

    def batch(self, rng: Random, size: int = 1) -> Batch:
        tiles = [tile for _ in range(size) for tile in self._tiles(rng)]
        return dict(zip(("pixels", "targets", "weights"), map(np.stack, zip(*tiles, strict=True)), strict=True))

    def _tiles(self, rng: Random) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        tiles = []
        for _ in range(self.scenes):
            sample = scene(self.writer, rng, (448, 352), turned=0.05)
            photo = Photo(Pyramid(sample.image), [geometry.straightened(line.band) for line in sample.lines])
            tiles += [tile(photo, rng, generated=True) for _ in range(self.tiles_a_scene)]
        if self.real:  # a dataset counts by the root of its area
            weights = [math.sqrt(sum(p.image.width * p.image.height for p in photos)) for photos in self.real]
            tiles += [tile(rng.choice(photos), rng) for photos in rng.choices(self.real, weights, k=self.real_tiles)]
        if (materials := self.writer.materials).backgrounds:
            tiles += [tile(Photo(Pyramid(materials.background(rng))), rng) for _ in range(self.empty_tiles)]
        return tiles


def _place(photo: Photo, rng: Random, generated: bool) -> tuple[np.ndarray, float]:
    """The centre and the scale of a tile."""
    image, roll = photo.image, rng.random()
    size = np.array([image.width, image.height])
    if roll < 0.07:  # the whole photo, as small as it is at the top of a pyramid
        return size / 2, 2 ** rng.uniform(4.5, 7.3) / size.max()
    least = 0.8 * TILE / size.max()
    if photo.bands and roll < (0.9 if generated else 0.62):
        band = rng.choice(photo.bands)
        height, scale = geometry.band_size(band)[1], 2 ** rng.uniform(-0.2, 0.3)
        if not generated or rng.random() < 0.25 or height > UNSURE[1]:
            scale = min(2 ** rng.uniform(3.1, 5.4) / height, 1.8 if generated else 1.5)
            scale = scale * 3 if rng.random() < 0.1 and scale < 0.7 else scale  # parts of letters too large
        scale = max(scale, least / 2)
        offset = np.array([rng.uniform(-0.4, 0.4), rng.uniform(-0.4, 0.4)]) * TILE / scale
        centre = geometry.rungs(band, np.array([rng.random()])).mean(axis=0)[0] + offset
    else:  # the busiest of a few places, since clutter is what is mistaken for text
        scale = max(2 ** (0.3 - 2.8 * rng.random() ** 1.5), least)
        places = (size * (rng.uniform(0.1, 0.9), rng.uniform(0.1, 0.9)) for _ in range(3))
        centre = max(places, key=lambda place: _clutter(image, place, scale))
    half = np.minimum(0.42 * TILE / scale, size / 2)
    return centre.clip(half, size - half), float(scale)


def _clutter(image: Pyramid, centre: np.ndarray, scale: float) -> float:
    level = max(0, round(1 - math.log2(scale)))
    left, top = (centre / 2**level - TILE // 4).clip(0).astype(int)
    return float(np.abs(cv2.Laplacian(image[level][top : top + TILE // 2, left : left + TILE // 2], cv2.CV_16S)).sum())


def tile(photo: Photo, rng: Random, generated: bool = False) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A random view of a photo, mostly of one of its lines: its pixels, and its `targets`."""
    image, (centre, scale) = photo.image, _place(photo, rng, generated)
    angle = 0.0 if rng.random() < (0.75 if generated else 0.45) else rng.gauss(0, 8)
    if rng.random() < 0.3:
        angle += rng.choice((90, 180, 270, rng.uniform(0, 360)))
    stretch = 1 if generated else math.exp(rng.gauss(0, 0.12))
    view = (
        Homography.shift(TILE / 2, TILE / 2)
        @ Homography.turn(angle)
        @ Homography.scale(scale * stretch, scale)
        @ Homography.shift(*-centre)
    )
    if generated and angle % 90 == 0 and abs(scale - 1) < 0.12:  # keep some print as crisp as it was drawn
        view = Homography.shift(TILE / 2, TILE / 2) @ Homography.turn(angle) @ Homography.shift(*-centre.round())
    level = max(0, math.floor(0.5 - math.log2(scale)))
    matrix = Homography.shift(-0.5, -0.5) @ view @ Homography.scale(2**level, 2**level) @ Homography.shift(0.5, 0.5)
    fill = cv2.mean(image[level][::16, ::16].copy())
    pixels = cv2.warpAffine(image[level], matrix.matrix[:2], (TILE, TILE), borderValue=fill)
    if rng.random() < 0.06:
        pixels = camera.wires(pixels, rng, 20)
    if not generated or rng.random() < 0.25:
        pixels = camera.photograph(_recoloured(pixels, rng, faint=0.3 if generated else 0.12), rng, 14, 0.3)
    return pixels, *targets([view.move(b) for b in photo.bands], [view.move(p) for p in photo.ignored], (TILE, TILE))


def _recoloured(pixels: np.ndarray, rng: Random, faint: float) -> np.ndarray:
    """With the chance `faint`, its contrast is as low as that of embossed or unlit text."""
    saturation, contrast = rng.uniform(0.2, 1.4), rng.uniform(0.6, 1.3) * (-1 if rng.random() < 0.2 else 1)
    offset = rng.uniform(-25, 25)
    if rng.random() < faint:
        contrast, offset = 0.35 * contrast, 3 * offset
    mix = contrast * (saturation * np.eye(3) + (1 - saturation) / 3)
    if rng.random() < 0.4:
        mix = mix[rng.sample(range(3), 3)]
    return cv2.transform(pixels, np.column_stack([mix, np.full(3, 128 * (1 - contrast) + offset)]))


def targets(
    bands: Sequence[np.ndarray], ignored: Sequence[np.ndarray], size: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """For each window of an image, the `DETECTOR_OUTPUTS` that it should give, and the weight of its "core"."""
    shape = (size[1] // DETECTOR_STRIDE, size[0] // DETECTOR_STRIDE)
    wanted, weights = np.zeros((*shape, len(DETECTOR_OUTPUTS)), np.float32), np.ones(shape, np.float32)
    for polygon in ignored:
        if min(cv2.minAreaRect(polygon.astype(np.float32))[1]) > UNSURE[0]:
            cv2.fillPoly(weights, [(polygon / DETECTOR_STRIDE).astype(np.int32)], 0)
    for band in bands:
        if (band.max(axis=(0, 1)) < 0).any() or (band.min(axis=(0, 1)) > size).any():
            continue
        length, height = geometry.band_size(band)
        if UNSURE[0] < height < UNSURE[1] and length > 1:
            if not SURE[0] < height < SURE[1]:
                cv2.fillPoly(weights, [(geometry.outline(band) / DETECTOR_STRIDE).astype(np.int32)], 0)
            inset = core_inset(length, height) / height
            core = geometry.grown(band, -inset, 0, -inset, 0)
            for i in range(core.shape[1] - 1):
                _draw_core(wanted, core[:, i : i + 2], i == 0, i == core.shape[1] - 2)
    return wanted, weights


def _draw_core(wanted: np.ndarray, quad: np.ndarray, first: bool, last: bool) -> None:
    """Mark the windows in the core of one straight piece of a line, with soft edges."""
    (left, top), (right, bottom) = (
        (corner / DETECTOR_STRIDE + extra).clip(0).astype(int)
        for corner, extra in ((quad.min(axis=(0, 1)), -1), (quad.max(axis=(0, 1)), 2))
    )
    cells = wanted[top:bottom, left:right]
    length = geometry.band_size(quad)[0]
    forward, (down_first, down_last) = geometry.direction(quad), quad[1] - quad[0]
    normal = np.array([-forward[1], forward[0]])
    heights = max(float(down_first @ normal), 1), max(float(down_last @ normal), 1)
    shear = float(np.clip((down_first + down_last) @ forward / sum(heights), -1, 1))
    origin = quad[:, 0].mean(axis=0)
    x = (np.arange(left, left + cells.shape[1]) + 0.5) * DETECTOR_STRIDE - origin[0]
    y = (np.arange(top, top + cells.shape[0])[:, None] + 0.5) * DETECTOR_STRIDE - origin[1]
    across = x * normal[0] + y * normal[1]
    ahead = x * forward[0] + y * forward[1] - shear * across
    height = heights[0] + (heights[1] - heights[0]) * (ahead / max(length, 1e-6)).clip(0, 1)
    depth = np.minimum(
        CORE * height / 2 - np.abs(across), np.minimum(ahead + 2 * (not first), length - ahead + 2 * (not last))
    )
    core = (depth / DETECTOR_STRIDE + 0.5).clip(0, 1)
    inside = core > cells[..., 0]
    cells[inside] = (0, 0, *forward, shear)
    cells[inside, 0], cells[inside, 1] = core[inside], np.log(height[inside] / HEIGHT_UNIT)
