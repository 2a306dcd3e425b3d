"""Batches for the reader: synthetic and real strips, with their cuts and spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from ocr import geometry
from ocr.networks import CUT_STRIDE, Row, span_probes
from ocr.pyramid import Pyramid
from ocr.segmentation import cuts_between
from ocr.strips import COLUMN, Strip, StripGeometry
from ocr.training import twins
from ocr.training.alignment import Alignment
from ocr.training.real import RealLine
from ocr.training.task import Batch
from synth import camera, paint
from synth.crops import crop
from synth.sample import Sample
from synth.text import Writer

BATCH_WIDTH = 7168  # pixels of strip
CUT_DEVIATION = 1.5  # of the bump that marks a cut, in pixels
STRESS = 4  # spans of each stressed character
_LOOK_ALIKES = {"O": "0", "o": "0", "0": "O", "I": "1", "l": "1", "1": "Il", "S": "5", "5": "S", "B": "8", "8": "B"}
_ALONG = np.linspace(-1, 1, 7)  # the rungs of a real line's band


@dataclass(frozen=True)
class Lesson:
    """A strip and its truth. What lies outside the cuts is margin."""

    pixels: np.ndarray
    text: str
    cuts: np.ndarray
    legible: bool = True  # if not, its characters are each "nothing"
    stressed: str = ""  # characters that count several times


@dataclass(frozen=True)
class ReaderSource:
    writer: Writer
    strips: StripGeometry
    gap: int
    real: Sequence[tuple[RealLine, Alignment]] = ()
    real_share: float = 0.36
    width: int = BATCH_WIDTH
    own: Writer | None = None  # for the user's fonts or characters; its alphabet is part of the other writer's
    own_share: float = 0.6  # of the synthetic strips
    rare: str = ""  # characters that the own writer's text would seldom have
    gpu_size: int = 12

    def batch(self, rng: Random, size: int = 1) -> Batch:
        lessons: list[Lesson] = []
        width = 0
        while width < size * self.width:
            if lesson := self.lesson(rng):
                lessons.append(lesson)
                width += lesson.pixels.shape[1] + self.gap * COLUMN
        row = Row.of([lesson.pixels for lesson in lessons], self.gap)
        bumps = np.zeros(row.pixels.shape[2] // CUT_STRIDE, np.float32)
        probes, labels = [], []
        for lesson, start, width in zip(lessons, row.starts.tolist(), row.widths.tolist(), strict=True):
            bumps[start // CUT_STRIDE : (start + width) // CUT_STRIDE] = _bumps(lesson.cuts, width)
            spans, own = _spans(lesson, self.writer.materials.alphabet, rng)
            probes.append(span_probes(spans, width) + np.array([start // COLUMN] * 3 + [0], np.float32))
            labels += own
        return {**vars(row), "bumps": bumps, "probes": np.concatenate(probes), "labels": np.array(labels)}

    def lesson(self, rng: Random) -> Lesson | None:
        if self.real and rng.random() < self.real_share:
            return self._real(*rng.choice(self.real), rng)
        roll = rng.random()
        return self._texture(rng) if roll < 0.035 else self._twins(rng) if roll < 0.12 else self.synthetic(rng)

    def _whole(self, image: np.ndarray, rng: Random) -> Strip:
        band = geometry.box_band(image.shape[1], len(image))
        return self.strips.cut(Pyramid(image), band, rng.uniform(0.93, 1.07))

    def synthetic(self, rng: Random) -> Lesson | None:
        own = self.own if self.own and rng.random() < self.own_share else None
        sample = generated_line(own or self.writer, rng, self.rare if own else "")
        if sample is None:
            return None
        crossed = len(sample.image) > 22 and len(sample.text) > 3 and sample.text.isalpha() and rng.random() < 0.03
        image = camera.wires(sample.image, rng, 0.7 * len(sample.image)) if crossed else sample.image
        strip, (line,) = self._whole(image, rng), sample.lines
        cuts = cuts_between(strip, line.boxes)
        if len(line.text) > 3 and rng.random() < 0.02:  # upside down, which must not read as confident nonsense
            return Lesson(strip.pixels[::-1, ::-1], line.text[::-1], strip.width - cuts[::-1], legible=False)
        return Lesson(strip.pixels, line.text, cuts)

    def _twins(self, rng: Random) -> Lesson | None:
        if (sample := twins.drill(self.writer, rng)) is None:
            return None
        strip = self._whole(sample.image, rng)
        return Lesson(strip.pixels, sample.text, cuts_between(strip, sample.lines[0].boxes), stressed=twins.HARDEST)

    def _texture(self, rng: Random) -> Lesson | None:
        if not self.writer.materials.backgrounds:
            return None
        size = rng.randint(24, 130), 32
        patches = [paint.photo_patch(self.writer.materials, rng, size, (0.5, 2.5)) for _ in range(rng.choice((1, 6)))]
        patch = max(patches, key=_likeness_to_text)
        if rng.random() < 0.25:  # a grille, a chain or a honeycomb
            unit = patch[:, : rng.randint(4, 16)]
            unit = np.hstack([unit, unit[:, ::-1]]) if rng.random() < 0.6 else unit
            patch = np.tile(np.vstack([unit[::2], unit[::-2]]) if rng.random() < 0.5 else unit, (1, 7, 1))
        return Lesson(self._whole(patch, rng).pixels, "", np.empty(0))

    def _real(self, line: RealLine, alignment: Alignment, rng: Random) -> Lesson:
        length, height = geometry.band_size(line.band)
        if line.cropped:
            sides, ends = [rng.uniform(-0.02, 0.14) for _ in range(2)], [rng.gauss(0.02, 0.05) for _ in range(4)]
        else:
            sides, above, below = (
                [max(0, rng.gauss(0.25, 0.15)) for _ in range(2)],
                *(rng.gauss(0.1, 0.08) for _ in range(2)),
            )
            ends = [margin + rng.gauss(0, 0.03) for margin in (above, above, below, below)]
        first, last = -sides[0] * height / length, 1 + sides[1] * height / length
        top, bottom = geometry.rungs(line.band, np.linspace(first, last, len(_ALONG)))
        up, down = (np.linspace(a, b, len(_ALONG))[:, None] for a, b in (ends[:2], ends[2:]))
        if rng.random() < 0.25:  # tilted and bent, within a higher strip
            sag = (rng.gauss(0, 0.1) * _ALONG + rng.gauss(0, 0.2) * _ALONG**2)[:, None] * min(1, length / height / 3)
            up, down = up + sag - sag.min(), down + sag.max() - sag
        lean = geometry.direction(line.band) * height * rng.gauss(0, 0.09)
        band = np.stack([top + up * (top - bottom) + lean, bottom + down * (bottom - top) - lean])
        image = camera.photograph(line.image, rng, 0.6 * height, 0.55 * min(1, height / 24))
        strip = self.strips.cut(Pyramid(image), band, float(np.exp(rng.gauss(0, 0.15))))
        start, end = alignment_range(line, self.strips)
        cuts = (start + alignment.cuts * (end - start) - first) / (last - first) * strip.width
        lesson = Lesson(strip.pixels, alignment.text, cuts.clip(0, strip.width))
        return spliced(lesson, rng) if rng.random() < 0.3 else lesson


def _likeness_to_text(patch: np.ndarray) -> float:
    """Upright edges in the middle and none above or below, as a row of windows has."""
    edges = np.abs(np.diff(patch[..., 1].astype(int), axis=1)).mean(axis=1)
    return float(edges[8:-8].mean() - (edges[:3].mean() + edges[-3:].mean()) / 2)


def spliced(lesson: Lesson, rng: Random) -> Lesson:
    """With a run of characters left out or repeated: real lines are few, and must not be learnt by heart."""
    if len(lesson.text) < 3:
        return lesson
    end, start = rng.sample(range(1, len(lesson.text)), 2)
    text = lesson.text[:end] + lesson.text[start:]
    left, right = round(lesson.cuts[end]), round(lesson.cuts[start])
    pixels = np.hstack([lesson.pixels[:, :left], lesson.pixels[:, right:]])
    if "  " in text or pixels.shape[1] < 3 * COLUMN:
        return lesson
    cuts = np.concatenate([lesson.cuts[:end], lesson.cuts[start:] + left - right])
    return Lesson(np.pad(pixels, ((0, 0), (0, -pixels.shape[1] % COLUMN)), "edge"), text, cuts)


def generated_line(writer: Writer, rng: Random, rare: str = "") -> Sample | None:
    """A character, a word or a few words. One of the `rare` characters is often put into the text."""
    roll = rng.random()
    if roll < 0.02:
        text, printed, snug = writer.character(rng), rng.random() < 0.2, False
    elif roll < 0.04:  # a platform, a car park's P
        text, printed, snug = writer.line(rng, 1, 0.6)[0], False, True
    elif roll < 0.14:  # accents are many and small, so they need more than their share, in good print
        texts = (writer.line(rng, rng.choice((1, 2, 2)), 0.95) for _ in range(12))
        text, printed, snug = max(texts, key=lambda text: sum(c > "z" for c in text) / (len(text) + 8)), True, True
    elif roll < 0.73:
        text, printed, snug = writer.line(rng, 1, 0.76), rng.random() < 0.1, rng.random() < 0.25
    else:
        printed, snug = rng.random() < 0.5, rng.random() < 0.8
        text = writer.line(rng, rng.choice((2, 2, 2, 3, 3, 4)), 0.6 if printed else 0.78)
    if rng.random() < (0.12 if printed else 0.01):  # in good print, a glyph must count for more than its neighbours
        text = _with_look_alike(text, writer.materials.alphabet, rng)
    if rare and rng.random() < 0.6:
        place = rng.choice((0, len(text), rng.randint(0, len(text))))
        text = text[:place] + rng.choice(rare) + text[place:]
    return crop(text, writer, rng, printed, snug)


def _with_look_alike(text: str, alphabet: str, rng: Random) -> str:
    swaps = [(i, other) for i, char in enumerate(text) for other in _LOOK_ALIKES.get(char, "") if other in alphabet]
    place, other = rng.choice(swaps) if swaps else (len(text), "")
    return text[:place] + other + text[place + 1 :]


def plain_strip(line: RealLine, strips: StripGeometry) -> Strip:
    """The strip that reading would cut."""
    return strips.cut(Pyramid(line.image), line.band if line.cropped else strips.padded(line.band))


def alignment_range(line: RealLine, strips: StripGeometry) -> tuple[float, float]:
    """The u in the line's band at which `plain_strip` starts and ends."""
    length, height = geometry.band_size(line.band)
    margin = 0 if line.cropped else strips.side_margin * height / length
    return -margin, 1 + margin


def _bumps(cuts: np.ndarray, width: int) -> np.ndarray:
    x = np.arange(CUT_STRIDE / 2, width, CUT_STRIDE)
    distance = np.abs(x[:, None] - cuts.clip(x[0], x[-1])).min(axis=1, initial=99)
    return np.exp(-0.5 * (np.maximum(distance - 0.5, 0) / (CUT_DEVIATION - 0.2)) ** 2)


def _spans(lesson: Lesson, alphabet: str, rng: Random) -> tuple[np.ndarray, list[int]]:
    """The true spans, a little misplaced as the segmenter's will be, and wrong spans, which are "nothing"."""
    width, space, nothing = lesson.pixels.shape[1], alphabet.index(" "), len(alphabet)
    if not lesson.text:
        starts = [rng.uniform(0, width - 4) for _ in range(width // 20)]
        spans = [(0.0, float(width)), *((x, min(x + rng.uniform(5, 30), width)) for x in starts)]
        return np.array(spans), [space] * len(spans)
    cuts = [0, *lesson.cuts.tolist(), width]
    classes = [space, *(alphabet.index(c) if lesson.legible or c == " " else nothing for c in lesson.text), space]
    found: list[tuple[float, float, int]] = []
    for i, label in enumerate(classes):
        left, right = cuts[i : i + 2]
        size = right - left
        slack = min(0.1 * size, 1.6)
        for _ in range(STRESS if label != nothing and alphabet[label] in lesson.stressed else 1):
            found.append((left + rng.gauss(0, slack), right + rng.gauss(0, slack), label))
        if size > 8 and rng.random() < 0.3:  # a part of it
            split = left + size * rng.uniform(0.33, 0.67)
            start, end = rng.choice(((left, split), (split, right)))
            found.append((start, end, space if label == space else nothing))
        if i + 2 < len(cuts) and rng.random() < 0.5:  # with all or part of its neighbours
            end = cuts[min(i + rng.choice((2, 2, 2, 3)), len(cuts) - 1)]
            start, roll = left, rng.random()
            if roll < 0.2:
                start = left + size * rng.uniform(0.3, 0.6)
            elif roll < 0.4:
                end = right + (end - right) * rng.uniform(0.4, 0.7)
            if min(right - start, end - right) > 3.5:
                found.append((start, end, nothing))
    return np.array([span[:2] for span in found]), [span[2] for span in found]
