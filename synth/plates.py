"""What a scene's text is written on: signs, paragraphs and receipts, flat and not yet coloured."""

import math
from dataclasses import dataclass
from random import Random

from synth.fonts import CAP_HEIGHT
from synth.lettering import MARGIN, Lettering, letter
from synth.text import Writer
from synth.tokens import amount
from synth.typeset import Setting, set_line
from synth.warps import Homography

_COLUMN_GAP = 70


@dataclass(frozen=True)
class Plate:
    """Blocks of lettering that lie in one plane, each with its place in it."""

    blocks: list[tuple[Lettering, Homography]]
    width: float
    height: float
    smallest: float  # the least scale of a block
    printed: bool


def document(writer: Writer, rng: Random) -> Plate | None:
    """A paragraph, or a receipt's items and prices."""
    count, materials = rng.randint(2, 8), writer.materials
    if not materials.texts and rng.random() < 0.5:
        rows = [_receipt_row(writer, rng) for _ in range(count)]
    else:
        tokens = rng.randint(3, 6)
        rows = [[writer.line(rng, tokens, 0.9)] for _ in range(count)]
    whole = "".join(text for row in rows for text in row)
    if not set(whole) <= set(materials.alphabet) or not (style := materials.style_for(whole, rng, printed=True)):
        return None
    settings = _stacked([[set_line(text, style, rng) for text in row] for row in rows], rng, rng.choice((0, 0, 0.5)))
    lettering = letter(settings, style, rng, printed=True)
    return Plate([(lettering, Homography.shift(0, 0))], *lettering.size, 1, True)


def _receipt_row(writer: Writer, rng: Random) -> list[str]:
    item = writer.line(rng, rng.randint(1, 3), 0.6)
    if rng.random() < 0.3:
        return [item]
    return [item, amount(rng) if rng.random() < 0.7 else writer.line(rng, 1, 0)]


def sign(writer: Writer, rng: Random) -> Plate | None:
    """One to three blocks, each of its own face and size."""
    drawn = [_block(writer, rng) for _ in range(rng.choice((1, 1, 1, 2, 2, 3)))]
    if not (scaled := [(block, 2 ** rng.uniform(-0.7, 0.7)) for block in drawn if block]):
        return None
    width, height, blocks = max(block.size[0] * scale for block, scale in scaled), 0.0, []
    for block, scale in scaled:
        place = Homography.shift((width - block.size[0] * scale) / 2, height) @ Homography.scale(scale, scale)
        blocks.append((block, place))
        height += (block.size[1] - MARGIN * rng.random()) * scale
    return Plate(blocks, width, height + MARGIN * scaled[-1][1], min(scale for _, scale in scaled), False)


def _block(writer: Writer, rng: Random) -> Lettering | None:
    texts = [writer.line(rng, rng.choice((1, 1, 1, 2, 2, 3)), 0.8) for _ in range(rng.choice((1, 1, 1, 2, 3)))]
    if rng.random() < 0.05 and texts[0][0].isalnum() and not writer.materials.texts:  # a platform, a car park's P
        texts = [texts[0][0]]
    if not (style := writer.materials.style_for("".join(texts), rng)):
        return None
    settings = _stacked([[set_line(text, style, rng)] for text in texts], rng, rng.choice((0, 0.5, 0.5)))
    lettering, roll = letter(settings, style, rng), rng.random()
    if roll < 0.07 and len(texts) == 1 and len(texts[0]) > 4:
        return lettering.bent(rng.choice((1, 1, -1)) * rng.uniform(0.4, 1.7))
    return lettering.rippled(rng) if roll > 0.98 else lettering


def _stacked(rows: list[list[Setting]], rng: Random, align: float) -> list[Setting]:
    """Put rows under one another. A row of two settings is spread to the two sides, as on a receipt."""
    width = max(sum(setting.bounds[2] for setting in row) + _COLUMN_GAP * (len(row) - 1) for row in rows)
    pitch, gap = CAP_HEIGHT * rng.uniform(1.25, 2.1), rng.uniform(1, 5)
    placed: list[Setting] = []
    baseline = floor = -math.inf
    for row in rows:
        baseline = max(baseline + pitch, floor + gap - min(setting.bounds[1] for setting in row)) if placed else 0
        for setting, side in zip(row, (align,) if len(row) == 1 else (0, 1), strict=True):
            placed.append(setting.at((width - setting.bounds[2]) * side, baseline))
            floor = max(floor, placed[-1].bounds[3])
    return placed
