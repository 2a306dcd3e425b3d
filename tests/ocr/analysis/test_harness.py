import numpy as np
import pytest

from ocr.analysis.bootstrap import interval, resampled_totals
from ocr.analysis.harness import Stage, ceiling


def analysis(failures, names=("face", "eyes", "label"), without=()):
    """A pipeline is the set of its true stages. Each example lists the stages that fail on it."""

    def stage(name):
        covered = set(names[: names.index(name) + 1])
        return Stage(name, None if name in without else lambda true, example: true | covered)

    return ceiling(set(), [stage(name) for name in names], failures, lambda true, failing: (failing <= true, 1))


def test_any_pipeline_can_be_analysed():
    result = analysis([set()] * 60 + [{"face"}] * 5 + [{"eyes"}] * 30 + [{"face", "label"}] * 5)
    assert [(row.component, row.score) for row in result.rows] == [
        ("overall system", 60),
        ("face", 65),
        ("eyes", 95),
        ("label", 100),
    ]
    assert result.next == "eyes"


def test_close_gains_are_not_told_apart():
    result = analysis([set()] * 59 + [{"face"}] * 21 + [{"eyes"}] * 20)
    assert (result.next, result.candidates) == (None, ("face", "eyes"))
    assert "cannot tell face" in result.advice


def test_a_few_examples_name_no_stage():
    assert analysis([{"eyes"}] * 2).next is None


def test_intervals_are_paired():
    """A stage that changes nothing gains exactly nothing, however unsure the scores on both sides of it are."""
    row = analysis([set(), {"label"}] * 10).rows[1]
    assert row.gain_interval == (0, 0)
    assert np.ptp(row.score_interval) > 30


def test_a_stage_without_an_oracle_shares_the_next_row():
    assert analysis([{"eyes"}] * 9, without=["eyes"]).next == "eyes and label"
    with pytest.raises(ValueError, match="last stage"):
        analysis([set()], without=["label"])


def test_a_gain_may_be_negative():
    result = ceiling(1, [Stage("harmful", lambda *_: 0)], range(9), lambda system, _: (system, 1))
    assert (result.rows[1].gain, result.next) == (-100, None)


def test_the_interval_of_a_proportion_is_the_binomial_one():
    totals = resampled_totals(np.array([[1.0]] * 300 + [[0.0]] * 700))
    assert interval(totals[:, 0]) == pytest.approx(300 + np.array([-1.96, 1.96]) * 210**0.5, abs=2.5)
