"""Pictures of single misses: the photo, the detector's heat map, the cuts and the classifier's top guesses."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import cv2
import numpy as np

from ocr import geometry, images
from ocr.analysis import harness
from ocr.analysis.ceiling import Analysis, Miss, truth_of
from ocr.analysis.markup import figure, tag
from ocr.analysis.oracles import Truth
from ocr.detection import WindowDetector
from ocr.networks import DETECTOR_STRIDE
from ocr.pipeline import Pipeline
from ocr.pyramid import Pyramid
from ocr.reading import Reading
from ocr.segmentation import WindowSegmenter

VIEW = (260, 160)  # pixels of the photo that is shown
STRIP_WIDTH = 440
GUESSES = 3
TRUE, READ = (20, 190, 80), (255, 110, 20)  # colours


@dataclass(frozen=True)
class _View:
    """The part of a photo round a word."""

    origin: np.ndarray
    scale: float

    @classmethod
    def of(cls, points: np.ndarray, room: float) -> "_View":
        scale = float((VIEW / (room * np.ptp(points, axis=0) + 4)).min())
        return cls((points.min(axis=0) + points.max(axis=0) - np.divide(VIEW, scale)) / 2, scale)

    def cut(self, image: np.ndarray, stride: float, outside: float) -> np.ndarray:
        """The view of an image that has a pixel for every `stride` of the photo's."""
        x, y = (
            ((np.arange(n) + 0.5) / self.scale + at) / stride - 0.5 for n, at in zip(VIEW, self.origin, strict=True)
        )
        left, top = max(int(x[0]), 0), max(int(y[0]), 0)
        part = image[top : max(int(y[-1]) + 2, 0), left : max(int(x[-1]) + 2, 0)]
        if not part.size:
            return np.full((*VIEW[::-1], *image.shape[2:]), outside, image.dtype)
        across, down = np.meshgrid((x - left).astype(np.float32), (y - top).astype(np.float32))
        return cv2.remap(np.ascontiguousarray(part), across, down, cv2.INTER_LINEAR, borderValue=(outside,) * 3)

    def outline(self, picture: np.ndarray, points: np.ndarray, colour: tuple[int, int, int]) -> None:
        corners = (16 * ((points - self.origin) * self.scale - 0.5)).astype(np.int32)
        cv2.polylines(picture, [corners], True, colour, 2, cv2.LINE_AA, 4)


def case(analysis: Analysis, miss: Miss, real: Pipeline) -> Element:
    """Run the miss's row again, and show what each stage made of it."""
    pixels, cropped = images.load(miss.example.image), analysis.dataset.kind == "crops"
    image, truth = Pyramid(pixels), truth_of(miss.example, pixels, cropped)
    pipeline = list(harness.variants(real, analysis.stages, truth))[miss.row]
    place = geometry.outline(truth.lines[0].band) if cropped else np.array(miss.shown.polygon)
    near = _readings_on(pipeline.readings(image, cropped), place)
    view = _View.of(place, 1 if cropped else 1.8)
    level = max(0, int(-np.log2(view.scale)))
    photo = view.cut(image[level], 2**level, 255)
    marked = photo.copy()
    if not cropped:
        for reading in near:
            view.outline(marked, geometry.outline(reading.region.band), READ)
        if miss.shown.truth:
            view.outline(marked, place, TRUE)
    panels = [figure(marked, "the crop" if cropped else "green: the label; orange: regions")]
    if isinstance(real.detector, WindowDetector) and not cropped:
        panels.append(figure(_heat(real.detector, image, view, photo), "the detector's heat map"))
    if near:
        panels.append(_cuts(near[0], real, truth if miss.row or cropped else None))
    guesses = [_guesses(reading, pipeline.classifier.alphabet) for reading in near[:1]]
    given = " and ".join(analysis.ceiling.rows[miss.row].perfect)
    source = tag("span", f" ({miss.example.image.name}{f', with true {given}' * bool(given)})", kind="note")
    return tag("div", tag("p", *_story(miss, near), source), tag("div", *panels, kind="row"), *guesses, kind="case")


def _story(miss: Miss, near: list[Reading]) -> Iterator[Element | str]:
    truth, read = tag("code", miss.shown.truth), tag("code", miss.shown.read)
    if not miss.shown.truth:
        yield from (read, " was read where nothing is labelled")
    elif miss.shown.read:
        yield from (truth, " was read as ", read)
    elif near and near[0].text:
        yield from (truth, " is not on the page; the nearest region says ", tag("code", near[0].text))
        yield f" at confidence {near[0].confidence:.2f}"
    else:
        yield from (truth, " was read as nothing" if near else " lies in no region")


def _readings_on(readings: list[Reading], place: np.ndarray) -> list[Reading]:
    """Those whose region covers some of the place, the closest fit first."""

    def fit(reading: Reading) -> float:
        shared, own, other = geometry.shared_area(geometry.outline(reading.region.band), place)
        return shared / (own + other - shared) if shared > 0.2 * min(own, other) else 0

    return sorted(filter(fit, readings), key=fit, reverse=True)


def _heat(detector: WindowDetector, image: Pyramid, view: _View, photo: np.ndarray) -> np.ndarray:
    """The highest probability of text at any level, over the dimmed photo."""
    heat = np.zeros(VIEW[::-1], np.float32)
    for level, maps in enumerate(detector.heatmaps(image)):
        heat = np.maximum(heat, view.cut(maps[..., 0], DETECTOR_STRIDE * detector.settings.step**level, 0))
    colours = cv2.applyColorMap((255 * heat).astype(np.uint8), cv2.COLORMAP_INFERNO)[..., ::-1]
    return (0.7 * colours + 0.3 * photo.mean(axis=2, keepdims=True)).astype(np.uint8)


def _cuts(reading: Reading, real: Pipeline, truth: Truth | None) -> Element:
    """The strip with the cuts that the reading used, the true cuts above it, and the segmenter's score below it."""
    strip, top, below = reading.strip, 10, 26
    zoom = min(2.5, max(STRIP_WIDTH / strip.width, 0.5))
    grey = cv2.resize((128 + 60 * strip.pixels).clip(0, 255).astype(np.uint8), None, fx=zoom, fy=zoom)
    picture = np.pad(np.dstack([grey] * 3), ((top, below), (0, 0), (0, 0)), constant_values=255)
    caption = "orange: the cuts used"

    def mark(cuts: np.ndarray, start: int, end: int, colour: tuple[int, int, int]) -> None:
        for x in (zoom * cuts).round().astype(int).tolist():
            cv2.line(picture, (x, start), (x, end), colour, 2)

    mark(np.ravel([(choice.left, choice.right) for choice in reading.choices]), top, top + len(grey), READ)
    if truth and truth.lines and (cuts := truth.cuts(strip)) is not None:
        mark(cuts, 0, top - 2, TRUE)
        caption += "; green: true cuts"
    if isinstance(real.segmenter, WindowSegmenter):
        odds = real.segmenter.scores([strip])[0]
        x = (np.arange(len(odds)) + 0.5) * picture.shape[1] / len(odds)
        curve = np.column_stack([x, len(picture) - 2 - (below - 5) * (1 + np.tanh(odds / 2)) / 2])
        cv2.polylines(picture, [(16 * curve).astype(np.int32)], False, (37, 99, 201), 1, cv2.LINE_AA, 4)
        caption += "; blue: the segmenter's score"
    return figure(picture, caption)


def _guesses(reading: Reading, alphabet: str) -> Element:
    """A column for each character read: the classifier's likeliest names for its span. The one chosen is bold."""
    rows = {(left, right): i for i, (left, right) in enumerate(reading.segmentation.spans.tolist())}
    columns = []
    for choice in reading.choices:
        log_p = reading.log_p[rows[choice.left, choice.right]]
        named = [(alphabet[i], np.exp(log_p[i])) for i in np.argsort(-log_p)[:GUESSES]]
        columns.append(
            [
                tag("td", tag("b" if char == choice.char else "span", visible(char)), tag("small", f" {p:.0%}"))
                for char, p in named
            ]
        )
    return tag("div", tag("table", *(tag("tr", *cells) for cells in zip(*columns, strict=True))), kind="guesses")


def visible(char: str) -> str:
    return "␣" if char == " " else char
