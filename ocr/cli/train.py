"""`photo-ocr train`."""

from pathlib import Path

import click

from ocr.threads import available_cores, limit_threads

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("part", type=click.Choice(["detector", "reader"]))
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path), help="Model folder.")
@click.option("--from-scratch", is_flag=True, help="Start from random weights.")
@click.option("--resume", is_flag=True, help="Go on from the checkpoint in the model folder.")
@click.option("--minutes", type=float, default=10, show_default=True)
@click.option("--materials", type=FOLDER)
@click.option("--data", type=FOLDER, multiple=True)
@click.option("--backgrounds", type=FOLDER, multiple=True)
@click.option("--jobs", type=int, default=available_cores)
def train(part, output, from_scratch, resume, minutes, materials, data, backgrounds, jobs):
    from ocr.training import tasks
    from ocr.training.loop import Settings

    limit_threads(1)
    tasks.train(
        part,
        output,
        tasks.Sources(materials, data, backgrounds),
        Settings(minutes, jobs),
        resume,
        lambda line: click.echo(line, err=True),
    )
