"""Draw the pictures of `docs/synth.md` into `docs/images/`, from the bundled materials.

python benchmarks/synth_pictures.py
"""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import cv2
import numpy as np

from ocr.datasets.writing import LabelledImage
from ocr.files import write_atomic
from ocr.materials.folder import load_materials
from ocr.synthesis import preview
from ocr.synthesis.augmentation import distorted
from synth import generate, lettering, paint, typeset
from synth.augment import DISTORTIONS
from synth.fonts import Face
from synth.lettering import Lettering
from synth.materials import Materials
from synth.sample import Sample
from synth.segments import SEGMENT_FACES

FOLDER = Path(__file__).parents[1] / "docs" / "images"
WIDTH = 1000
INK, GROUND = np.array([255.0, 225, 90]), np.array([30.0, 90, 150])
CAPTIONS = preview.Captions()


def save(name: str, tiles: list[np.ndarray], width: int = WIDTH) -> None:
    page = cv2.cvtColor(preview.sheet(tiles, width), cv2.COLOR_RGB2BGR)
    write_atomic(
        FOLDER / f"synth-{name}.webp", cv2.imencode(".webp", page, (cv2.IMWRITE_WEBP_QUALITY, 80))[1].tobytes()
    )


def tile(image: np.ndarray, caption: str) -> np.ndarray:
    return preview.captioned(image, CAPTIONS.picture(caption))


def plain(text: str, face: Face, tracking: float = 0) -> Lettering:
    setting = typeset.set_line(text, typeset.Style(face, tracking), Random(0))
    ink, origin = typeset.draw([setting], lettering.MARGIN)
    return Lettering(ink, None, "", (setting.line(origin),))


def painted(drawn: Lettering, materials: Materials, roughness: float = 0) -> Sample:
    ground = paint.surface(materials, Random(1), drawn.size, GROUND, roughness)
    return Sample(paint.paint(ground, drawn, INK, materials, Random(6), plain=True), drawn.lines)


def finishes(materials: Materials, face: Face) -> list[np.ndarray]:
    word = plain("AVenue", face)
    shown = {"kerned": word, "tight": plain("AVenue", face, -2.5), "wide": plain("AVenue", face, 12)}
    shown |= {
        kind: replace(word, trim=lettering.trim(kind, word.ink, Random(2)), trim_kind=kind) for kind in lettering.TRIMS
    }
    for finish in (lettering.dot_matrix, lettering.pixelated, lettering.worn):
        shown[finish.__name__.replace("_", "-")] = replace(word, ink=finish(word.ink, Random(1)))
    shown["hollow"] = replace(word, ink=lettering.hollow(word.ink))
    shown["seven-segment"] = plain("12:47.90", SEGMENT_FACES[3])
    shown |= {"rippled": word.rippled(Random(0)), "arch": word.bent(1.0), "bowl": word.bent(-1.0)}
    return [tile(painted(drawn, materials).image, name) for name, drawn in shown.items()]


def distortions(materials: Materials, face: Face) -> list[np.ndarray]:
    """For each, the strongest of a few draws. The truth is shown where it moves."""
    original = LabelledImage.of(painted(plain("Exit 42", face), materials, 20))
    tiles = [tile(preview.outlined(original, (230, 110)), "original")]
    for number, name in enumerate(DISTORTIONS):
        draws = [distorted(original, True, Random(seed), [name]) for seed in range(8)]
        if number < 3:
            item = max(draws, key=lambda item: len(item.image))
        else:
            item = replace(max(draws, key=lambda item: cv2.norm(item.image, original.image)), lines=())
        tiles.append(tile(preview.outlined(item, (230, 110)), name))
    return tiles


def main() -> None:
    materials = load_materials()
    face = next(face for face in materials.faces if face.name == "Inter Bold")
    kinds = ((generate.words, 36), (generate.chars, 14), (generate.lines, 4))
    crops = [sample for stream, count in kinds for sample in islice(stream(materials, seed=1), count)]
    save("crops", [tile(preview.outlined(LabelledImage.of(crop), (WIDTH - 16, 56)), crop.text) for crop in crops])
    scenes = map(LabelledImage.of, generate.scenes(materials, 2, seed=1))
    save("scenes", [preview.outlined(scene, (640, 480), CAPTIONS) for scene in scenes], preview.WIDTH)
    save("finishes", finishes(materials, face))
    save("distortions", distortions(materials, face))


if __name__ == "__main__":
    main()
