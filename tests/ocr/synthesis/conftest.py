import shutil
from collections.abc import Callable
from pathlib import Path

import pytest
from click.testing import CliRunner, Result

from ocr.cli import main
from ocr.materials.folder import BUNDLED


@pytest.fixture(scope="session")
def few(tmp_path_factory) -> Path:
    """A materials folder that loads at once."""
    folder = tmp_path_factory.mktemp("few")
    for name in ("fonts/plain/roboto/Roboto_400Regular.ttf", "words/en.txt", "backgrounds/brick.jpg"):
        (folder / name.split("/")[0]).mkdir()
        shutil.copy(BUNDLED / name, folder / name.split("/")[0])
    return folder


@pytest.fixture(scope="session")
def cli(few) -> Callable[..., Result]:
    def run(command: str, *args: object, status: int = 0) -> Result:
        usual = ["--jobs", "1", *(["--materials", str(few)] if command == "synth" else [])]
        result = CliRunner().invoke(main, [command, *usual, *map(str, args)], catch_exceptions=False)
        assert (result.exit_code, result.stdout) == (status, ""), result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def contents() -> Callable[[Path], dict[str, bytes]]:
    return lambda folder: {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
