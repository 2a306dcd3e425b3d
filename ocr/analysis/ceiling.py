"""Ceiling analysis of the OCR pipeline on a dataset, with every miss attributed to a stage."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ocr.analysis import harness, oracles
from ocr.analysis.evaluation import heading, scorer_for, sizes
from ocr.analysis.metrics import METRICS, TITLES, headline
from ocr.analysis.running import Runner
from ocr.analysis.scoring import Comparison, Outcome, Protocol, Scorer
from ocr.analysis.timing import Stopwatch
from ocr.analysis.truth import true_lines, unboxed_words
from ocr.datasets import Dataset, Example
from ocr.pipeline import Pipeline

Stages = Sequence[harness.Stage[Pipeline, oracles.Truth]]

UNEXPLAINED = "no stage"  # of a word that is still wrong when every stage is true
TOTAL = "total"


class Trial(NamedTuple):
    """One image, read once for each row of the table."""

    rows: list[Comparison]
    seconds: dict[str, float]  # of the real run
    size: tuple[int, int]


class Miss(NamedTuple):
    """A word that the real pipeline got wrong, or read where there is none."""

    example: Example
    outcome: Outcome  # of the real pipeline
    stage: str  # the first whose truth puts it right
    row: int  # the last before that, in which the stage's own mistake shows
    shown: Outcome  # in that row


@dataclass(frozen=True)
class Analysis:
    dataset: Dataset
    scorer: Scorer
    stages: Stages
    ceiling: harness.Ceiling
    trials: list[tuple[Example, Trial]]
    failures: list[str]  # images that could not be read, and are left out

    @property
    def metric(self) -> str:
        return headline(self.dataset.kind)

    @property
    def words(self) -> int:
        return sum(len(trial.rows[0].words) for _, trial in self.trials)

    @property
    def heading(self) -> str:
        return heading(self.scorer, len(self.trials), self.words)

    def milliseconds(self, names: Sequence[str]) -> float:
        """The processor time of those real stages for one image; with no names, of the whole pipeline."""
        seconds = sum(trial.seconds.get(name, 0) for _, trial in self.trials for name in names or [TOTAL])
        return 1000 * seconds / len(self.trials)

    def misses(self) -> list[Miss]:
        stages, found = [*(row.component for row in self.ceiling.rows[1:]), UNEXPLAINED], []
        for example, trial in self.trials:
            histories = list(zip(*(row.words for row in trial.rows), strict=True))
            later = [{alarm.read: alarm for alarm in row.false_alarms} for row in trial.rows[1:]]
            for alarm in trial.rows[0].false_alarms:
                histories.append((alarm, *(alarms.get(alarm.read, replace(alarm, right=True)) for alarms in later)))
            for history in histories:
                if wrong := list(takewhile(lambda outcome: not outcome.right, history)):
                    found.append(Miss(example, wrong[0], stages[len(wrong) - 1], len(wrong) - 1, wrong[-1]))
        return found

    def notes(self) -> list[str]:
        unboxed, words = unboxed_words(self.dataset)
        notes = []
        if not all(stage.oracle for stage in self.stages):
            notes.append(
                f"Segmentation and classification are one row, because {unboxed:,} of {words:,} words have no "
                "character boxes and so no true cuts. To tell the two apart, label characters or use --synthetic."
            )
        elif unboxed:
            notes.append(
                f"Words with no character boxes keep the real segmenter and classifier: {unboxed:,} of {words:,}."
            )
        if self.failures:
            notes.append(f"Images that could not be read, and are left out: {len(self.failures):,}.")
        return notes

    def table(self) -> list[list[str]]:
        """The cells of the course's table, headings first."""
        cells = [["component", TITLES[self.metric], "gain", "95% interval", "ms an image"]]
        for row in self.ceiling.rows:
            gain = [f"{row.gain:+.1f}", "{:+.1f} to {:+.1f}".format(*row.gain_interval)] if row.added else ["", ""]
            cells.append([row.component, f"{row.score:.1f}", *gain, f"{self.milliseconds(row.added):.1f}"])
        return cells

    def to_dict(self) -> dict[str, Any]:
        times = {stage.name: self.milliseconds([stage.name]) for stage in self.stages} | {TOTAL: self.milliseconds([])}
        return {
            "metric": self.metric,
            "protocol": self.scorer.protocol,
            **sizes(self.scorer, len(self.trials), self.words),
            "next": self.ceiling.next,
            "candidates": list(self.ceiling.candidates),
            "rows": [row.to_dict() for row in self.ceiling.rows],
            "ms_per_image": {name: round(time, 2) for name, time in times.items()},
            "misses": dict(Counter(miss.stage for miss in self.misses() if miss.outcome.truth)),
            "false_alarms": sum(len(trial.rows[0].false_alarms) for _, trial in self.trials),
            "words_without_char_boxes": unboxed_words(self.dataset)[0],
            "notes": self.notes(),
        }

    def __str__(self) -> str:
        return "\n\n".join([self.heading, aligned(self.table()), self.ceiling.advice, *self.notes()])


def aligned(table: Sequence[Sequence[str]]) -> str:
    """Cells as text: the first column to the left, and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return "\n".join("   ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in table)


def analyse(dataset: Dataset, runner: Runner | None = None, protocol: Protocol = "exact") -> Analysis:
    """Read each image for real, by default with the bundled model, and then with one more true stage each time."""
    scorer = scorer_for(dataset, protocol)
    unboxed, words = unboxed_words(dataset)
    stages = oracles.stages(cropped=dataset.kind == "crops", boxed=unboxed <= words / 2)
    trials, failures = (runner or Runner()).readable(partial(_trial, scorer, stages), dataset)
    counts = np.array([[row.counts for row in trial.rows] for _, trial in trials], float)
    table = harness.summarise(stages, counts, METRICS[headline(dataset.kind)])
    return Analysis(dataset, scorer, stages, table, trials, failures)


def truth_of(example: Example, pixels: np.ndarray, cropped: bool) -> oracles.Truth:
    return oracles.Truth(true_lines(example, (pixels.shape[1], pixels.shape[0]) if cropped else None))


def generated(folder: Path, count: int, seed: int = 0) -> Dataset:
    """Write `count` scenes of the bundled materials into an empty folder, and load them."""
    from ocr import datasets
    from ocr.datasets.writing import write_samples
    from ocr.materials.folder import load_materials
    from synth.generate import scenes

    write_samples(folder, scenes(load_materials(), count, seed), "words")
    return datasets.load(folder)


def _trial(scorer: Scorer, stages: Stages, pipeline: Pipeline, example: Example, pixels: np.ndarray) -> Trial:
    cropped, watch = scorer.kind == "crops", Stopwatch(pipeline)
    _, *improved = harness.variants(pipeline, stages, truth_of(example, pixels, cropped))
    pages = [watch.timed(TOTAL, watch.pipeline.read_pixels, pixels, cropped)]
    pages += [variant.read_pixels(pixels, cropped) for variant in improved]
    rows = [scorer.compare(example, page.lines) for page in pages]
    return Trial(rows, dict(watch.seconds), (pixels.shape[1], pixels.shape[0]))
