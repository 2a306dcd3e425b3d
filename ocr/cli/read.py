"""`photo-ocr read`."""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import click

from ocr.cli import options
from ocr.errors import InputError
from ocr.formats import FORMATS


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--format", type=click.Choice(list(FORMATS)), help="[default: by the extension of -o, else text]")
@click.option("-o", "--output", metavar="PATH", help="One file, or a folder for one file per source.")
@click.option(
    "--annotate",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also draw boxes and text over each photo.",
)
@click.option("--cropped", is_flag=True, help="Each image is one word or line: skip detection.")
@click.option("--allow", metavar="CHARS", help="Read only these characters.")
@click.option("--pattern", metavar="REGEX", help="Read only lines that match this as a whole.")
@click.option(
    "--words", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Prefer the words in this UTF-8 file."
)
@click.option("--min-confidence", type=click.FloatRange(0, 1), metavar="X", help="Leave out words less sure than X.")
@click.option("--skip-existing", is_flag=True, help="Pass over sources whose outputs are there already.")
@options.model
@options.jobs
@options.scheduler
def read(
    sources: tuple[str, ...],
    format: str | None,
    output: str | None,
    annotate: Path | None,
    cropped: bool,
    allow: str | None,
    pattern: str | None,
    words: Path | None,
    min_confidence: float | None,
    skip_existing: bool,
    model: Path | None,
    jobs: int,
    scheduler: str | None,
) -> None:
    """Read the text in images and PDFs.

    Each SOURCE is a file, a folder (read recursively), or - for standard input.
    """
    from ocr.api import Settings
    from ocr.batch import Destination, read_batch
    from ocr.parallel import workers

    warnings.filterwarnings("ignore", module=r"PIL\.")  # about metadata; damage that matters is an error
    pipeline = Settings(model=model).pipeline()
    try:
        pipeline.steered(allow, pattern)
        settings = Settings(cropped, model, allow, pattern, words, min_confidence)
        destination = Destination.of(output, format, sources, annotate, skip_existing)
    except InputError as error:
        raise click.UsageError(str(error)) from error
    on_screen = destination.file is None and destination.folder is None and sys.stdout.isatty()
    if on_screen and destination.format == "pdf":
        raise click.UsageError("a PDF is not written to a terminal: give -o FILE.pdf")

    def progress[Item](results: Iterator[Item], total: int) -> Iterator[Item]:
        return results if on_screen else options.progress(results, total)  # results on screen are their own progress

    with workers(jobs, scheduler) as run:
        failures = read_batch(sources, settings, destination, run, options.warn, progress, jobs)
    sys.exit(1 if failures else 0)
