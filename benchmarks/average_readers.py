"""Average a reader's weights with those of a warm start from it, and calibrate the result's confidence.

python benchmarks/average_readers.py EARLIER LATER OUT --materials DIR --data DATASET... --backgrounds DIR...

Give the materials and data of the later run, so that the same lines are held out. OUT gets LATER's detector.
"""

import argparse
from pathlib import Path

from ocr.model import DetectorModel, ReaderModel
from ocr.training.plan import Plan
from ocr.training.tasks import make_task


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("earlier", "later", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--materials")
    parser.add_argument("--data", nargs="+", default=())
    parser.add_argument("--backgrounds", nargs="+", default=())
    args = parser.parse_args()
    if args.out.exists():
        parser.error(f"{args.out} exists; name a new folder")
    earlier, reader = ReaderModel.load(args.earlier).network.state(), ReaderModel.load(args.later)
    reader.network.load({name: (earlier[name] + array) / 2 for name, array in reader.network.state().items()})
    reader.save(args.out)
    DetectorModel.load(args.later).save(args.out)
    sources = {"materials": args.materials, "data": tuple(args.data), "backgrounds": tuple(args.backgrounds)}
    task = make_task(Plan("reader", from_scratch=True, warm_start=True, model=str(args.out), **sources), print)
    scores = {name: round(score, 2) for name, score in task.validate().items()}
    task.export(args.out, {"averaged": True, "validation": scores})
    print(scores)


if __name__ == "__main__":
    main()
