"""The `photo-ocr` command. A subcommand's module is imported only when it is used."""

import importlib
from typing import Any

import click

from ocr import __version__
from ocr.errors import InputError, describe
from ocr.threads import claim_process

_MODULES = {
    "read": "read",
    "train": "train",
    "synth": "synth",
    "augment": "synth",
    "evaluate": "analysis",
    "ceiling": "analysis",
    "diagnose": "analysis",
    "fetch": "materials",
    "pack": "materials",
}
INTERRUPTED = 130  # as a shell reports Ctrl-C


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        claim_process()
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on it
        except (InputError, OSError) as error:
            raise click.ClickException(describe(error)) from error
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, prog_name="photo-ocr")
def main() -> None:
    """Read the text in photos, offline."""
