"""A contact sheet: a dataset's first images, with their truth drawn on."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import cv2
import numpy as np

from ocr.datasets.writing import LabelledImage
from ocr.files import write_atomic
from ocr.materials.folder import BUNDLED
from ocr.page import Polygon
from synth import paint, typeset
from synth.fonts import Face, load_faces

WIDTH = 1320
CROPS, PHOTOS = 60, 6  # on a sheet
_CROP_BOX, _PHOTO_BOX = (WIDTH - 16, 64), (648, 486)
_GAP, _CAPTION = 8, 20
_CAPTION_SCALE = 0.3
_PAPER = np.full(3, 255)
_WORD, _CHAR, _IGNORED = (0, 210, 60), (255, 40, 160), (150, 150, 150)


class Captions:
    """Writes labels in the bundled plain face, or else in the first of some others that has their characters."""

    def __init__(self, others: Sequence[Face] = ()) -> None:
        self._faces = [*load_faces([BUNDLED / "fonts/plain/inter/Inter_400Regular.ttf"]), *others]

    def picture(self, text: str) -> np.ndarray:
        face = next((face for face in self._faces if face.covers.issuperset(text)), self._faces[0])
        shown = "".join(char if char in face.covers else "?" for char in text)
        setting = typeset.set_line(shown, typeset.Style(face), Random(0))
        ink, (_, top) = typeset.draw([setting], 2)
        matrix = np.array([[1, 0, 0], [0, 1, top + 48]], float)
        ink = cv2.warpAffine(ink, matrix, (ink.shape[1], round(_CAPTION / _CAPTION_SCALE)))
        size = max(1, round(ink.shape[1] * _CAPTION_SCALE)), _CAPTION
        return cv2.cvtColor(255 - cv2.resize(ink, size, interpolation=cv2.INTER_AREA), cv2.COLOR_GRAY2RGB)


def write_sheet(path: Path, items: Iterable[LabelledImage], cropped: bool, faces: Sequence[Face] = ()) -> None:
    captions = Captions(faces)
    if cropped:
        texts = ((item, " ".join(line.text for line in item.lines)) for item in islice(items, CROPS))
        tiles = [captioned(outlined(item, _CROP_BOX), captions.picture(text)) for item, text in texts]
    else:
        tiles = [outlined(item, _PHOTO_BOX, captions) for item in islice(items, PHOTOS)]
    save(path, sheet(tiles))


def save(path: Path, image: np.ndarray) -> None:
    write_atomic(path, cv2.imencode(path.suffix, cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1].tobytes())


def outlined(item: LabelledImage, box: tuple[int, int], captions: Captions | None = None) -> np.ndarray:
    """The image, scaled to fit the box, with its polygons and, given `captions`, its text."""
    scale = min(box[0] / item.image.shape[1], box[1] / len(item.image))
    size = max(1, round(item.image.shape[1] * scale)), max(1, round(len(item.image) * scale))
    image = cv2.resize(item.image, size, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)
    words = [word for line in item.lines for word in line.words]
    _outline(image, [char.polygon for word in words for char in word.chars], scale, _CHAR, 0.55)
    _outline(image, [part.polygon for line in item.lines for part in line.words or [line]], scale, _WORD, 0.9)
    _outline(image, item.ignored, scale, _IGNORED, 0.9)
    if captions:
        _label(image, item, scale, captions)
    return image


def _outline(image: np.ndarray, polygons: Iterable[Polygon], scale: float, colour: Sequence[int], alpha: float) -> None:
    points = [(16 * (np.array(polygon) * scale - 0.5)).round().astype(np.int32) for polygon in polygons if polygon]
    lined = cv2.polylines(image.copy(), points, True, colour, 1, cv2.LINE_AA, 4)
    cv2.addWeighted(lined, alpha, image, 1 - alpha, 0, dst=image)


def _label(image: np.ndarray, item: LabelledImage, scale: float, captions: Captions) -> None:
    """Write each line's text above it, wherever that hides no text and no other label."""
    taken = np.zeros(image.shape[:2], np.uint8)
    polygons = [(np.array(line.polygon) * scale).astype(np.int32) for line in item.lines]
    for polygon in polygons:
        cv2.fillPoly(taken, [polygon], 1)
    for line, polygon in zip(item.lines, polygons, strict=True):
        label = captions.picture(line.text)[2:-2, : image.shape[1]]
        x = int(np.clip(polygon[:, 0].min(), 0, image.shape[1] - label.shape[1]))
        for y in (polygon[:, 1].min() - len(label) - 2, polygon[:, 1].max() + 3):
            place = np.s_[y : y + len(label), x : x + label.shape[1]]
            if 0 <= y <= len(image) - len(label) and not taken[place].any():
                image[place], taken[place] = label, 1
                break


def captioned(image: np.ndarray, caption: np.ndarray) -> np.ndarray:
    tile = paint.flat(_PAPER, (max(image.shape[1], caption.shape[1]), len(image) + len(caption)))
    tile[: len(image), : image.shape[1]], tile[len(image) :, : caption.shape[1]] = image, caption
    return tile


def sheet(tiles: Sequence[np.ndarray], width: int = WIDTH) -> np.ndarray:
    """The tiles in rows, like words on a page."""
    places, x, y, bottom = [], _GAP, _GAP, 0
    for tile in tiles:
        if x > _GAP and x + tile.shape[1] + _GAP > width:
            x, y = _GAP, bottom + _GAP
        places.append((x, y))
        x, bottom = x + tile.shape[1] + _GAP, max(bottom, y + len(tile))
    page = paint.flat(_PAPER, (width, bottom + _GAP))
    for tile, (x, y) in zip(tiles, places, strict=True):
        page[y : y + len(tile), x : x + tile.shape[1]] = tile[:, : width - x]
    return page
