"""Make labelled images on all cores, and write them in order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol

from ocr.datasets.output import Entry, check_folder, write_entries
from ocr.datasets.writing import Kind, LabelledImage, Layout
from ocr.parallel import Prepared, workers
from ocr.synthesis import preview
from synth.fonts import Face

_CROPS_AT_ONCE = 64  # written together

Made = tuple[int, LabelledImage] | str  # an image with its number in the dataset, or why there is none


class Maker(Protocol):
    """Does a task in any process, with the same result."""

    @property
    def problems(self) -> Sequence[str]:
        """The inputs that it had to leave out from the start."""

    def make(self, task: Any) -> list[Made]: ...

    def faces(self) -> Sequence[Face]:
        """Faces that can write its labels in a preview."""


@dataclass(frozen=True)
class Output:
    folder: Path
    exports: tuple[str, ...] = ()
    image_format: str | None = None  # by default JPEG, or PNG for Tesseract
    overwrite: bool = False
    preview: Path | None = None

    def check(self) -> None:
        check_folder(self.folder, self.overwrite, self.preview)

    def layout(self, kind: Kind) -> Layout:
        return Layout(kind, self.exports, self.image_format or ("png" if "tesseract" in self.exports else "jpg"))


@dataclass(frozen=True)
class Running:
    """Where the work is done, and who hears of it."""

    on_error: Callable[[str], None]  # is told of each input that is left out
    jobs: int = 1
    scheduler: str | None = None
    progress: Callable[[Iterable[Any], int], Iterable[Any]] | None = None


@dataclass(frozen=True)
class Plan:
    setup: Callable[[], Maker]  # runs once in each process
    tasks: Callable[[], Iterable[Any]]
    total: int  # examples
    layout: Layout


def run(plan: Plan, out: Output, how: Running) -> int:
    """Write the dataset, and return how many examples it has."""
    work, crops = Prepared(plan.setup, partial(_entries, plan.layout)), plan.layout.kind == "crops"
    maker = work.state()
    for problem in maker.problems:
        how.on_error(problem)
    if out.preview:
        made = (item[1] for task in plan.tasks() for item in maker.make(task) if not isinstance(item, str))
        preview.write_sheet(out.preview, made, crops, maker.faces())
    with workers(how.jobs, how.scheduler) as parallel:
        results: Iterable[Entry | str] = chain.from_iterable(parallel(work, plan.tasks()))
        entries = _reported(how.progress(results, plan.total) if how.progress else results, how.on_error)
        batches = iter(lambda: list(islice(entries, _CROPS_AT_ONCE if crops else 1)), [])
        return write_entries(out.folder, batches, out.overwrite, out.preview)


def _entries(layout: Layout, maker: Maker, task: Any) -> list[Entry | str]:
    return [made if isinstance(made, str) else layout.entry(*made) for made in maker.make(task)]


def _reported(results: Iterable[Entry | str], on_error: Callable[[str], None]) -> Iterator[Entry]:
    """The entries. Each failure is reported once, however many examples it cost."""
    last = None
    for result in results:
        if not isinstance(result, str):
            yield result
        elif result != last:
            on_error(last := result)
