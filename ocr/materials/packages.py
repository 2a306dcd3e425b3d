"""Debian and npm packages, downloaded with their own clients and read without being installed."""

import io
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

_BATCH = 40


class FetchError(RuntimeError):
    """Materials cannot be fetched. The message says why, for the user."""


def require_clients() -> None:
    """Fail before any download if a client is missing."""
    missing = [tool for tool in ("apt-get", "dpkg-deb", "npm") if shutil.which(tool) is None]
    if missing:
        raise FetchError(
            f"{', '.join(missing)} not found: fonts and backgrounds come from Debian's and npm's packages. "
            "Run this on Debian with npm installed, or in such a container, and copy the folder."
        )


class Packages:
    """A folder of downloaded archives. A name that starts with `@` is npm's; any other is Debian's."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._errors: dict[str, str] = {}

    def download(self, names: Iterable[str], report: Callable[[str], None]) -> None:
        """Download those that are not here yet. One that cannot be had makes `files` raise."""
        missing = sorted({name for name in names if self._archive(name) is None})
        for npm in (False, True):
            kind = [name for name in missing if name.startswith("@") == npm]
            for start in range(0, len(kind), _BATCH):
                batch = kind[start : start + _BATCH]
                report(f"downloading {batch[0]} ({start + 1} of {len(kind)} {'npm' if npm else 'Debian'} packages)")
                if self._run(batch) is None:
                    continue
                # Both clients give up the whole batch for one bad name.
                errors = [self._run([name]) for name in batch]
                if len(batch) == _BATCH and all(errors):
                    hint = "" if npm else " (has `apt-get update` been run?)"
                    raise FetchError(f"cannot download {batch[0]} or any of the next {_BATCH - 1}: {errors[0]}{hint}")
                self._errors |= {name: error for name, error in zip(batch, errors, strict=True) if error}

    def files(self, name: str, wanted: Callable[[str], bool]) -> dict[str, bytes]:
        """The contents of a package's wanted files by path, those inside a game's zipped `.pk3` included."""
        archive = self._archive(name)
        if archive is None:
            raise FetchError(f"cannot download {name}: {self._errors.get(name, 'no archive came')}")
        try:
            if name.startswith("@"):
                return _members(archive.read_bytes(), wanted)
            unpacked = subprocess.run(["dpkg-deb", "--fsys-tarfile", archive], capture_output=True, check=True)
            return _members(unpacked.stdout, wanted)
        except (subprocess.CalledProcessError, tarfile.TarError, EOFError) as error:
            archive.unlink()
            raise FetchError(f"{name} was damaged in download") from error

    def _archive(self, name: str) -> Path | None:
        pattern = f"{name[1:].replace('/', '-')}-[0-9]*.tgz" if name.startswith("@") else f"{name}_*.deb"
        # The pattern for `exo` also matches `exo-2-0.4.1.tgz`; a version has a dot before its first hyphen.
        found = (
            path
            for path in self.folder.glob(pattern)
            if path.suffix == ".deb" or "." in path.name[len(name) :].split("-")[0]
        )
        return max(found, default=None)

    def _run(self, names: list[str]) -> str | None:
        """Download in a scratch folder, so that an interruption leaves no half archive. Gives the error, if any."""
        npm = names[0].startswith("@")
        command = ["npm", "pack", "--loglevel=error", "--ignore-scripts"] if npm else ["apt-get", "-qq", "download"]
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            done = subprocess.run([*command, *names], cwd=scratch, capture_output=True, text=True, check=False)
            if done.returncode:
                return next(iter(done.stderr.strip().splitlines()), f"{command[0]} failed")
            for path in Path(scratch).iterdir():
                path.replace(self.folder / path.name)
        return None


def _members(archive: bytes, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            zipped = member.name.endswith(".pk3")
            if member.isfile() and (zipped or wanted(member.name)) and (file := tar.extractfile(member)):
                if zipped:
                    with zipfile.ZipFile(io.BytesIO(file.read())) as inner:
                        files |= {name: inner.read(name) for name in inner.namelist() if wanted(name)}
                else:
                    files[member.name] = file.read()
    return files
