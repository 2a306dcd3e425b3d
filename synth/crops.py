"""Crops: one character, word or line, as a detector or a person would cut it from a photo."""

import math
from random import Random

import cv2
import numpy as np

from synth import camera, legibility, paint
from synth.fonts import CAP_HEIGHT
from synth.lettering import Lettering, letter
from synth.sample import Sample, TextLine
from synth.steps import Steps, in_step
from synth.text import Writer
from synth.typeset import Setting, Style, set_line
from synth.warps import Homography, bounds

PRINTED_SHARE = 0.2
TALLEST = 56  # pixels


def crop(
    text: str, writer: Writer, rng: Random, printed: bool | None = None, snug: bool = False, full_height: bool = False
) -> Sample | None:
    """A picture of `text`, or None if no face has its characters or it came out illegible.

    `printed` text is ink on paper or a screen, and other text a sign. A `snug` crop is level, with even margins, as
    from the detector; others may be tilted or curved, with any margins. A crop of `full_height` reaches from the
    baseline to the capitals' tops, however small its characters are; one of punctuation alone always does.
    """
    return in_step([crop_steps(text, writer, rng, printed, snug, full_height)])[0]


def crop_steps(
    text: str, writer: Writer, rng: Random, printed: bool | None = None, snug: bool = False, full_height: bool = False
) -> Steps[Sample | None]:
    """`crop`, pausing between its steps."""
    materials = writer.materials
    printed = rng.random() < PRINTED_SHARE if printed is None else printed
    if (style := materials.style_for(text, rng, printed)) is None:
        return None
    setting = set_line(text, style, rng)
    if full_height or not any(map(str.isalnum, text)):
        setting = setting.at_full_height()
    shape = 0.5 if printed or snug or len(text) < 3 else rng.random()
    arched, rippled = shape < 0.09 and len(text) < 16, shape > 0.97
    around = _neighbours(setting, style, writer, rng, printed, sideways=not arched)
    yield
    lettering = letter([setting], style, rng, printed, around)
    yield
    if arched:
        lettering = lettering.bent(rng.choice((1, 1, -1)) * rng.uniform(0.3, min(2.0, 0.33 * len(text))))
    elif rippled:
        lettering = lettering.rippled(rng)
    yield
    lettering, text_height = _framed(lettering, rng, printed, snug)
    if text_height < legibility.LEAST_HEIGHT:
        return None
    yield
    ink, ground = paint.colours(materials, rng, printed)
    roughness = paint.rough(rng, ink, ground) * (0.2 if printed else 1)
    image = paint.surface(materials, rng, lettering.size, ground, roughness)
    if rng.random() < 0.15 and not (arched or rippled):
        _rule(image, lettering.lines[0], ink if printed else paint.colours(materials, rng)[0], rng)
    yield
    image = paint.paint(image, lettering, ink, materials, rng, plain=printed)
    yield
    severity = rng.choice((0, 0.5, 1)) if printed else 1.0
    image = camera.photograph(image, rng, text_height, severity * min(1, text_height / 14))
    yield
    return None if legibility.is_faint(image, lettering.ink) else Sample(image, lettering.lines)


def _neighbours(
    setting: Setting, style: Style, writer: Writer, rng: Random, printed: bool, sideways: bool
) -> list[Setting]:
    """Parts of the lines above and below and, if `sideways`, the nearest letters of the words to either side."""

    def some(length: int) -> Setting | None:
        text = writer.line(rng, 1 + length // 10)[:length]
        text = " ".join("".join(char for char in text if char in style.face.covers).split())
        return set_line(text, style, rng) if text else None

    left, top, right, bottom = setting.bounds
    found = []
    for above in (True, False):
        if rng.random() < 0.27 and (other := some(len(setting.text) + 3)):
            _, other_top, other_right, other_bottom = other.bounds
            gap, x = rng.uniform(2, 10 if printed else 16), (left + right - other_right) * rng.random()
            found.append(other.at(x, top - gap - other_bottom if above else bottom + gap - other_top))
    for before in (True, False) if sideways else ():
        if rng.random() < 0.06 and (other := some(1)):
            other_left, _, other_right, _ = other.bounds
            gap = rng.uniform(11, 16) + 2 * max(style.tracking, 0)
            if other_right - other_left > 16:  # a narrower one could come wholly into the crop, unlabelled
                found.append(other.at(left - gap - other_right if before else right + gap - other_left, 0))
    return found


def _framed(lettering: Lettering, rng: Random, printed: bool, snug: bool) -> tuple[Lettering, float]:
    """View the lettering from some angle, and cut it out at its final size. Also gives the text's height there."""
    (line,) = lettering.lines
    upper, lower = line.band.tolist()
    (top_x, top_y), (bottom_x, bottom_y) = upper[len(upper) // 2], lower[len(lower) // 2]
    length, thickness = max(math.dist(upper[0], upper[-1]), CAP_HEIGHT), math.dist(upper[0], lower[0])
    view, stretch = _view(length, rng, printed, askew=not (printed or snug) and rng.random() < 0.5)
    view = view @ Homography.shift(-(top_x + bottom_x) / 2, -(top_y + bottom_y) / 2)

    unit = max(thickness, 0.6 * CAP_HEIGHT)
    before, above, after, below = (unit * margin for margin in _margins(rng, snug))
    left, top, right, bottom = bounds(view.move(line.boxes))
    left, right = left - before, right + after
    top, bottom = top - above - (unit - thickness) / 2, bottom + below + (unit - thickness) / 2
    scale = (rng.uniform(10, 20) if rng.random() < 0.3 else rng.uniform(20, 34)) / max(unit, CAP_HEIGHT)
    scale = min(scale, TALLEST / (bottom - top))
    size = max(2, math.ceil((right - left) * scale)), max(2, math.ceil((bottom - top) * scale))
    warp = Homography.scale(scale, scale) @ Homography.shift(-left, -top) @ view
    return lettering.warped(warp, size), scale * min(unit, CAP_HEIGHT + 4) * min(1, stretch + 0.2)


def _view(length: float, rng: Random, printed: bool, askew: bool) -> tuple[Homography, float]:
    """A view of a line of that length, centred on the origin, and by what factor it is widened."""
    tilt = min(math.atan(CAP_HEIGHT * (0.6 if askew else 0.07) / length), math.radians(14))
    stretch = math.exp(rng.gauss(-0.25, 0.28) if askew else rng.gauss(-0.04, 0.17))
    shear = rng.gauss(0, 0.2 if askew else 0.1) if rng.random() < (0.1 if printed else 0.6) else 0
    view = Homography.scale(max(stretch, 0.5), 1, shear)
    if askew:
        depth = rng.uniform(-0.45, 0.45) / length if rng.random() < 0.6 else 0
        view = view @ Homography.recede(depth, 0, rng.gauss(0, math.tan(tilt) / 2))
    if askew or rng.random() < 0.6:
        view = Homography.turn(math.degrees(rng.gauss(0, tilt))) @ view
    return view, stretch


def _margins(rng: Random, snug: bool) -> list[float]:
    """Left, top, right and bottom, in text heights."""
    if snug:
        return [max(0, rng.gauss(mean, spread)) for mean, spread in ((0.3, 0.17), (0.13, 0.08)) * 2]
    roll = rng.random()
    most = 0.05 if roll < 0.3 else 0.22 if roll < 0.85 else 0.5
    return [rng.uniform(0, most) for _ in range(4)]


def _rule(image: np.ndarray, line: TextLine, colour: np.ndarray, rng: Random) -> None:
    """An underline or the edge of the sign, clear of the text."""
    near, far = line.band[:, [0, -1]][:: rng.choice((1, -1))]
    start, end = near + (near - far) * rng.uniform(0.14, 0.35)
    ends = np.array([2 * start - end, 2 * end - start]) - 0.5
    outward = (near - far)[0] * (rng.uniform(0.04, 0.12) if rng.random() < 0.5 else 2)
    polygon = (16 * np.vstack([ends, ends[::-1] + outward])).astype(np.int32)
    cv2.fillConvexPoly(image, polygon, colour.tolist(), cv2.LINE_AA, 4)
