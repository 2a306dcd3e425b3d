"""Crops: one character, word or line, as a detector or a person would cut it from a photo."""

import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from synth import camera, paint
from synth.fonts import CAP_HEIGHT
from synth.lettering import Lettering, letter
from synth.sample import Sample
from synth.text import Writer
from synth.typeset import Setting, Style, set_line
from synth.warps import Homography

PRINTED_SHARE = 0.2


def crop(text: str, writer: Writer, rng: Random, printed: bool | None = None, snug: bool = False) -> Sample | None:
    """A picture of `text`, or None if no face has its characters.

    `printed` text is ink on paper or a screen, and other text a sign. A `snug` crop is level, with even margins, as
    from the detector; others may be tilted or curved, with any margins.
    """
    materials = writer.materials
    printed = rng.random() < PRINTED_SHARE if printed is None else printed
    if (face := materials.face_for(text, rng, printed)) is None:
        return None
    style = Style.draw(face, rng, printed)
    setting = set_line(text, style, rng)
    lettering = letter([setting, *_neighbours(setting, style, writer, rng, printed)], style, rng, printed)
    lettering = replace(lettering, lines=lettering.lines[:1])
    if not (printed or snug) and 2 < len(text) < 16 and rng.random() < 0.09:
        lettering = lettering.bent(rng.choice((1, 1, -1)) * rng.uniform(0.3, min(2.0, 0.33 * len(text))))
    lettering, text_height = _framed(lettering, rng, printed, snug)

    ink, ground = paint.colours(materials, rng, printed)
    image = paint.surface(
        materials, rng, lettering.size, ground, paint.rough(rng, ink, ground) * (0.2 if printed else 1)
    )
    if rng.random() < 0.15:
        _rule(image, lettering, ink if printed else paint.colours(materials, rng)[0], rng)
    image = paint.paint(image, lettering, ink, materials, rng, plain=printed)
    severity = rng.choice((0, 0.5, 1)) if printed else 1.0
    return Sample(camera.photograph(image, rng, text_height, severity * min(1, text_height / 14)), lettering.lines)


def _neighbours(setting: Setting, style: Style, writer: Writer, rng: Random, printed: bool) -> list[Setting]:
    """Parts of the lines above and below."""
    left, top, right, bottom = setting.bounds
    found = []
    for above in (True, False):
        if rng.random() < 0.27:
            text = writer.line(rng, 1 + len(setting.line.text) // 7)[: len(setting.line.text) + 3]
            if text := " ".join("".join(c for c in text if c in style.face.covers).split()):
                other = set_line(text, style, rng)
                _, other_top, other_right, other_bottom = other.bounds
                gap = rng.uniform(2, 10 if printed else 16)
                x = (left + right - other_right) * rng.random()
                found.append(other.at(x, top - gap - other_bottom if above else bottom + gap - other_top))
    return found


def _framed(lettering: Lettering, rng: Random, printed: bool, snug: bool) -> tuple[Lettering, float]:
    """View the lettering from some angle, and cut it out at its final size. Also gives the text's height there."""
    (line,) = lettering.lines
    centre = line.band.mean(axis=(0, 1))
    length = max(math.dist(line.band[0, 0], line.band[0, -1]), CAP_HEIGHT)
    thickness = math.dist(line.band[0, 0], line.band[1, 0])
    askew = not (printed or snug) and rng.random() < 0.4
    # How far one end may be above the other, in text heights.
    rise = math.degrees(math.atan(CAP_HEIGHT * (0.6 if askew else 0.07) / length))
    stretch = math.exp(rng.gauss(-0.25, 0.28) if askew else rng.gauss(-0.04, 0.17))
    shear = rng.gauss(0, 0.2 if askew else 0.1) if rng.random() < (0.1 if printed else 0.6) else 0
    depth = rng.uniform(-0.45, 0.45) / length if askew and rng.random() < 0.6 else 0
    view = (
        Homography.turn(rng.gauss(0, min(rise, 14)) * (rng.random() < 0.6 or askew))
        @ Homography.scale(max(stretch, 0.5), 1, shear)
        @ Homography.recede(depth, 0, rng.gauss(0, math.tan(math.radians(min(rise, 14)))) * askew * 0.5)
        @ Homography.shift(*-centre)
    )
    points = view.move(line.boxes).reshape(-1, 2)
    low, high = points.min(axis=0), points.max(axis=0)
    unit, roll = max(thickness, 0.6 * CAP_HEIGHT), rng.random()
    if snug:
        margins = [max(0, rng.gauss(mean, spread)) for mean, spread in ((0.3, 0.17), (0.16, 0.075)) * 2]
    else:
        most = 0.05 if roll < 0.22 else 0.22 if roll < 0.8 else 0.5
        margins = [rng.uniform(0, most) for _ in range(4)]
    margins[1::2] = [margin + (unit - thickness) / unit / 2 for margin in margins[1::2]]
    low, high = low - unit * np.array(margins[:2]), high + unit * np.array(margins[2:])
    scale = (rng.uniform(10, 20) if rng.random() < 0.3 else rng.uniform(20, 34)) / max(unit, CAP_HEIGHT)
    scale = min(scale, 56 / (high[1] - low[1]))
    width, height = (max(2, math.ceil(side * scale)) for side in high - low)
    warp = Homography.scale(scale, scale) @ Homography.shift(*-low) @ view
    return lettering.warped(warp, (width, height)), scale * min(unit, CAP_HEIGHT + 4) * min(1, stretch + 0.2)


def _rule(image: np.ndarray, lettering: Lettering, colour: np.ndarray, rng: Random) -> None:
    """An underline or the edge of the sign, clear of the text."""
    band = lettering.lines[0].band
    if math.dist(band[0, 3], (band[0, 0] + band[0, -1]) / 2) > 0.1 * math.dist(band[0, 0], band[0, -1]):
        return
    near, far = band[:, [0, -1]][:: rng.choice((1, -1))]
    start, end = near + (near - far) * rng.uniform(0.14, 0.35)
    ends = np.array([2 * start - end, 2 * end - start]) - 0.5
    outward = (near - far)[0] * (rng.uniform(0.04, 0.12) if rng.random() < 0.5 else 2)
    cv2.fillConvexPoly(
        image, (16 * np.vstack([ends, ends[::-1] + outward])).astype(np.int32), colour.tolist(), cv2.LINE_AA, 4
    )
