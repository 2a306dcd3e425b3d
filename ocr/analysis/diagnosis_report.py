"""A diagnosis as one HTML page."""

import io
from pathlib import Path
from xml.etree.ElementTree import Element

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from core_ml.plots import error_curves
from ocr.analysis.diagnosis import Diagnosis
from ocr.analysis.markup import figure, section, table, tag, write_page


def write_report(path: Path, diagnosis: Diagnosis, name: str) -> None:
    thresholds, classifiers = diagnosis.threshold_table(), diagnosis.classifier_table()
    write_page(
        path,
        f"Diagnosis of {name}",
        *(tag("p", note, kind="note") for note in (diagnosis.heading, *diagnosis.failures)),
        tag("p", diagnosis.verdict(), kind="advice"),
        tag("ul", *(tag("li", remedy) for remedy in diagnosis.reader.to_try)),
        section(
            "Precision against recall",
            diagnosis.threshold_advice(),
            tag("div", _tradeoff(diagnosis), table(thresholds[0], thresholds[1:]), kind="row"),
        ),
        section(
            "The course's classifiers",
            diagnosis.classifier_note(),
            table(classifiers[0], classifiers[1:]),
            tag("ul", *(tag("li", remedy) for remedy in diagnosis.remedies())),
            _curves(diagnosis),
        ),
    )


def _tradeoff(diagnosis: Diagnosis) -> Element:
    drawing = Figure((5.2, 3.8), layout="constrained")
    axes = drawing.add_subplot(xlabel="recall, %", ylabel="precision, %")
    points = [point for point in diagnosis.tradeoffs if point.recall]
    axes.plot([point.recall for point in points], [point.precision for point in points], marker=".")
    for point in {*points[::6], diagnosis.best}:
        axes.annotate(f"{point.threshold:g}", (point.recall, point.precision), (4, 4), textcoords="offset points")
    axes.margins(0.1)
    return _embedded(drawing, "Each point is a value of --min-confidence.")


def _curves(diagnosis: Diagnosis) -> Element:
    drawing = Figure((10.5, 5.6), layout="constrained")
    grid = drawing.subplots(2, len(diagnosis.studies), sharey=True, squeeze=False)
    for study, (upper, lower) in zip(diagnosis.studies, grid.T, strict=True):
        error_curves(study.learning, axes=upper).set_title(study.name)
        error_curves(study.validation, "λ", lower).set_xscale("log")
        for axes in (upper, lower):
            axes.axhline(diagnosis.validation_error / 100, color="grey", linestyle="--")
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _embedded(drawing, "Above: learning curves. Below: validation curves. Dashed: the model's own classifier.")


def _embedded(drawing: Figure, caption: str) -> Element:
    file = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "photo-ocr"}):  # the same diagnosis gives the same file
        drawing.savefig(file, format="svg", metadata={"Date": None})
    return figure(file.getvalue(), caption)
