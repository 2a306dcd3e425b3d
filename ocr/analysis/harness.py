"""Ceiling analysis of any pipeline: make its stages perfect one after another, and see what each is worth.

Nothing here knows about text. A pipeline is any value, and an oracle is a function that gives a copy of it in which one
stage returns an example's truth.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ocr.analysis.bootstrap import LEVEL, Interval, Metric, interval, percent, resampled_totals, rounded

FEWEST = 5  # examples, below which resampling them says nothing


@dataclass(frozen=True)
class Stage[System, Case]:
    """A stage that has no truth of its own has no `oracle`. It shares a row with the next, whose oracle covers both."""

    name: str
    oracle: Callable[[System, Case], System] | None = None


@dataclass(frozen=True)
class Row:
    perfect: tuple[str, ...]  # all the stages that give the truth
    added: tuple[str, ...]  # those that the row before did not have
    score: float
    score_interval: Interval
    gain: float  # over the row before
    gain_interval: Interval

    @property
    def component(self) -> str:
        return " and ".join(self.added) or "overall system"

    def to_dict(self) -> dict[str, Any]:
        row = {"perfect": list(self.perfect), "score": round(self.score, 1)}
        gain = {"gain": round(self.gain, 1) + 0.0, "gain_interval": rounded(self.gain_interval)}
        return row | (gain if self.added else {}) | {"score_interval": rounded(self.score_interval)}


@dataclass(frozen=True)
class Ceiling:
    rows: tuple[Row, ...]
    candidates: tuple[str, ...]  # the row that gains most, then those that the data cannot tell from it
    next: str | None  # the stage to work on, if the data names one
    advice: str


def ceiling[System, Case](
    system: System,
    stages: Sequence[Stage[System, Case]],
    examples: Iterable[Case],
    run: Callable[[System, Case], ArrayLike],
    metric: Metric = lambda totals: percent(*totals),
) -> Ceiling:
    """`run` gives an example's counts, and `metric` scores their sums. By default they are (right, all)."""
    counts = [[run(variant, example) for variant in variants(system, stages, example)] for example in examples]
    return summarise(stages, np.array(counts, float), metric)


def variants[System, Case](system: System, stages: Sequence[Stage[System, Case]], example: Case) -> Iterator[System]:
    """The system of each row: the real one, then one more oracle each time."""
    yield system
    for stage in stages:
        if stage.oracle:
            yield (system := stage.oracle(system, example))


def summarise(stages: Sequence[Stage[Any, Any]], counts: np.ndarray, metric: Metric) -> Ceiling:
    """The table of (examples, rows, counts). Intervals are paired: each draw takes the same examples for every row."""
    if not stages or not stages[-1].oracle:
        raise ValueError("the last stage needs an oracle")
    if not len(counts):
        raise ValueError("there are no examples")
    names = tuple(stage.name for stage in stages)
    ends = [0, *(i for i, stage in enumerate(stages, 1) if stage.oracle)]
    scores = np.apply_along_axis(metric, -1, counts.sum(axis=0))
    draws = np.apply_along_axis(metric, -1, resampled_totals(counts))
    gains, drawn_gains = np.diff(scores, prepend=scores[0]), np.diff(draws, prepend=draws[:, :1])
    rows = tuple(
        Row(names[:end], names[start:end], score, interval(drawn), gain, interval(drawn_gain))
        for start, end, score, drawn, gain, drawn_gain in zip(
            [0, *ends], ends, scores.tolist(), draws.T, gains.tolist(), drawn_gains.T, strict=False
        )
    )
    return _verdict(rows, drawn_gains, len(counts))


def _verdict(rows: tuple[Row, ...], drawn_gains: np.ndarray, examples: int) -> Ceiling:
    """A stage is named if it gains more than each other row, the first included, in `LEVEL` of the draws."""
    best, *others = sorted(range(len(rows)), key=lambda i: -rows[i].gain)
    if rows[best].gain <= 0:
        return Ceiling(rows, (), None, "No stage gains anything from being perfect on this data.")
    close = [i for i in others if examples < FEWEST or np.mean(drawn_gains[:, best] > drawn_gains[:, i]) < LEVEL]
    names = tuple(rows[i].component for i in (best, *close) if i)
    if not close:
        return Ceiling(rows, names, names[0], f"Work on {names[0]} next: up to {rows[best].gain:.1f} points.")
    rivals = " or ".join(names[1:]) or "no gain at all"
    advice = f"The data cannot tell {names[0]}, which gains most here, from {rivals}. Label more examples."
    return Ceiling(rows, names, None, advice)
