"""Options and progress display that several commands share."""

import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from ocr.threads import available_cores

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

model = click.option("--model", type=FOLDER, metavar="MODEL_DIR", help="A model folder.  [default: the bundled model]")
jobs = click.option(
    "--jobs", type=click.IntRange(1), default=available_cores, metavar="N", help="Cores to use in all.  [default: all]"
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead of this machine.")

_BAR_WIDTH = 30
_REDRAW_SECONDS = 0.1


def progress[Item](items: Iterable[Item], total: int, label: str = "") -> Iterator[Item]:
    """The items, with a bar on stderr if that is a terminal. The bar is wiped once the items end."""
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return
    start = drawn = time.monotonic()
    try:
        status(_bar(label, 0, total, 0))
        for done, item in enumerate(items, 1):
            yield item
            if (now := time.monotonic()) - drawn > _REDRAW_SECONDS:
                drawn = now
                status(_bar(label, done, total, now - start))
    finally:
        status("")


def status(message: str) -> None:
    """Replace the line of progress on a terminal. An empty message wipes it, to make way for other output."""
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K{message}", err=True, nl=False)


def warn(message: str) -> None:
    """One line on stderr, clear of any progress bar."""
    status("")
    click.echo(message, err=True)


def _bar(label: str, done: int, total: int, seconds: float) -> str:
    filled = "#" * (_BAR_WIDTH * min(done, total) // total)
    minutes, rest = divmod(round(seconds * max(total - done, 0) / max(done, 1)), 60)
    left = f", {minutes}:{rest:02} left" if done else ""
    return f"{label} [{filled:-<{_BAR_WIDTH}}] {done}/{total}{left}".lstrip()


class ListsCommand(click.Command):
    """A command whose repeatable options also take several values at once, as in `--fonts *.ttf`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lists = {name for param in self.params if param.multiple for name in param.opts}
        spread: list[str] = []
        option = ""
        for arg in args:
            if arg.startswith("-"):
                option = arg
            elif option in lists and spread[-1] != option:
                spread.append(option)
            spread.append(arg)
        return super().parse_args(ctx, spread)
