"""Time `photo-ocr read` beside RapidOCR and Tesseract, on the same images and the same single core.

    python benchmarks/read_speed.py DATASET... --rapidocr ENV/bin/python [--every N] [--save DIR]

RapidOCR lives in an environment of its own (`pip install rapidocr onnxruntime`), and `tesseract` is on PATH. Each
engine reads a dataset in one process, and the time of a one-image run is taken off. `--save` keeps the readings, for
`photo-ocr evaluate DATASET --predictions FILE`.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ocr import datasets

RAPIDOCR = """
import json, sys, cv2
from rapidocr import RapidOCR
cv2.setNumThreads(1)
engine = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "critical"})
whole = sys.argv[1] != "crops"
for path in sys.argv[2:]:
    found = engine(path, use_det=whole, use_cls=whole)
    texts = getattr(found, "txts", None) or ()
    print(json.dumps([(text, found.boxes[i].tolist() if whole else []) for i, text in enumerate(texts)]))
"""


def output(*command):
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    return subprocess.run(command, env=environment, check=True, capture_output=True, encoding="utf-8").stdout


def pages(images, found):
    """(text, polygon) pairs for each image, as the lines of `read --format jsonl`."""
    for image, pairs in zip(images, found, strict=True):
        words = [{"text": text, "polygon": polygon} for text, polygon in pairs]
        yield json.dumps({"source": str(image), "lines": [word | {"words": [word]} for word in words]})


def ours(images, kind, _):
    options = ["--cropped"] if kind == "crops" else []
    return output(sys.executable, "-m", "ocr", "read", *images, "--format=jsonl", "--jobs=1", *options).splitlines()


def rapidocr(images, kind, python):
    return pages(images, map(json.loads, output(python, "-c", RAPIDOCR, kind, *images).splitlines()))


def tesseract(images, kind, _):
    """One word for a crop, one block for a receipt, and sparse words of confidence 60 or more for a scene."""
    mode, least = {"crops": ("8", 0), "lines": ("6", 0), "words": ("11", 60)}[kind]
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "images.txt")
        listing.write_text("\n".join(map(str, images)), "utf-8")
        table = output("tesseract", listing, "stdout", "--psm", mode, "tsv").splitlines()
    found = [[] for _ in images]
    for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
        if row["level"] == "5" and float(row["conf"]) >= least:
            left, top = int(row["left"]), int(row["top"])
            right, bottom = left + int(row["width"]), top + int(row["height"])
            corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
            found[int(row["page_num"]) - 1].append((row["text"], corners))
    return pages(images, found)


def timed(engine, *arguments):
    start = time.perf_counter()
    return list(engine(*arguments)), time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="DATASET")
    parser.add_argument("--rapidocr", required=True, metavar="PYTHON")
    parser.add_argument("--every", type=int, default=1, help="use every Nth image")
    parser.add_argument("--save", type=Path)
    args = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("| data | images | photo-ocr | RapidOCR | Tesseract |\n| --- | --- | --- | --- | --- |")
    for folder in args.folders:
        sets = datasets.load_all(folder)
        images, seconds = [example.image for one in sets for example in one.examples][:: args.every], []
        for engine in (ours, rapidocr, tesseract):
            _, start_up = timed(engine, images[:1], sets[0].kind, args.rapidocr)
            readings, whole = timed(engine, images, sets[0].kind, args.rapidocr)
            seconds.append((whole - start_up) / (len(images) - 1))
            if args.save:
                args.save.mkdir(parents=True, exist_ok=True)
                (args.save / f"{folder.name}-{engine.__name__}.jsonl").write_text("\n".join(readings), "utf-8")
        rivals = " | ".join(f"{1000 * rival:.0f} ms, {rival / seconds[0]:.1f}x ours" for rival in seconds[1:])
        print(f"| {folder.name} | {len(images)} | {1000 * seconds[0]:.0f} ms | {rivals} |", flush=True)


if __name__ == "__main__":
    main()
