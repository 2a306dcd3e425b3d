"""Packs fonts, words, backgrounds and labelled datasets into one small folder, from which training runs offline."""

import io
import shutil
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NoReturn

from ocr import datasets
from ocr.errors import InputError
from ocr.materials import compact, fontfiles
from synth.alphabet import ALPHABET
from synth.fonts import load_faces

LIMIT = 40_000_000
NOTICES = "LICENSES.tar.xz"

_PICTURES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".heic"}
_SAMPLE = 24  # pictures of each set that are encoded to estimate the set's size

File = tuple[str, bytes]
Report = Callable[[str], None]


@dataclass(frozen=True)
class Packed:
    """What a pack holds."""

    sizes: dict[str, int]  # bytes by part: fonts, words, backgrounds, datasets/<name>
    level: compact.Level


@dataclass(frozen=True)
class _PictureSet:
    """Pictures that go into one folder of the pack."""

    folder: str
    count: int
    encode: Callable[[compact.Level, range], Iterator[File]]  # the files for those of the pictures

    def estimate(self, level: compact.Level) -> float:
        sample = range(0, self.count, max(1, self.count // _SAMPLE))
        return sum(len(data) for _, data in self.encode(level, sample)) * self.count / max(len(sample), 1)


def pack(
    out: Path,
    materials: Path,
    data: Sequence[Path] = (),
    backgrounds: Sequence[Path] = (),
    alphabet: str = ALPHABET,
    limit: int = LIMIT,
    report: Report = lambda message: None,
) -> Packed:
    """Write a materials folder whose files total at most `limit` bytes, at the best picture quality that fits.

    Nothing is left out to make room. `out` appears only once it is whole. Raises `InputError` for a bad input, for an
    `out` that holds anything, and where the smallest pictures still do not fit.
    """
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: already exists; give a new or empty folder")
    for folder in (materials / "fonts", *data, *backgrounds):
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder")
    sets = [_background_set(materials / "backgrounds", backgrounds), *_dataset_sets(data)]
    files = dict(_fonts(materials / "fonts", alphabet, report))
    files |= {f"words/{path.name}": path.read_bytes() for path in sorted(materials.glob("words/*.txt"))}
    files[NOTICES] = _notices([materials / "fonts", materials / "backgrounds", *backgrounds])
    level, encoded = _fit(sets, _size(files), limit, report)
    files |= encoded
    _write(out, files)
    sizes: dict[str, int] = {}
    for name, content in files.items():
        part = name.rpartition("/")[0] if name.startswith("datasets/") else name.partition("/")[0]
        sizes[part] = sizes.get(part, 0) + len(content)
    return Packed(sizes, level)


def _size(files: dict[str, bytes]) -> int:
    return sum(map(len, files.values()))


def _fit(sets: list[_PictureSet], used: int, limit: int, report: Report) -> tuple[compact.Level, dict[str, bytes]]:
    """The best level at which the sets fit, and their files. Samples choose the level; the true size decides."""
    correction, needed = 1.0, 0
    for level in compact.LEVELS:
        report(f"trying photo quality {level.photo_quality}")
        estimate = sum(pictures.estimate(level) for pictures in sets)
        if used + estimate * correction > limit and level != compact.LEVELS[-1]:
            continue
        files: dict[str, bytes] = {}
        for pictures in sets:
            report(f"encoding {pictures.folder}")
            files |= {f"{pictures.folder}/{name}": data for name, data in pictures.encode(level, range(pictures.count))}
        needed = used + _size(files)
        if needed <= limit:
            return level, files
        correction = _size(files) / max(estimate, 1)
    raise InputError(
        f"the pack needs {needed / 1e6:.1f} MB at the lowest quality ({used / 1e6:.1f} MB of it for fonts and words), "
        f"over the limit of {limit / 1e6:g} MB; leave out some fonts, datasets or backgrounds"
    )


def _fonts(folder: Path, alphabet: str, report: Report) -> Iterator[File]:
    def refuse(path: Path, cause: str) -> NoReturn:
        raise InputError(f"{path}: {cause}")

    report("loading fonts")
    faces = {(face.path, face.index): face for face in load_faces([folder], alphabet, refuse) if face.covers}
    if not faces:
        raise InputError(f"{folder}: no usable font")
    taken: set[str] = set()
    for number, face in enumerate(faces.values(), 1):
        report(f"reducing fonts ({number} of {len(faces)})")
        characters = "".join(face.covers)
        font = fontfiles.reduced(face.path.read_bytes(), characters, face.index)
        font, suffix = fontfiles.compressed(font, characters)
        yield f"fonts/{_unique(face.path.relative_to(folder).with_suffix('').as_posix(), taken)}{suffix}", font


def _notices(folders: list[Path]) -> bytes:
    """The licences and credits among the fonts and backgrounds. They repeat so much that they pack to a few percent."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:xz") as archive:
        for folder in folders:
            for path in sorted(folder.rglob("*")):
                if path.is_file() and path.suffix.lower() in {"", ".txt", ".md"}:
                    member = tarfile.TarInfo(f"{folder.name}/{path.relative_to(folder).as_posix()}")
                    member.size = path.stat().st_size
                    archive.addfile(member, io.BytesIO(path.read_bytes()))
    return out.getvalue()


def _background_set(own: Path, more: Sequence[Path]) -> _PictureSet:
    found = {folder: [p for p in sorted(folder.rglob("*")) if p.suffix.lower() in _PICTURES] for folder in (own, *more)}
    for folder in more:
        if not found[folder]:
            raise InputError(f"{folder}: no pictures")
    paths = [path for group in found.values() for path in group]

    def encode(level: compact.Level, indices: range) -> Iterator[File]:
        taken: set[str] = set()
        return ((f"{_unique(paths[i].stem, taken)}.webp", compact.background(paths[i], level)) for i in indices)

    return _PictureSet("backgrounds", len(paths), encode)


def _dataset_sets(folders: Sequence[Path]) -> Iterator[_PictureSet]:
    taken: set[str] = set()
    for folder in folders:
        found = datasets.load_all(folder)
        if not found:
            raise InputError(f"{folder}: no labels.tsv or truth.jsonl in or below it")
        for dataset in found:
            name = _unique(dataset.folder.resolve().name, taken)
            yield _PictureSet(f"datasets/{name}", len(dataset.examples), partial(_dataset_files, dataset))


def _dataset_files(dataset: datasets.Dataset, level: compact.Level, indices: range) -> Iterator[File]:
    taken: set[str] = set()
    labels, truth = [], []
    for example in (dataset.examples[i] for i in indices):
        name = f"{_unique(example.image.stem, taken)}.webp"
        picture, record = compact.example(example, dataset.kind, name, level)
        yield name, picture
        labels.append(f"{name}\t{example.text}\n")
        if dataset.kind != "crops" or all(line.polygon for line in example.lines):
            truth.append(record)
    if dataset.kind == "crops":
        yield "labels.tsv", "".join(labels).encode()
    if truth:
        yield "truth.jsonl", "".join(truth).encode()


def _unique(name: str, taken: set[str]) -> str:
    """`name`, numbered if it is taken on a file system that ignores case. The result becomes taken."""
    candidate, number = name, 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{name}-{number}"
    taken.add(candidate.casefold())
    return candidate


def _write(out: Path, files: dict[str, bytes]) -> None:
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{out.name}.", dir=out.parent))
    try:
        for name, content in files.items():
            path = scratch / "pack" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        if out.exists():
            out.rmdir()
        (scratch / "pack").rename(out)
    finally:
        shutil.rmtree(scratch)
