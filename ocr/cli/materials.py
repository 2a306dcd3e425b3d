"""`photo-ocr fetch` and `photo-ocr pack`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ocr.cli.options import ListsCommand
from ocr.errors import InputError

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


@contextmanager
def _progress(*errors: type[Exception]) -> Iterator[Callable[[str], None]]:
    """Gives a function that shows one line of progress on a terminal, and turns `errors` into messages."""

    def show(message: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{message}", err=True, nl=False)

    expected: tuple[type[Exception], ...] = (OSError, *errors)
    try:
        yield show
    except expected as error:
        raise click.ClickException(str(error)) from error
    finally:
        show("")


@click.command()
@click.argument("folder", type=_NEW_FOLDER)
def fetch(folder: Path) -> None:
    """Download the training fonts, word lists and backgrounds into FOLDER.

    Needs apt-get, dpkg-deb, npm and the `materials` extra. Nothing is installed. A second run resumes the first.
    """
    from ocr.materials.fetch import fetch
    from ocr.materials.packages import FetchError

    with _progress(FetchError, InputError) as show:
        failures = fetch(folder, show)
    for failure in failures:
        click.echo(failure, err=True)
    if failures:
        raise click.ClickException(f"{folder} lacks those parts; run this again to retry them")


@click.command(cls=ListsCommand)
@click.argument("out", type=_NEW_FOLDER)
@click.option("--materials", type=_FOLDER, required=True, help="A folder written by `fetch`.")
@click.option(
    "--data", type=_FOLDER, multiple=True, metavar="DATASET...", help="Labelled datasets, or folders of them."
)
@click.option("--backgrounds", type=_FOLDER, multiple=True, metavar="DIR...", help="More photos without text.")
@click.option("--add-chars", default="", metavar="CHARS", help="Characters to keep in the fonts beyond the alphabet.")
@click.option(
    "--max-mb", type=click.FloatRange(0, min_open=True), default=40, show_default=True, help="The size limit."
)
def pack(
    out: Path, materials: Path, data: tuple[Path, ...], backgrounds: tuple[Path, ...], add_chars: str, max_mb: float
) -> None:
    """Pack materials and datasets into the small folder OUT, from which training runs with no network."""
    from ocr.materials.pack import pack
    from synth.alphabet import ALPHABET

    with _progress(InputError) as show:
        packed = pack(out, materials, data, backgrounds, ALPHABET + add_chars, round(max_mb * 1e6), show)
    for part, size in (*packed.sizes.items(), ("total", sum(packed.sizes.values()))):
        click.echo(f"{size / 1e6:6.2f} MB  {part}")
    click.echo(f"WebP quality {packed.level.crop_quality} for crops, {packed.level.photo_quality} for photos")
