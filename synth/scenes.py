"""Scenes: signs, paragraphs and receipts placed on a photo or a page."""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from synth import camera, paint
from synth.fonts import CAP_HEIGHT
from synth.lettering import MARGIN, Lettering, letter
from synth.sample import Sample, TextLine
from synth.text import Writer, amount
from synth.typeset import Setting, Style, set_line
from synth.warps import Homography, Size, corners

SMALLEST = 7.5  # capitals, in pixels


@dataclass(frozen=True)
class Plate:
    """Blocks of lettering that lie in one plane, each with its place in it."""

    blocks: list[tuple[Lettering, Homography]]
    width: float
    height: float
    smallest: float  # the least scale of a block
    printed: bool


def scene(writer: Writer, rng: Random, size: Size = (640, 480), turned: float = 0.08) -> Sample:
    """A picture in which all text is whole and labelled. `turned` is the share of text that may face any way."""
    materials = writer.materials
    page = rng.random() < 0.22
    ink, ground = paint.colours(materials, rng, page)
    if page or not materials.backgrounds or rng.random() < 0.1:
        image = paint.surface(materials, rng, size, ground, paint.rough(rng, ink, ground) * 0.3)
    else:
        image = paint.photo_patch(materials, rng, size, (0.7, 2.5))
    taken = np.zeros((size[1] // 4 + 1, size[0] // 4 + 1), np.uint8)
    lines: list[TextLine] = []
    least = math.inf
    for attempt in range(40):
        if lines and attempt >= rng.randint(4, 9):
            break
        printed = rng.random() < (0.75 if page else 0.1)
        plate = _document(writer, rng) if printed else _sign(writer, rng)
        if plate and (placed := _place(plate, taken, size, rng, turned, level=page)):
            view, text_height = placed
            lines += _paint_plate(image, plate, view, ink if page and printed else None, writer, rng)
            least = min(least, text_height)
    severity = rng.choice((0, 0.5, 1)) if page else 1
    return Sample(camera.photograph(image, rng, min(least, 30), severity), tuple(lines))


def _style(texts: list[str], writer: Writer, rng: Random, printed: bool) -> Style | None:
    face = writer.materials.face_for("".join(texts), rng, printed)
    return Style.draw(face, rng, printed) if face else None


def _stacked(rows: list[list[Setting]], rng: Random, align: float) -> list[Setting]:
    """Put rows under one another. A row of two settings is spread to the two sides, as on a receipt."""
    width = max(sum(setting.bounds[2] for setting in row) + 70 * (len(row) - 1) for row in rows)
    pitch, gap = CAP_HEIGHT * rng.uniform(1.25, 2.1), rng.uniform(1, 5)
    placed: list[Setting] = []
    baseline = floor = -math.inf
    for row in rows:
        baseline = max(baseline + pitch, floor + gap - min(setting.bounds[1] for setting in row)) if placed else 0
        for setting, side in zip(row, (align,) if len(row) == 1 else (0, 1), strict=True):
            placed.append(setting.at((width - setting.bounds[2]) * side, baseline))
            floor = max(floor, placed[-1].bounds[3])
    return placed


def _document(writer: Writer, rng: Random) -> Plate | None:
    """A paragraph, or a receipt's items and prices."""
    count, own = rng.randint(2, 8), not writer.materials.texts
    if own and rng.random() < 0.5:
        rows = [
            [writer.line(rng, rng.randint(1, 3), 0.6)]
            + ([amount(rng) if rng.random() < 0.7 else writer.line(rng, 1, 0)] if rng.random() < 0.7 else [])
            for _ in range(count)
        ]
    else:
        tokens = rng.randint(3, 6)
        rows = [[writer.line(rng, tokens, 0.9)] for _ in range(count)]
    texts = [text for row in rows for text in row]
    if not set("".join(texts)) <= set(writer.materials.alphabet) or not (style := _style(texts, writer, rng, True)):
        return None
    settings = _stacked([[set_line(text, style, rng) for text in row] for row in rows], rng, rng.choice((0, 0, 0.5)))
    lettering = letter(settings, style, rng, printed=True)
    return Plate([(lettering, Homography.shift(0, 0))], *lettering.size, 1, True)


def _sign(writer: Writer, rng: Random) -> Plate | None:
    """One to three blocks, each of its own face and size."""
    scaled = []
    for _ in range(rng.choice((1, 1, 1, 2, 2, 3))):
        texts = [writer.line(rng, rng.choice((1, 1, 1, 2, 2, 3)), 0.8) for _ in range(rng.choice((1, 1, 1, 2, 3)))]
        if style := _style(texts, writer, rng, False):
            settings = _stacked([[set_line(text, style, rng)] for text in texts], rng, rng.choice((0, 0.5, 0.5)))
            lettering = letter(settings, style, rng)
            if len(texts) == 1 and len(texts[0]) > 4 and rng.random() < 0.07:
                lettering = lettering.bent(rng.choice((1, 1, -1)) * rng.uniform(0.4, 1.7))
            scaled.append((lettering, 2 ** rng.uniform(-0.7, 0.7)))
    if not scaled:
        return None
    width, height, blocks = max(block.size[0] * scale for block, scale in scaled), 0.0, []
    for block, scale in scaled:
        blocks.append(
            (block, Homography.shift((width - block.size[0] * scale) / 2, height) @ Homography.scale(scale, scale))
        )
        height += (block.size[1] - MARGIN * rng.random()) * scale
    return Plate(blocks, width, height + MARGIN * scaled[-1][1], min(scale for _, scale in scaled), False)


def _place(
    plate: Plate, taken: np.ndarray, size: Size, rng: Random, turned: float, level: bool
) -> tuple[Homography, float] | None:
    """A view that puts the plate on a free part of the picture, and its smallest text's height; marks the part taken."""
    angle = rng.gauss(0, 1.5 if level or rng.random() < 0.6 else 13) * (rng.random() < 0.75)
    if rng.random() < turned:
        angle += rng.choice((90, 180, 270, rng.uniform(0, 360)))
    view = Homography.scale(math.exp(rng.gauss(-0.03, 0.15)), 1) @ Homography.shift(-plate.width / 2, -plate.height / 2)
    if not level and rng.random() < 0.45:
        depth = (rng.uniform(-0.45, 0.45) / plate.width, rng.uniform(-0.15, 0.15) / plate.height)
        view = Homography.scale(rng.uniform(0.65, 1), 1) @ Homography.recede(*depth, rng.gauss(0, 0.14)) @ view
    view = Homography.turn(angle) @ view
    outline = view.move(corners(plate.width, plate.height))
    low, extent = outline.min(axis=0), np.ptp(outline, axis=0)
    least, most = SMALLEST / CAP_HEIGHT / plate.smallest, float((np.array(size) / extent).min())
    most = min(most, 1.0 if plate.printed else 2.5)
    for _ in range(8 if least < most else 0):
        scale = least * (most / least) ** rng.random() ** 1.25
        x, y = (rng.uniform(0, side - scale * reach) for side, reach in zip(size, extent, strict=True))
        cover = cv2.fillConvexPoly(np.zeros_like(taken), (((outline - low) * scale + (x, y)) / 4).astype(np.int32), 1)
        if not (cover & taken).any():
            taken |= cv2.dilate(cover, np.ones((5, 5), np.uint8))
            placed = Homography.shift(x, y) @ Homography.scale(scale, scale) @ Homography.shift(*-low) @ view
            return placed, CAP_HEIGHT * scale * plate.smallest
        most = max(scale, least * 1.01)
    return None


def _window(points: np.ndarray, image: np.ndarray) -> tuple[np.ndarray, Homography, Size]:
    """The part of the image round some points, the shift into it, and its size."""
    left, top = np.maximum(points.min(axis=0), 0).astype(int).tolist()
    right, bottom = (points.max(axis=0).astype(int) + 1).tolist()
    part = image[top:bottom, left:right]
    return part, Homography.shift(-left, -top), (part.shape[1], part.shape[0])


def _paint_plate(
    image: np.ndarray, plate: Plate, view: Homography, page_ink: np.ndarray | None, writer: Writer, rng: Random
) -> list[TextLine]:
    materials = writer.materials
    ink, ground = paint.colours(materials, rng, plate.printed)
    outline = view.move(corners(plate.width, plate.height))
    part, into, size = _window(outline, image)
    if page_ink is not None:
        ink = page_ink
    elif plate.printed or rng.random() < 0.5 or paint.statistics(part)[1] > 65:  # a board behind the text
        polygon = (16 * (into.move(outline) - 0.5)).astype(np.int32)
        mask = cv2.fillConvexPoly(np.zeros(part.shape[:2], np.uint8), polygon, 255, cv2.LINE_AA, 4)
        part[:] = paint.blend(
            part, paint.surface(materials, rng, size, ground, 0.6 * paint.rough(rng, ink, ground)), mask
        )
        if rng.random() < 0.3:
            cv2.polylines(part, [polygon], True, ink.tolist(), rng.randint(1, 2), cv2.LINE_AA, 4)
    lines: list[TextLine] = []
    for block, place in plate.blocks:
        warp = view @ place
        part, into, size = _window(warp.move(corners(*block.size)), image)
        part[:] = paint.paint(part, block.warped(into @ warp, size), ink, materials, rng, plain=plate.printed)
        lines += [line.moved(warp.move) for line in block.lines]
    return lines
