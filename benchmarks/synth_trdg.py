"""Write words with TextRecognitionDataGenerator, for the other `synth_*` benchmarks. It runs in trdg's environment:

    python -m venv trdg-env
    trdg-env/bin/pip install --no-deps trdg==1.8.0
    trdg-env/bin/pip install pillow==9.5.0 'numpy<2' 'opencv-python-headless<4.11' requests wikipedia
    trdg-env/bin/python benchmarks/synth_trdg.py plain|varied OUT COUNT

It has our bundled fonts, English words and backgrounds. "plain" is trdg's defaults. "varied" turns on all that it has
for photos, and writes the characters' boxes, taken from its masks, as `photo-ocr synth` does.
"""

import contextlib
import io
import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageFilter
from trdg.data_generator import FakeTextDataGenerator

MATERIALS = Path(__file__).parents[1] / "assets" / "materials"
DEFAULTS = {
    **{"index": 0, "out_dir": None, "size": 32, "extension": "jpg", "name_format": 2, "width": -1, "alignment": 1},
    **{"skewing_angle": 0, "random_skew": False, "blur": 0, "random_blur": False, "background_type": 0},
    **{"distorsion_type": 0, "distorsion_orientation": 0, "is_handwritten": False, "text_color": "#282828"},
    **{"orientation": 0, "space_width": 1.0, "character_spacing": 0, "margins": (5, 5, 5, 5), "fit": False},
    **{"output_mask": 0, "word_split": False, "image_dir": None},
}


def any_text(words: list[str]) -> str:
    if random.random() < 0.1:
        return str(random.randrange(10 ** random.randint(1, 5)))
    return random.choice((str.upper, str.capitalize, str.lower))(random.choice(words))


def varied(text: str, font: str, backgrounds: str) -> tuple[Image.Image, list[dict]] | None:
    settings = {
        **{"skewing_angle": 5, "random_skew": True, "fit": True, "output_mask": 1, "image_dir": backgrounds},
        "background_type": random.choice((0, 1, 3, 3)),  # noise, white, a picture
        "distorsion_type": random.choice((0, 0, 0, 0, 0, 1, 2, 3)),
        "text_color": "#000000,#ffffff",
        "character_spacing": random.choice((0, 0, 1, 3)),
        "margins": [random.randint(0, 5) for _ in range(4)],
    }
    with contextlib.redirect_stdout(io.StringIO()):
        made = FakeTextDataGenerator.generate(text=text, font=font, **DEFAULTS | settings)
    if made is None:  # it found the contrast too low
        return None
    image, mask = made
    numbers, chars = np.asarray(mask)[..., 2], []
    for number, char in enumerate(text, 1):
        x, _, width, _ = cv2.boundingRect((numbers == number).astype(np.uint8))
        if not width:
            return None
        chars.append({"text": char, "polygon": [[x, 0], [x + width, 0], [x + width, image.height], [x, image.height]]})
    # This is its --blur 1 --random_blur, which would blur the mask's numbers too.
    return image.filter(ImageFilter.GaussianBlur(random.random())), chars


def main(mode: str, out: Path, count: int) -> None:
    random.seed(0)
    cv2.setNumThreads(1)
    fonts = sorted(map(str, MATERIALS.glob("fonts/**/*.ttf")))
    words = [word for word in (MATERIALS / "words/en.txt").read_text("utf-8").split() if word.isascii()]
    out.mkdir(parents=True)
    labels, truth = [], []
    with tempfile.TemporaryDirectory() as backgrounds:  # it takes every file in the folder for a picture
        for picture in MATERIALS.glob("backgrounds/*.jpg"):
            shutil.copy(picture, backgrounds)
        while len(labels) < count:
            name, text, font = f"{len(labels)}.jpg", any_text(words), random.choice(fonts)
            if mode == "plain":
                FakeTextDataGenerator.generate(
                    text=text, font=font, **DEFAULTS | {"index": len(labels), "out_dir": out}
                )
            elif made := varied(text, font, backgrounds):
                image, chars = made
                image.save(out / name)
                polygon = [chars[0]["polygon"][0], *chars[-1]["polygon"][1:3], chars[0]["polygon"][3]]
                truth.append(json.dumps({"image": name, "words": [{"text": text, "polygon": polygon, "chars": chars}]}))
            else:
                continue
            labels.append(f"{name}\t{text}")
    (out / "labels.tsv").write_text("\n".join(labels) + "\n", "utf-8")
    if truth:
        (out / "truth.jsonl").write_text("\n".join(truth) + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
