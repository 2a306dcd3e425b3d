"""From a plan to its task: the network to start from, the data to train on, and the data to validate on."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ocr import datasets
from ocr.datasets import Dataset
from ocr.errors import InputError
from ocr.lexicon import Lexicon
from ocr.materials import folder
from ocr.model import DetectorModel, ReaderModel
from ocr.prior import script_of
from ocr.storage import BUNDLED
from ocr.training import detector, reader
from ocr.training.alignment import as_read
from ocr.training.detector_data import DetectorSource, Photo
from ocr.training.plan import Plan
from ocr.training.prior import fit_prior
from ocr.training.reader_data import ReaderSource
from ocr.training.real import real_lines, split
from ocr.training.task import Task
from ocr.training.validation import generated_lines
from synth.alphabet import ALPHABET
from synth.fonts import load_faces
from synth.text import Writer

Report = Callable[[str], None]
GENERATED = 300  # lines in a generated validation set
OWN, OWN_FONTS, GENERAL = "your data", "your fonts", "general text"


def make_task(plan: Plan, report: Report) -> Task:
    packed = [Path(plan.materials) / "datasets"] if plan.materials else []
    folders = [*map(Path, plan.data), *filter(Path.is_dir, packed)]
    labelled = [dataset for path in folders for dataset in datasets.load_all(path)]
    training, held_out = split(labelled, 0.04 if plan.from_scratch else 0.15)
    return (_reader_task if plan.part == "reader" else _detector_task)(plan, training, held_out, report)


def base_model(plan: Plan) -> Path:
    return Path(plan.model) if plan.model else BUNDLED


def _writers(plan: Plan, alphabet: str, added: str, report: Report) -> tuple[Writer, Writer | None]:
    """One for general text, and one for the user's own fonts or characters if there are any."""
    materials = folder.load_materials(Path(plan.materials or folder.BUNDLED), [*map(Path, plan.backgrounds)], alphabet)
    if not plan.fonts and not added:
        return Writer(materials), None
    faces = materials.faces
    if plan.fonts:
        faces = load_faces(map(Path, plan.fonts), alphabet, lambda path, cause: report(f"{path}: {cause}; left out"))
    if not (faces := [face for face in faces if face.covers]):
        raise InputError(f"{', '.join(plan.fonts)}: no usable font")
    drawn = frozenset().union(*(face.covers for face in faces))
    if missing := "".join(char for char in added if char not in drawn):
        raise InputError(f"no font draws {missing!r}: name one that does with --fonts")
    own = "".join(char for char in alphabet if char in drawn)
    if _new_script(added):  # its words, and not the old script's
        own = "".join(char for char in own if char in added or not char.isalpha())
    return Writer(materials), Writer(replace(materials, faces=faces, alphabet=own))


def _new_script(added: str) -> str:
    letters = "".join(char for char in added if char.isalpha() and script_of(char) != "LATIN")
    return letters if len(letters) >= 12 else ""


def _reader_task(plan: Plan, training: Sequence[Dataset], held_out: Sequence[Dataset], report: Report) -> Task:
    base = None if plan.random_start else ReaderModel.load(base_model(plan))
    known = base.alphabet if base else ALPHABET
    wished = dict.fromkeys(as_read(plan.add_chars))
    added = "".join(char for char in wished if char not in known and unicodedata.category(char)[0] not in "CMZ")
    general, own = _writers(plan, known + added, added, report)
    if base:
        model = reader.with_characters(base, added)
        if plan.warm_start:  # only what was learnt is kept; the settings are the recipe's
            model = ReaderModel(
                model.network, model.alphabet, model.prior, training=model.training, lexicon=model.lexicon
            )
    else:
        model = ReaderModel(reader.new_reader(known + added, plan.seed), known + added, fit_prior(general))
    if plan.from_scratch and not model.lexicon:
        model = replace(model, lexicon=Lexicon.of(general.materials.words))

    lines, own_lines = (real_lines(part, trusted=not plan.from_scratch) for part in (training, held_out))
    if not plan.from_scratch and (unknown := {char for line in lines for char in line.text} - set(model.alphabet)):
        report(f"labels with {''.join(sorted(unknown))!r} are left out: teach these characters with --add-chars")
    rare = "".join(char for char in added if char not in _new_script(added))
    sets = {
        OWN: own_lines,
        OWN_FONTS: generated_lines(own, GENERATED, rare) if own else [],
        GENERAL: generated_lines(Writer(replace(general.materials, alphabet=known)) if added else general, GENERATED),
    }
    source = ReaderSource(general, model.strips, model.network.gap, own=own, rare=rare)
    if plan.device != "cpu" or not plan.from_scratch:  # such a run sees each real line a hundred times even so
        source = replace(source, real_share=0.25)
    return reader.ReaderTask(model, source, lines, {k: v for k, v in sets.items() if v}, plan, report)


def _detector_task(plan: Plan, training: Sequence[Dataset], held_out: Sequence[Dataset], report: Report) -> Task:
    def photos(part: Sequence[Dataset]) -> list[list[Photo]]:
        sets = (dataset for dataset in part if dataset.kind != "crops" and dataset.examples)
        return [[Photo.of(dataset, example) for example in dataset.examples] for dataset in sets]

    if plan.data and all(dataset.kind == "crops" for dataset in training):
        raise InputError(f"{', '.join(plan.data)}: the detector learns from labelled photos, and these are crops")
    model = (
        DetectorModel(detector.new_network(plan.seed)) if plan.random_start else DetectorModel.load(base_model(plan))
    )
    if plan.warm_start:
        model = DetectorModel(model.network, training=model.training)
    general, _ = _writers(plan, ALPHABET, "", report)
    sets = {GENERAL: DetectorSource(general, [], scenes=1, empty_tiles=0)}
    if own := photos(held_out):
        sets = {OWN: DetectorSource(general, own, scenes=0, empty_tiles=0), **sets}
    return detector.DetectorTask(model, DetectorSource(general, photos(training)), sets)
