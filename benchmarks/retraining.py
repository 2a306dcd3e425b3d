"""Run the examples of docs/training.md through the command line, and measure what each gains and costs.

    PHOTO_OCR_DATA=DATA python benchmarks/retraining.py style FONT
    PHOTO_OCR_DATA=DATA python benchmarks/retraining.py alphabet UNSEEN_FONT...    (needs wordfreq)
    python benchmarks/retraining.py cores

Options after `--` go to `photo-ocr train`.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from robustness import rendered

import ocr
from synth.fonts import load_faces

CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"


def run(*arguments):
    command = [sys.executable, "-m", "ocr", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def before_and_after(label, model, dataset, *options):
    scores = (json.loads(run("evaluate", dataset, "--json", *options, *own)) for own in ((), ("--model", model)))
    print(f"| {label} |", " | ".join(f"{one['accuracy']:.1f}" for one in scores), "|", flush=True)


def forgetting(model):
    before_and_after("dev/words", model, Path(os.environ["PHOTO_OCR_DATA"], "dev/words"), "--protocol", "benchmark")


def style(folder, fonts, options):
    """300 crops in a font, with their text alone; training is not given the font."""
    for name, count, seed in (("crops", 300, 1), ("unseen", 1000, 2)):
        run("synth", "words", folder / name, "--count", count, "--seed", seed, "--fonts", *fonts)
        (folder / name / "truth.jsonl").unlink()
    print(run("train", "reader", "-o", folder / "model", "--data", folder / "crops", *options))
    before_and_after("unseen crops of the style", folder / "model", folder / "unseen")
    forgetting(folder / "model")


def alphabet(folder, fonts, options):
    """Training has no Russian word list. The test's words are in small letters, capitals, and with one capital."""
    import wordfreq

    letters = CYRILLIC + CYRILLIC.upper()
    print(run("train", "reader", "-o", folder / "model", "--add-chars", letters, "--minutes", 10, *options))
    pipeline, faces, rng = ocr.Pipeline.load(folder / "model"), load_faces(map(Path, fonts), letters), Random(0)
    words = rng.sample([word for word in wordfreq.top_n_list("ru", 20_000) if set(word) <= set(CYRILLIC)], 1000)
    texts = [rng.choice((str.lower, str.capitalize, str.upper))(word) for word in words]
    right = sum(pipeline.read(rendered(text, faces, rng, 0.2), cropped=True).text == text for text in texts)
    print(f"| Russian words | 0 | {100 * right / len(texts):.1f} |")
    forgetting(folder / "model")


def cores(folder, _, options):
    for jobs in (1, 2):
        run("train", "reader", "-o", folder / str(jobs), "--from-scratch", "--minutes", 1, "--jobs", jobs, *options)
        record = json.loads((folder / f"{jobs}/reader.json").read_bytes())["training"]
        print(f"| --jobs {jobs} | {record['batches'] * jobs / record['core_minutes']:.0f} batches a minute |")


if __name__ == "__main__":
    examples = {example.__name__: example for example in (style, alphabet, cores)}
    own = sys.argv[1 : sys.argv.index("--") if "--" in sys.argv else None]
    if not own or own[0] not in examples:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        examples[own[0]](Path(scratch), own[1:], sys.argv[len(own) + 2 :])
