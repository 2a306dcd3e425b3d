"""From folders on disk to a finished run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ocr import datasets
from ocr.errors import InputError
from ocr.materials.folder import BUNDLED, load_materials
from ocr.storage import has_part
from ocr.training import detector, reader
from ocr.training.detector_data import Photo
from ocr.training.gradients import array_module
from ocr.training.loop import CHECKPOINTS, Progress, Run, Settings
from ocr.training.real import held_out, real_lines
from ocr.training.task import Task
from synth.text import Writer

Report = Callable[[str], None]


@dataclass(frozen=True)
class Sources:
    """Where training data comes from."""

    materials: Path = BUNDLED
    data: Sequence[Path] = ()  # labelled datasets, beside those in the materials' own `datasets` folder
    backgrounds: Sequence[Path] = ()  # more photos without text


def make_task(part: str, sources: Sources, seed: int, report: Report) -> Task:
    packed = sources.materials / "datasets"
    folders = [*sources.data, *([packed] if packed.is_dir() else [])]
    labelled = [dataset for folder in folders for dataset in datasets.load_all(folder)]
    writer = Writer(load_materials(sources.materials, sources.backgrounds))
    if part == "reader":
        network = reader.new_reader(writer.materials.alphabet, seed)
        return reader.ReaderTask(network, writer, real_lines(labelled, False), real_lines(labelled, True), report)

    def photos(validation: bool) -> list[list[Photo]]:
        sets = (dataset for dataset in labelled if dataset.kind != "crops")
        found = ([Photo.of(d, example) for example in d.examples if held_out(example) == validation] for d in sets)
        return [group for group in found if group]

    return detector.DetectorTask(detector.new_network(seed), writer, photos(False), photos(True))


def train(part: str, folder: Path, sources: Sources, settings: Settings, resume: bool, report: Report) -> Progress:
    """Train the "detector" or the "reader" from random weights, or go on from the checkpoint in `folder`."""
    array_module(settings.device)
    if resume and not has_part(folder / CHECKPOINTS, part):
        raise InputError(f"{folder}: there is no checkpoint of the {part} to resume")
    run = Run(make_task(part, sources, settings.seed, report), folder, settings, report)
    if resume:
        run.resume()
    return run.train()
