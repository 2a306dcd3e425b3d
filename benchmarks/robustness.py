"""What the test sets' accuracy does not show: turned photos, false alarms, calibration, clean print, the prior's cost.

    PHOTO_OCR_DATA=DATA python benchmarks/robustness.py [--model MODEL_DIR] [--fonts PATH...] [--only PART...]

Print is rendered by Pillow, 16 to 40 px high, in `--fonts`: by default, the bundled plain fonts, which training saw.
"""

import argparse
import os
import string
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps
from rapidfuzz.distance import Levenshtein

import ocr
from ocr import datasets, images
from ocr.analysis.evaluation import score
from ocr.analysis.scoring import Scorer
from ocr.materials.folder import BUNDLED
from ocr.threads import limit_threads
from synth.alphabet import ALPHABET
from synth.fonts import load_faces


def turned(pipeline, dev, _):
    dataset = datasets.load(dev / "photos/focused")
    for quarters in range(3):
        readings = [lines_when_turned(pipeline, images.load(example.image), quarters) for example in dataset.examples]
        yield (
            f"focused photos turned {90 * quarters}°, read_f1",
            score(dataset, readings, "benchmark").scores["read_f1"],
        )


def lines_when_turned(pipeline, pixels, quarters):
    """The lines of the turned photo, with their words back in the upright one's coordinates."""
    page = pipeline.read(np.rot90(pixels, quarters))

    def back(polygon):
        for height in (page.height, page.width)[:quarters]:
            polygon = tuple((height - y, x) for x, y in polygon)
        return polygon

    return [replace(one, words=tuple(replace(w, polygon=back(w.polygon)) for w in one.words)) for one in page.lines]


def alarms(pipeline, dev, _):
    photos = sorted((dev / "backgrounds").rglob("*.jpg"))
    yield f"words in {len(photos)} photos without text", sum(len(pipeline.read(photo).words) for photo in photos)


def calibration(pipeline, dev, _):
    key, pairs = Scorer("crops", "benchmark").key, []
    for example in (e for dataset in datasets.load_all(dev / "words") for e in dataset.examples if key(e.text)):
        page = pipeline.read(example.image, cropped=True)
        pairs.append((min((word.confidence for word in page.words), default=0), key(page.text) == key(example.text)))
    confidence, right = np.array(pairs).T
    gaps = np.bincount((10 * confidence).clip(0, 9).astype(int), confidence - right)
    yield "expected calibration error of crops, ten bins", np.abs(gaps).sum() / len(pairs)


def prior(pipeline, _, faces):
    rng, foreign = Random(0), words(lambda language: language != "en")
    texts = {
        "random codes": ["".join(rng.choices(string.ascii_uppercase + string.digits * 2, k=8)) for _ in range(600)],
        "non-English words": rng.sample(foreign, 600),
        "English words with one letter changed": [
            misspelt(word, Random(word)) for word in Random(1).sample(words(lambda language: language == "en"), 600)
        ],
    }
    without = replace(pipeline, decoder=replace(pipeline.decoder, guides=()))
    for name, own in texts.items():
        crops = [(rendered(text, faces, rng, margin=0.2), text) for text in own]
        for label, reader in (("with", pipeline), ("without", without)):
            exact = [reader.read(crop, cropped=True).text == text for crop, text in crops]
            yield f"{name} read exactly, {label} the prior", 100 * np.mean(exact)


def misspelt(word, rng):
    place = rng.randrange(len(word))
    return word[:place] + rng.choice(string.ascii_lowercase) + word[place + 1 :]


def pages(pipeline, _, faces):
    rng, english, edits, length = Random(0), words(lambda language: language == "en"), 0, 0
    for _ in range(60):
        lines = [" ".join(rng.choices(english, k=5)).capitalize() + rng.choice(".,?!") for _ in range(5)]
        text = "\n".join(lines)
        edits += Levenshtein.distance(pipeline.read(rendered(text, faces, rng, margin=1.5)).text, text)
        length += len(text)
    yield "character error rate of clean pages, percent", 100 * edits / length


def words(wanted):
    lists = [path for path in sorted(BUNDLED.glob("words/??.txt")) if wanted(path.stem)]
    return [word for path in lists for word in path.read_text("utf-8").split() if set(word) <= set(ALPHABET)]


def rendered(text, faces, rng, margin):
    face, size = rng.choice([face for face in faces if set(text) - set(" \n") <= face.covers]), rng.randint(16, 40)
    font, canvas = ImageFont.truetype(face.path, size, face.index), Image.new("L", (size * 50, size * 10))
    ImageDraw.Draw(canvas).text((size, size), text, 255, font, spacing=size // 2)
    return ImageOps.invert(ImageOps.expand(canvas.crop(canvas.getbbox()), round(margin * size)))


def main():
    parts = {part.__name__: part for part in (turned, alarms, calibration, prior, pages)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model")
    parser.add_argument("--fonts", nargs="+", type=Path, default=[BUNDLED / "fonts/plain"])
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    limit_threads(1)
    pipeline, faces = ocr.Pipeline.load(args.model), load_faces(args.fonts)
    for name in args.only:
        for label, value in parts[name](pipeline, Path(os.environ["PHOTO_OCR_DATA"], "dev"), faces):
            print(f"| {label} | {value:.3g} |", flush=True)


if __name__ == "__main__":
    main()
