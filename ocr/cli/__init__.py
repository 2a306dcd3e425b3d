import click

from ocr.cli.train import train

main = click.Group(commands=[train])
