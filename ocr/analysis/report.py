"""A ceiling analysis as one HTML page."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ocr import geometry
from ocr.analysis import gallery
from ocr.analysis.bootstrap import percent
from ocr.analysis.ceiling import UNEXPLAINED, Analysis, Miss
from ocr.analysis.markup import Content, bar, section, table, tag, write_page
from ocr.datasets.bands import label_band
from ocr.page import Line
from ocr.pipeline import Pipeline

CASES = 4  # in the gallery, for each stage
CONFUSIONS = 14
HEIGHTS = (12, 16, 24, 32, 48, 96)  # pixels, between the groups
ANGLES = (3, 10, 30, 60, 120)  # degrees from level, to either side


def write_report(path: Path, analysis: Analysis, pipeline: Pipeline, name: str) -> None:
    """`pipeline` is the one that was analysed: the gallery's cases are run again for their pictures."""
    misses = analysis.misses()
    by_stage = {
        stage: [miss for miss in misses if miss.stage == stage]
        for stage in (*(row.component for row in analysis.ceiling.rows[1:]), UNEXPLAINED)
    }
    write_page(
        path,
        f"Ceiling analysis of {name}",
        tag("p", analysis.heading, kind="note"),
        tag("p", analysis.ceiling.advice, kind="advice"),
        _chart(analysis),
        _attribution(by_stage),
        tag("div", _by_shape(analysis), _confusions(analysis), kind="row"),
        _gallery(analysis, by_stage, pipeline),
    )


def _chart(analysis: Analysis) -> Element:
    headings, *cells = analysis.table()
    rows: list[list[Content]] = []
    for row, (component, *numbers) in zip(analysis.ceiling.rows, cells, strict=True):
        before = row.score - row.gain
        low, high = (before + end for end in row.gain_interval) if row.added else row.score_interval
        drawn = bar((0, before, ""), (before, row.score, "gain" if row.gain > 0 else "loss"), (low, high, "interval"))
        rows.append([component, drawn, *numbers])
    return section(
        "What each stage is worth",
        "Each row is a run with that stage, and those above it, replaced by the truth. The line is the 95% interval.",
        table([headings[0], "", *headings[1:]], rows, "wide"),
        *(tag("p", note, kind="note") for note in [*analysis.notes(), *analysis.failures]),
    )


def _attribution(by_stage: dict[str, list[Miss]]) -> Element:
    total = sum(map(len, by_stage.values()))
    rows: list[list[Content]] = []
    listed: list[list[Content]] = []
    for stage, misses in by_stage.items():
        words = sum(bool(miss.outcome.truth) for miss in misses)
        rows.append([stage, bar((0, percent(len(misses), total), "gain")), f"{words:,}", f"{len(misses) - words:,}"])
        for miss in misses:
            listed.append([stage, miss.example.image.name, _quoted(miss.outcome.truth), _quoted(miss.outcome.read)])
    return section(
        "Where the words are lost",
        "A missed word belongs to the first stage whose truth puts it right. A false alarm lies on no missed word.",
        table(["stage", "share", "missed words", "false alarms"], rows, "wide"),
        tag("details", tag("summary", f"All {total:,}"), table(["stage", "image", "label", "read"], listed, "texts")),
    )


def _quoted(text: str) -> Element:
    return tag("code", gallery.visible(text)) if text else tag("i", "nothing")


def _confusions(analysis: Analysis) -> Element:
    """From the last row that has the real classifier, where the other stages interfere least."""
    outcomes = (outcome for _, trial in analysis.trials for outcome in trial.rows[-2].words if outcome.read)
    counts = Counter(edit for outcome in outcomes for edit in outcome.edits).most_common(CONFUSIONS)
    rows: list[list[Content]] = [[_quoted(true), _quoted(read), f"{count:,}"] for (true, read), count in counts]
    given = " and ".join(analysis.ceiling.rows[-2].perfect)
    explanation = f"With true {given}." if given else "Of the real pipeline."
    return section("Confusions", explanation, table(["label", "read as", "times"], rows))


def _by_shape(analysis: Analysis) -> Element:
    shapes = list(_shapes(analysis))
    heights = _accuracy("height, px", HEIGHTS, [(height, right) for height, _, right in shapes])
    angles = [(angle, right) for _, angle, right in shapes if angle is not None]
    cropped = analysis.dataset.kind == "crops"
    explanation = "Of the real pipeline." + " A crop without a polygon has its own height, and no angle." * cropped
    tables = [heights, tag("br"), _accuracy("angle, degrees", ANGLES, angles)] if angles else [heights]
    return section("Accuracy by height and angle", explanation, *tables)


def _shapes(analysis: Analysis) -> Iterator[tuple[float, float | None, bool]]:
    """Each true word's height, its angle if that is known, and whether it was read."""
    for example, trial in analysis.trials:
        lines = {line.polygon: line for line in example.lines}
        lines |= {w.polygon: Line(w.text, w.polygon, words=(w,)) for line in example.lines for w in line.words}
        for outcome in trial.rows[0].words:
            if outcome.polygon:
                band = label_band(lines[outcome.polygon])
                angle = float(np.degrees(np.arccos(geometry.direction(band)[0].clip(-1, 1))))
                yield geometry.band_size(band)[1], angle, outcome.right
            else:
                yield trial.size[1], None, outcome.right


def _accuracy(title: str, edges: Sequence[int], words: list[tuple[float, bool]]) -> Element:
    names = [f"under {edges[0]}", *(f"{low} to {high}" for low, high in pairwise(edges)), f"{edges[-1]} or more"]
    groups = defaultdict(list)
    for value, right in words:
        groups[bisect_right(edges, value)].append(right)
    scores = [(names[i], percent(sum(group), len(group)), len(group)) for i, group in sorted(groups.items())]
    rows: list[list[Content]] = [[name, bar((0, score, "gain")), f"{score:.1f}", f"{n:,}"] for name, score, n in scores]
    return table([title, "", "word accuracy", "words"], rows)


def _gallery(analysis: Analysis, by_stage: dict[str, list[Miss]], pipeline: Pipeline) -> Element:
    parts = []
    for stage, misses in by_stage.items():
        ranked = sorted(misses, key=lambda miss: len(miss.shown.edits))
        worst_of_image = {miss.example.image: miss for miss in ranked}
        if worst := sorted(worst_of_image.values(), key=lambda miss: -len(miss.shown.edits))[:CASES]:
            parts += [tag("h3", stage.capitalize()), *(gallery.case(analysis, miss, pipeline) for miss in worst)]
    explanation = (
        "The misses with the most wrong characters, at most one an image for each stage. Under the pictures are the "
        "classifier's top guesses for each span; the one chosen is bold."
    )
    return section("Worst cases", explanation if parts else "Every word was read.", *parts)
