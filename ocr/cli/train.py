"""`photo-ocr train`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ocr.cli import options

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True)


@click.command(cls=options.ListsCommand)
@click.argument("part", type=click.Choice(["detector", "reader"]))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="MODEL_DIR",
    help="The model to write.",
)
@click.option(
    "--data",
    type=click.Path(exists=True, resolve_path=True),
    multiple=True,
    metavar="DATASET...",
    help="Labelled crops or photos.",
)
@click.option(
    "--fonts",
    type=click.Path(exists=True, resolve_path=True),
    multiple=True,
    metavar="PATH...",
    help="Font files or folders to teach the reader.",
)
@click.option("--add-chars", default="", metavar="CHARS", help="Characters to add to the reader's alphabet.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    default=5.0,
    show_default=True,
    help="The length of the whole run.",
)
@click.option("--from-scratch", is_flag=True, help="Start from random weights.")
@click.option("--warm-start", is_flag=True, help="Train as --from-scratch does, but from the weights of --model.")
@click.option(
    "--rate-scale",
    type=click.FloatRange(0, 100, min_open=True),
    default=1.0,
    show_default=True,
    metavar="FACTOR",
    help="Multiplies the learning rate.",
)
@click.option("--resume", is_flag=True, help="Go on from the last checkpoint, with the run's own options.")
@click.option(
    "--model", type=_FOLDER, metavar="MODEL_DIR", help="The model to start from.  [default: the bundled model]"
)
@click.option(
    "--materials", type=_FOLDER, metavar="DIR", help="From `fetch` or `pack`.  [default: the small bundled set]"
)
@click.option("--backgrounds", type=_FOLDER, multiple=True, metavar="DIR...", help="More photos without text.")
@click.option("--device", type=click.Choice(["cpu", "cuda"]), default="cpu", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@options.jobs
@click.pass_context
def train(ctx: click.Context, part: str, output: Path, resume: bool, jobs: int, **plan: Any) -> None:
    """Train the detector or the reader, and write a complete model for --model."""
    from ocr.training import runs

    if part == "detector" and (plan["fonts"] or plan["add_chars"]):
        raise click.UsageError("--fonts and --add-chars are for the reader")
    given = {name: value for name, value in plan.items() if ctx.get_parameter_source(name) != ParameterSource.DEFAULT}
    if plan["warm_start"]:
        given["from_scratch"] = True
    click.echo(runs.train(part, output, options.warn, resume, jobs=jobs, **given))
