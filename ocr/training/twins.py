"""A drill on twins such as 0 and O, or x and X. In a code, only a glyph's shape beside its neighbours' tells which."""

import math
from random import Random

import cv2

from synth import camera
from synth.fonts import CAP_HEIGHT
from synth.lettering import MARGIN, Lettering
from synth.sample import Sample
from synth.text import Writer
from synth.typeset import draw, set_line
from synth.warps import Homography, bounds

HARDEST = "0O"
_TWINS = {"1": "I", "I": "1"} | {char: char.swapcase() for char in "csvwxzCSVWXZ"}


def drill(writer: Writer, rng: Random) -> Sample | None:
    """A line of crisp print, in which each twin is as likely to be one as the other."""
    text = _muddled(writer, rng)
    if not text or (style := writer.materials.style_for(text, rng, printed=True)) is None:
        return None
    setting = set_line(text, style, rng)
    ink, origin = draw([setting], MARGIN)
    line = setting.line(origin, 0)
    left, top, right, bottom = bounds(line.boxes)
    before, above, after, below = (CAP_HEIGHT * rng.uniform(0.05, most) for most in (0.5, 0.3) * 2)
    down = rng.uniform(0.35, 1)
    across = down * math.exp(rng.gauss(0, 0.07))
    size = math.ceil(across * (before + right - left + after)), math.ceil(down * (above + bottom - top + below))
    view = Homography.scale(across, down) @ Homography.shift(before - left, above - top)
    seen = Lettering(ink, None, "", (line,)).warped(view, size)
    image = cv2.cvtColor(255 - seen.ink, cv2.COLOR_GRAY2RGB)
    return Sample(camera.photograph(image, rng, down * CAP_HEIGHT, rng.choice((0, 0, 0.3))), seen.lines)


def _muddled(writer: Writer, rng: Random) -> str:
    text = max((writer.line(rng, rng.choice((1, 2, 2)), 0.6) for _ in range(2)), key=lambda text: min(len(text), 6))
    text, swaps = (text.upper(), {}) if rng.random() < 0.8 else (text, _TWINS)

    def muddled(char: str) -> str:
        if char in HARDEST or ((char.isupper() or char.isdigit()) and rng.random() < 0.15):
            return rng.choice(HARDEST)
        return rng.choice((char, swaps.get(char, char)))

    return " ".join("".join(char for char in map(muddled, text[:20]) if char in writer.materials.alphabet).split())
