"""`photo-ocr evaluate`, `ceiling` and `diagnose`."""

import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ocr.cli import options

if TYPE_CHECKING:
    from ocr.analysis.running import Runner
    from ocr.analysis.scoring import Protocol
    from ocr.datasets import Dataset

_DATASET = click.Path(exists=True, path_type=Path)
_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
_protocol = click.option(
    "--protocol",
    type=click.Choice(["exact", "benchmark"]),
    default="exact",
    show_default=True,
    help="Compare text exactly, or by the papers' rule: only a-z and 0-9, in either case.",
)
_seed = click.option("--seed", type=int, default=0, show_default=True, help="Of what is generated.")


def _html_path(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"{path} must end in .html")
    return path


_report = click.option(
    "--report",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_html_path,
    metavar="REPORT.html",
    help="Also write a self-contained page with charts and pictures.",
)


def _scored(command: Callable[..., None]) -> Callable[..., None]:
    """The options of all three commands."""
    return _json(_protocol(options.model(options.jobs(options.scheduler(command)))))


def _runner(model: Path | None, jobs: int, scheduler: str | None) -> "Runner":
    from ocr.analysis.running import Runner
    from ocr.pipeline import Pipeline

    return Runner(partial(Pipeline.load, model and model.resolve()), jobs, scheduler, options.progress)


def _load(path: Path) -> "Dataset":
    from ocr import datasets

    dataset = datasets.load(path)
    if left := datasets.unlabelled(dataset):
        options.warn(f"{path}: images that have no label and are not scored: {len(left):,}, such as {left[0].name}")
    return dataset


def _show(result: Any, as_json: bool) -> None:
    for failure in result.failures:
        options.warn(failure)
    click.echo(json.dumps(result.to_dict()) if as_json else result)


@click.command()
@click.argument("dataset", type=_DATASET)
@click.option(
    "--predictions",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Score this file, in the form of `read --format jsonl`, instead of reading the images.",
)
@_scored
def evaluate(dataset: Path, as_json: bool, protocol: "Protocol", predictions: Path | None, **running: Any) -> None:
    """Score the reading of a labelled DATASET: a folder, or its label file."""
    from ocr.analysis import evaluation
    from ocr.datasets import read_predictions

    if predictions and running["model"]:
        raise click.UsageError("give --predictions or --model, not both")
    data = _load(dataset)
    if predictions:
        result = evaluation.score(data, read_predictions(predictions, data), protocol)
    else:
        result = evaluation.evaluate(data, _runner(**running), protocol)
    _show(result, as_json)
    click.get_current_context().exit(bool(result.failures))


@click.command()
@click.argument("dataset", type=_DATASET, required=False)
@click.option("--synthetic", type=click.IntRange(1), metavar="N", help="Use N generated scenes instead of a dataset.")
@_seed
@_report
@_scored
def ceiling(
    dataset: Path | None,
    synthetic: int | None,
    seed: int,
    as_json: bool,
    protocol: "Protocol",
    report: Path | None,
    **running: Any,
) -> None:
    """Find which stage loses the words of DATASET, by replacing one stage after another with the truth."""
    from ocr.analysis.ceiling import analyse, generated

    if (dataset is None) == (synthetic is None):
        raise click.UsageError("give either DATASET or --synthetic N")
    context, runner = click.get_current_context(), _runner(**running)
    if dataset:
        data = _load(dataset)
    else:
        data = generated(Path(context.with_resource(tempfile.TemporaryDirectory())), synthetic or 0, seed)
    analysis = analyse(data, runner, protocol)
    _show(analysis, as_json)
    if report:
        from ocr.analysis.report import write_report

        write_report(report, analysis, runner.setup(), str(dataset or "generated scenes"))
    context.exit(bool(analysis.failures))


@click.command()
@click.argument("dataset", type=_DATASET)
@click.option(
    "--count",
    type=click.IntRange(100),
    default=4000,
    show_default=True,
    help="Characters to generate for the course's classifiers.",
)
@click.option(
    "--target",
    type=click.FloatRange(0, 100),
    default=5,
    show_default=True,
    metavar="PERCENT",
    help="The error that would be good enough.",
)
@_seed
@_report
@_scored
def diagnose(
    dataset: Path,
    count: int,
    target: float,
    seed: int,
    as_json: bool,
    protocol: "Protocol",
    report: Path | None,
    **running: Any,
) -> None:
    """Tell bias from variance on DATASET, weigh precision against recall, and try the course's classifiers."""
    from ocr.analysis.diagnosis import diagnose

    diagnosis = diagnose(_load(dataset), _runner(**running), protocol, count, target, seed)
    _show(diagnosis, as_json)
    if report:
        from ocr.analysis.diagnosis_report import write_report

        write_report(report, diagnosis, str(dataset))
    click.get_current_context().exit(bool(diagnosis.failures))
