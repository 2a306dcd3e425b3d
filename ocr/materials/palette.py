"""The bundled colour pairs. To remake them from datasets of real crops:

python -m ocr.materials.palette assets/palette.txt DATASET...
"""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import click
import numpy as np

from ocr import datasets, images
from ocr.errors import InputError
from ocr.files import ASSETS, write_atomic

CROPS = 2500


def load_palette(path: Path = ASSETS / "palette.txt") -> np.ndarray:
    """(n, 2, 3). Each line of the file is an ink and a ground in hexadecimal."""
    return np.frombuffer(bytes.fromhex(path.read_text("ascii")), np.uint8).reshape(-1, 2, 3)


def remake_palette(path: Path, sources: Sequence[Path], count: int = CROPS) -> int:
    """Learn the colours of `count` of the crops in and below `sources`, and return how many pairs are kept."""
    from synth.palette import learn_palette

    found = (dataset for source in sources for dataset in datasets.load_all(source))
    crops = [example.image for dataset in found if dataset.kind == "crops" for example in dataset.examples]
    palette = learn_palette(map(images.load, Random(0).sample(crops, min(count, len(crops)))))
    if not len(palette):
        raise InputError(f"{', '.join(map(str, sources))}: no crops with two distinct colours")
    write_atomic(path, "".join(f"{pair.tobytes().hex(' ', 3)}\n" for pair in palette).encode())
    return len(palette)


@click.command()
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("sources", metavar="DATASET...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(out: Path, sources: tuple[Path, ...]) -> None:
    """Write the ink and ground colours of real crops to OUT."""
    try:
        click.echo(f"{remake_palette(out, sources)} pairs")
    except InputError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
