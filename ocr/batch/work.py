"""What a worker does with one page."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ocr import images
from ocr.api import Settings
from ocr.errors import InputError, describe
from ocr.formats.writer import Picture
from ocr.page import Page
from ocr.pipeline import Pipeline


class Task(NamedTuple):
    name: str
    source: bytes | Path
    key: int
    number: int | None  # of the page, if its source has many

    @property
    def label(self) -> str:
        return self.name if self.number is None else f"{self.name}: page {self.number}"


class Done(NamedTuple):
    page: Page
    picture: Picture | None
    annotation: bytes | None


@dataclass(frozen=True)
class Work:
    settings: Settings
    pictures: bool
    annotations: bool

    def __call__(self, pipeline: Pipeline, task: Task) -> Done | str:
        """The page and its images, or the one line that says why there is none."""
        try:
            return self._read(pipeline, task)
        except InputError as error:
            return describe(error)
        except Exception as error:  # running out of memory, or a fault of ours, must not cost the other files
            return f"{task.label}: could not be read ({type(error).__name__}: {describe(error)})"

    def _read(self, pipeline: Pipeline, task: Task) -> Done:
        scan = images.scan(task.source, task.key, task.label)
        page = self.settings.filtered(pipeline.read_pixels(scan.pixels, self.settings.cropped))
        picture = annotation = None
        if self.pictures:
            from ocr.formats.pdf import picture_of

            picture = picture_of(scan)
        if self.annotations:
            from ocr.formats.annotation import annotated_jpeg

            annotation = annotated_jpeg(scan.pixels, page)
        return Done(replace(page, source=task.name, page=task.number or 1), picture, annotation)


def lost(task: Task) -> Done | str:
    return f"{task.label}: its worker died, perhaps for lack of memory"
