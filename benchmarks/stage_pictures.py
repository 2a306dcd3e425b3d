"""Draw the bundled sample, and the pictures of each stage's output on it that docs/pipeline.md shows.

python benchmarks/stage_pictures.py
"""

from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

import ocr
from ocr import geometry, images
from ocr.files import ASSETS
from ocr.pyramid import Pyramid
from synth.paint import blend
from synth.warps import Homography

SAMPLE, PICTURES = ASSETS / "sample.jpg", Path(__file__).parents[1] / "docs/images"
SIGN = [
    ("Corner Café", "roboto-slab/RobotoSlab_700Bold.ttf", 74, 75),
    ("Open daily from 7:30", "overpass/Overpass_600SemiBold.ttf", 40, 165),
    ("ESPRESSO €2.40", "oswald/Oswald_400Regular.ttf", 42, 232),
]


def draw_sample():
    card = Image.new("RGB", (520, 290), (28, 62, 52))
    pen = ImageDraw.Draw(card)
    pen.rectangle((8, 8, 511, 281), outline=(226, 214, 180), width=3)
    for text, font, size, y in SIGN:
        pen.text(
            (260, y), text, (244, 236, 212), ImageFont.truetype(ASSETS / "materials/fonts/plain" / font, size), "mm"
        )
    photo = cv2.resize(
        images.load(ASSETS / "materials/backgrounds/coffee.jpg"), (900, 600), interpolation=cv2.INTER_CUBIC
    )
    view = Homography.shift(250, 425) @ Homography.turn(-7) @ Homography.recede(3e-4, 0) @ Homography.scale(0.8, 0.8)
    view = view @ Homography.shift(-260, -145)
    mask = view.apply(np.full((290, 520), 255, np.uint8), (900, 600))
    Image.fromarray(blend(photo, view.apply(np.asarray(card), (900, 600), cv2.BORDER_REPLICATE), mask)).save(
        SAMPLE, quality=85
    )


@contextmanager
def figure(name, size, rows, columns):
    drawing = Figure(size, layout="constrained")
    axes = drawing.subplots(rows, columns, squeeze=False).ravel()
    for one in axes:
        one.set_axis_off()
    yield axes
    drawing.savefig(PICTURES / f"{name}.webp", dpi=100)


def main():
    draw_sample()
    pipeline, image = ocr.Pipeline.load(), Pyramid(images.load(SAMPLE))
    page = pipeline.read(SAMPLE)
    readings = [next(r for r in pipeline.readings(image) if r.text == line.text) for line in page.lines]
    with figure("stage-detection", (10, 2.5), 1, 3) as axes:
        for level, (one, maps) in enumerate(zip(axes[:2], pipeline.detector.heatmaps(image), strict=False)):
            one.imshow(maps[..., 0], cmap="inferno", vmin=0, vmax=1)
            one.set_title(f"window scores, level {level}")
        axes[2].imshow(image[0])
        axes[2].set_title("regions")
        for region in pipeline.detector.detect(image):
            axes[2].fill(*geometry.outline(region.band).T, fill=False, color="lime")
    with figure("stage-segmentation", (8, 3.2), len(readings), 1) as axes:
        for one, reading in zip(axes, readings, strict=True):
            one.imshow(reading.strip.pixels, cmap="gray", extent=(0, reading.strip.width, 32, 0))
            (logits,) = pipeline.segmenter.scores([reading.strip])
            one.plot(2 * np.arange(len(logits)) + 1, 48 - 15 / (1 + np.exp(-logits)), linewidth=1)
            one.vlines(reading.segmentation.cuts[1:-1], 0, 32, color="red", linewidth=1)
    with figure("stage-classification", (8, 3.6), len(readings), 1) as axes:
        for one, reading in zip(axes, readings, strict=True):
            one.imshow(reading.strip.pixels, cmap="gray", extent=(0, reading.strip.width, 32, 0))
            for choice in reading.choices:
                label = f"{choice.char}\n{100 * np.exp(choice.log_p):.0f}"
                one.text((choice.left + choice.right) / 2, 34, label, ha="center", va="top", size=8)
    with figure("stage-page", (6, 4), 1, 1) as (one,):
        one.imshow(image[0])
        for word in page.words:
            one.fill(*np.array(word.polygon).T, fill=False, color="lime")
        for number, line in enumerate(page.lines, 1):
            label = f"{number}. {line.text} ({line.confidence:.2f})"
            one.annotate(label, line.polygon[1], (12, -8), textcoords="offset points", backgroundcolor="white")


if __name__ == "__main__":
    main()
