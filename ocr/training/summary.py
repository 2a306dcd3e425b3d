"""What a finished run tells its user: scores before and after, and a plot of the curves."""

from pathlib import Path

from ocr.files import open_atomic
from ocr.training.loop import Progress

MEASURES = {"reader": "lines read exactly", "detector": "F1 of windows"}


def summary(part: str, progress: Progress, from_scratch: bool) -> str:
    after = progress.validations[progress.best].scores
    if from_scratch:
        return "\n".join([f"{MEASURES[part]}, %", *(f"  {name:14}{score:6.1f}" for name, score in after.items())])
    before = progress.validations[0].scores
    rows = [f"  {name:22}{before[name]:8.1f}{score:8.1f}" for name, score in after.items()]
    first = next(iter(after))
    if after[first] <= before[first]:
        kept = "the weights that it started with" if progress.best == 0 else "the last weights that were as good"
        rows.append(f"The result is no better on {first}. The model has {kept}.")
    return "\n".join([f"{MEASURES[part] + ', %':24}{'before':>8}{'after':>8}", *rows])


def plot_curves(part: str, progress: Progress, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((9, 3.4), layout="constrained")
    losses, scores = figure.subplots(1, 2)
    trained = [point for point in progress.validations if point.minutes]
    losses.plot([point.minutes for point in trained], [point.loss for point in trained], marker=".")
    losses.set(xlabel="minutes", ylabel="training loss")
    for name in progress.validations[-1].scores:
        points = [point for point in progress.validations if name in point.scores]
        scores.plot([point.minutes for point in points], [point.scores[name] for point in points], ".-", label=name)
    scores.axvline(progress.validations[progress.best].minutes, color="grey", linestyle=":", label="kept")
    scores.set(xlabel="minutes", ylabel=f"{MEASURES[part]}, %")
    scores.legend()
    with open_atomic(path) as file:
        figure.savefig(file, format="png")
