"""Running a pipeline over the images of a dataset, on any number of cores."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from ocr import images
from ocr.datasets import Dataset, Example
from ocr.errors import InputError, describe
from ocr.parallel import Prepared, workers
from ocr.pipeline import Pipeline

type Work[Result] = Callable[[Pipeline, Example, np.ndarray], Result]  # the last is the example's pixels


@dataclass(frozen=True)
class Failure:
    """An image that could not be read. The message names the file and the cause."""

    message: str


@dataclass(frozen=True)
class Runner:
    """`setup` gives the pipeline, once in each worker. With several `jobs` it must be picklable."""

    setup: Callable[[], Pipeline] = Pipeline.load
    jobs: int | None = 1
    scheduler: str | None = None
    progress: Callable[[Iterable[Any], int], Iterable[Any]] = field(default=lambda items, total: items)

    def each[Result](self, work: Work[Result], dataset: Dataset) -> Iterator[Result | Failure]:
        """`work`'s result for each example, in order."""
        task = Prepared(self.setup, partial(_on_pixels, work))
        task.state()
        with workers(self.jobs, self.scheduler) as run:
            yield from self.progress(run(task, dataset.examples, _lost), len(dataset.examples))

    def readable[Result](self, work: Work[Result], dataset: Dataset) -> tuple[list[tuple[Example, Result]], list[str]]:
        """The examples whose image could be read, with their results, and the messages of the others."""
        results = list(zip(dataset.examples, self.each(work, dataset), strict=True))
        failures = [result.message for _, result in results if isinstance(result, Failure)]
        if len(failures) == len(results):
            raise InputError("\n".join([f"{dataset.folder}: none of its images can be read", *failures]))
        return [(example, result) for example, result in results if not isinstance(result, Failure)], failures


def _on_pixels[Result](work: Work[Result], pipeline: Pipeline, example: Example) -> Result | Failure:
    try:
        pixels = images.load(example.image)
    except (InputError, OSError) as error:
        return Failure(describe(error))
    return work(pipeline, example, pixels)


def _lost(example: Example) -> Any:
    return Failure(f"{example.image}: the worker that read it died, perhaps for lack of memory")
