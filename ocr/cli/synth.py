"""`photo-ocr synth` and `photo-ocr augment`."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ocr.cli import options

if TYPE_CHECKING:
    from ocr.synthesis.running import Output, Running

DISTORTIONS = (
    *("elastic", "perspective", "rotation", "uneven-light", "glare"),
    *("defocus", "motion-blur", "low-resolution", "sensor-noise", "jpeg"),
)
_SCENE_SIDES = (64, 8192)


def _size(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    least, most = _SCENE_SIDES
    match = re.fullmatch(r"([0-9]+)[xX×]([0-9]+)", value)
    if not match or not all(least <= int(side) <= most for side in match.groups()):
        raise click.BadParameter(f"expected WIDTHxHEIGHT, such as 640x480, with sides from {least} to {most}")
    return int(match[1]), int(match[2])


def _sheet(ctx: click.Context, param: click.Parameter, value: Path | None) -> Path | None:
    if value and value.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise click.BadParameter("its name must end in .png, .jpg or .webp")
    return value


_WRITING = (
    click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same bytes."),
    click.option(
        "--preview",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_sheet,
        metavar="SHEET.png",
        help="Also write a contact sheet of the first images, with their truth drawn on.",
    ),
    click.option(
        "--export",
        type=click.Choice(["paddle", "tesseract"]),
        multiple=True,
        help="Also write the labels that this trainer reads. Repeatable.",
    ),
    click.option("--image-format", type=click.Choice(["jpg", "png"]), help="[default: jpg, or png for Tesseract]"),
    click.option("--overwrite", is_flag=True, help="Replace a dataset that was generated in OUT before."),
    options.jobs,
    options.scheduler,
)


def _writing_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_WRITING):
        command = option(command)
    return command


@contextmanager
def _writing(out: Path, given: dict[str, Any]) -> Iterator[tuple["Output", "Running"]]:
    """Where and how to write. If some input is left out meanwhile, the command ends with status 1."""
    from ocr.synthesis.running import Output, Running

    failed = False

    def on_error(message: str) -> None:
        nonlocal failed
        failed = True
        options.warn(message)

    if "tesseract" in given["export"] and given["image_format"] == "jpg":
        raise click.UsageError("--export tesseract needs --image-format png")
    output = Output(out, given["export"], given["image_format"], given["overwrite"], given["preview"])
    try:
        yield output, Running(on_error, given["jobs"], given["scheduler"], options.progress)
    finally:
        options.status("")
    if failed:
        raise click.exceptions.Exit(1)


@click.command(cls=options.ListsCommand)
@click.argument("kind", type=click.Choice(["chars", "words", "lines", "scenes"]))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--count", type=click.IntRange(1), default=1000, show_default=True, metavar="N", help="Images to make.")
@click.option(
    "--fonts",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    metavar="PATH...",
    help="Your own fonts: TTF, OTF, TTC or WOFF files, or folders of them.",
)
@click.option(
    "--text",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your own words or lines, in UTF-8. They are drawn as they stand.",
)
@click.option("--backgrounds", type=options.FOLDER, metavar="DIR", help="Your own photos, without text.")
@click.option("--alphabet", metavar="CHARS", help="Use only these characters, and the space.")
@click.option("--materials", type=options.FOLDER, metavar="DIR", help="A folder from `fetch`.  [default: bundled]")
@click.option("--size", callback=_size, metavar="WxH", help="Of scenes.  [default: 640x480]")
@_writing_options
def synth(kind: Any, out: Path, count: int, seed: int, size: tuple[int, int] | None, **given: Any) -> None:
    """Generate labelled images of text into the folder OUT.

    chars, words and lines are crops, and scenes are whole pictures. All have a box for each character.
    """
    if size and kind != "scenes":
        raise click.UsageError("--size is for scenes; a crop is as large as its text")
    if kind == "scenes" and "tesseract" in given["export"]:
        raise click.UsageError("--export tesseract needs crops: chars, words or lines")

    from ocr.materials.folder import BUNDLED
    from ocr.materials.own import Own
    from ocr.synthesis.generation import generate
    from synth.generate import SCENE_SIZE

    own = Own(given["fonts"], given["text"], given["backgrounds"], given["alphabet"], given["materials"] or BUNDLED)
    with _writing(out, given) as (output, running):
        generate(kind, own, count, seed, output, running, size or SCENE_SIZE)


@click.command(cls=options.ListsCommand)
@click.argument("dataset", type=click.Path(exists=True, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--copies", type=click.IntRange(1), default=5, show_default=True, metavar="N", help="Of each image.")
@click.option(
    "--distortions",
    type=click.Choice(DISTORTIONS),
    multiple=True,
    metavar="NAME...",
    help=f"Use only these of: {', '.join(DISTORTIONS)}.",
)
@_writing_options
def augment(dataset: Path, out: Path, copies: int, seed: int, distortions: tuple[str, ...], **given: Any) -> None:
    """Write distorted copies of the labelled crops or photos in DATASET into the folder OUT. The truth follows."""
    from ocr.synthesis.augmentation import augment

    with _writing(out, given) as (output, running):
        augment(dataset, copies, seed, output, running, distortions or DISTORTIONS)
