"""Scenes: signs, paragraphs and receipts placed on a photo or a page."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from synth import camera, legibility, paint, plates
from synth.fonts import CAP_HEIGHT
from synth.materials import Materials
from synth.plates import Plate
from synth.sample import Sample, TextLine
from synth.text import Writer
from synth.warps import Homography, Size, bounds, corners

SMALLEST = 7.5  # capitals, in pixels
_CELL = 4  # pixels a side, in the map of what is taken
_CLEARANCE = np.ones((5, 5), np.uint8)  # cells round a plate

Window = tuple[slice, slice]


@dataclass(frozen=True)
class _Painted:
    """A block of lettering in the picture."""

    window: Window
    ink: np.ndarray  # its mask there
    lines: list[TextLine]


def scene(writer: Writer, rng: Random, size: Size = (640, 480), turned: float = 0.08) -> Sample:
    """A picture in which all text is whole and labelled. `turned` is the share of text that may face any way."""
    materials = writer.materials
    page = rng.random() < 0.22
    ink, ground = paint.colours(materials, rng, page)
    if page or not materials.backgrounds or rng.random() < 0.1:
        image = paint.surface(materials, rng, size, ground, paint.rough(rng, ink, ground) * 0.3)
    else:
        image = paint.photo_patch(materials, rng, size, (0.7, 2.5))
    taken = np.zeros((size[1] // _CELL + 1, size[0] // _CELL + 1), np.uint8)
    blocks: list[_Painted] = []
    least = 30.0
    for attempt in range(40):
        if blocks and attempt >= rng.randint(4, 9):
            break
        printed = rng.random() < (0.75 if page else 0.1)
        plate = plates.document(writer, rng) if printed else plates.sign(writer, rng)
        if plate and (placed := _place(plate, _view(plate, rng, turned, level=page), taken, size, rng)):
            view, text_height = placed
            blocks += _paint_plate(image, plate, view, text_height, ink if page and printed else None, materials, rng)
            least = min(least, text_height)
    photo = _photographed(image, blocks, rng, least, rng.choice((0, 0.5, 1)) if page else 1)
    return Sample(photo, tuple(line for block in blocks for line in block.lines))


def _photographed(
    image: np.ndarray, blocks: list[_Painted], rng: Random, text_height: float, severity: float
) -> np.ndarray:
    """A shot in which every block can still be read, or failing that the picture as it is."""
    for _ in range(3):
        photo = camera.photograph(image, rng, text_height, severity)
        if photo is image or not any(legibility.is_faint(photo[block.window], block.ink) for block in blocks):
            return photo
    return image


def _view(plate: Plate, rng: Random, turned: float, level: bool) -> Homography:
    """The plate as seen from some angle, about the origin."""
    angle = rng.gauss(0, 1.5 if level or rng.random() < 0.6 else 13) * (rng.random() < 0.75)
    if rng.random() < turned:
        angle += rng.choice((90, 180, 270, rng.uniform(0, 360)))
    view = Homography.scale(math.exp(rng.gauss(-0.03, 0.15)), 1) @ Homography.shift(-plate.width / 2, -plate.height / 2)
    if not level and rng.random() < 0.45:
        depth = (rng.uniform(-0.45, 0.45) / plate.width, rng.uniform(-0.15, 0.15) / plate.height)
        view = Homography.scale(rng.uniform(0.65, 1), 1) @ Homography.recede(*depth, rng.gauss(0, 0.14)) @ view
    return Homography.turn(angle) @ view


def _place(
    plate: Plate, view: Homography, taken: np.ndarray, size: Size, rng: Random
) -> tuple[Homography, float] | None:
    """Fit the view to a free part of the picture, and mark that taken. Also gives its text's height."""
    outline = view.move(corners(plate.width, plate.height))
    left, top, right, bottom = bounds(outline)
    outline = (outline - (left, top)) / _CELL
    least = SMALLEST / CAP_HEIGHT / plate.smallest
    most = min(size[0] / (right - left), size[1] / (bottom - top), 1.0 if plate.printed else 2.5)
    for _ in range(8 if least < most else 0):
        scale = least * (most / least) ** rng.random() ** 1.25
        x, y = rng.uniform(0, size[0] - scale * (right - left)), rng.uniform(0, size[1] - scale * (bottom - top))
        polygon = (outline * scale + (x / _CELL, y / _CELL)).astype(np.int32)
        cover = cv2.fillConvexPoly(np.zeros(taken.shape, np.uint8), polygon, 1)
        if not cv2.hasNonZero(cover & taken):
            taken |= cv2.dilate(cover, _CLEARANCE)
            shift = Homography.shift(x - scale * left, y - scale * top)
            return shift @ Homography.scale(scale, scale) @ view, CAP_HEIGHT * scale * plate.smallest
        most = scale
    return None


def _window(points: np.ndarray, image: np.ndarray) -> tuple[Window, Homography, Size]:
    """The part of the image round some points, the shift into it, and its size."""
    left, top, right, bottom = (max(int(side), 0) for side in bounds(points))
    right, bottom = min(right + 1, image.shape[1]), min(bottom + 1, len(image))
    return (slice(top, bottom), slice(left, right)), Homography.shift(-left, -top), (right - left, bottom - top)


def _paint_plate(
    image: np.ndarray,
    plate: Plate,
    view: Homography,
    text_height: float,
    page_ink: np.ndarray | None,
    materials: Materials,
    rng: Random,
) -> Iterator[_Painted]:
    """Paint those of the plate's blocks that can be read where they lie."""
    ink, ground = paint.colours(materials, rng, plate.printed)
    outline = view.move(corners(plate.width, plate.height))
    window, into, _ = _window(outline, image)
    if page_ink is not None:
        ink = page_ink
    elif plate.printed or rng.random() < 0.5 or paint.statistics(image[window])[1] > 65:
        _paint_board(image[window], into.move(outline), ink, ground, materials, rng)
    for block, place in plate.blocks:
        warp = view @ place
        window, into, size = _window(warp.move(corners(*block.size)), image)
        seen, under = replace(block, lines=()).warped(into @ warp, size), image[window]
        painted = paint.paint(under, seen, ink, materials, rng, plain=plate.printed)
        hidden = not plate.printed and legibility.is_hidden(under, painted, seen.ink, text_height)
        if not hidden and not legibility.is_faint(painted, seen.ink):
            under[:] = painted
            yield _Painted(window, seen.ink, [line.warped(warp) for line in block.lines])


def _paint_board(
    part: np.ndarray, outline: np.ndarray, ink: np.ndarray, ground: np.ndarray, materials: Materials, rng: Random
) -> None:
    """A sign's own ground, at times with a border."""
    polygon = (16 * (outline - 0.5)).astype(np.int32)
    mask = cv2.fillConvexPoly(np.zeros(part.shape[:2], np.uint8), polygon, 255, cv2.LINE_AA, 4)
    board = paint.surface(materials, rng, (part.shape[1], len(part)), ground, 0.6 * paint.rough(rng, ink, ground))
    part[:] = paint.blend(part, board, mask)
    if rng.random() < 0.3:
        cv2.polylines(part, [polygon], True, ink.tolist(), rng.randint(1, 2), cv2.LINE_AA, 4)
