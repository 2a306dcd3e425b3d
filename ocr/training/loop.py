"""The training loop: a run of a set length that checkpoints, resumes, reports and validates."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from core_ml import nn
from core_ml.nn.optimisers import AdamW, Muon, Optimiser
from ocr.errors import InputError
from ocr.storage import Part, open_part, prefixed, save_part
from ocr.training.gradients import array_module, batches_per_step, gradients
from ocr.training.task import Task

CHECKPOINTS = "checkpoints"
CHECKPOINT_SECONDS = 60
VALIDATION_SECONDS = 600


@dataclass(frozen=True)
class Settings:
    minutes: float  # the length of the whole run, its resumed parts included
    jobs: int = 1
    device: str = "cpu"
    seed: int = 0
    rate: float = 1.0  # times the usual learning rates


@dataclass
class Progress:
    steps: int = 0
    batches: int = 0
    minutes: float = 0.0
    core_minutes: float = 0.0
    loss: float = 0.0  # a running mean
    validations: list[dict[str, float]] = field(default_factory=list)


def rate_factor(step: int, done: float) -> float:
    """Warm up, hold, then fall to nothing over the last 60% of the run."""
    return min(1.0, step / 60, max(1 - done, 0) / 0.6 + 0.005)


def make_optimisers(network: nn.Layer) -> dict[str, Optimiser]:
    """Muon for the hidden matrices; AdamW for vectors, and for the layers that touch pixels or give scores."""
    parameters = network.parameters()
    matrices = [(name, value) for name, value in parameters.items() if value.ndim == 2]
    hidden = {name: value for name, value in matrices[:-1] if min(value.shape) >= 32}
    rest = {name: value for name, value in parameters.items() if name not in hidden}
    return {"muon": Muon(hidden, 0.01, decay=0.04), "adam": AdamW(rest, 0.002, decay=0.02)}


class Run:
    """Trains a task's network into `folder`. `report` gets a line of text at each checkpoint."""

    def __init__(self, task: Task, folder: Path, settings: Settings, report: Callable[[str], None]) -> None:
        self.task, self.folder, self.settings, self.report = task, folder, settings, report
        self.network = copy.deepcopy(task.network).convert(array_module(settings.device).asarray)
        self.optimisers = make_optimisers(self.network)
        self.progress = Progress()

    def resume(self) -> None:
        with open_part(self.folder / CHECKPOINTS, self.task.name) as part:
            self.progress = Progress(**part.description["progress"])
            for name, array in self._state().items():
                array[...] = nn.module_of(array).asarray(part.arrays[name])
        self._update_task()

    def train(self) -> Progress:
        settings, progress, marks = self.settings, self.progress, (*self.task.phases[1:], 1.0)
        self._clock = time.monotonic()
        for phase, end in enumerate(marks):
            if progress.minutes >= end * settings.minutes:
                continue
            source = self.task.source(phase)
            with gradients(self.network, self.task.learn, source, settings.seed, settings.jobs, settings.device) as of:
                saved = progress.minutes
                while True:
                    self._step(*of(progress.steps + 1))
                    if progress.minutes >= end * settings.minutes:
                        break
                    if 60 * (progress.minutes - saved) >= CHECKPOINT_SECONDS:
                        saved = progress.minutes
                        self._checkpoint()
            self._checkpoint()
        self._publish()
        return progress

    def _step(self, loss: float, found: dict[str, nn.Array]) -> None:
        progress, settings = self.progress, self.settings
        if not math.isfinite(loss):
            raise InputError(f"training diverged at step {progress.steps + 1}; the last checkpoint is intact")
        progress.steps += 1
        progress.batches += batches_per_step(settings.device, settings.jobs)
        progress.loss += (loss - progress.loss) / min(progress.steps, 100)
        factor = settings.rate * rate_factor(progress.steps, progress.minutes / settings.minutes)
        for optimiser in self.optimisers.values():
            optimiser.step(found, progress.steps, factor)
        minutes = (time.monotonic() - self._clock) / 60
        self._clock += 60 * minutes
        progress.minutes += minutes
        progress.core_minutes += minutes * settings.jobs

    def _state(self) -> dict[str, nn.Array]:
        state = prefixed("network", self.network.state())
        for name, optimiser in self.optimisers.items():
            state |= prefixed(name, optimiser.state)
        return state

    def _update_task(self) -> None:
        self.task.network.load({name: _on_cpu(array) for name, array in self.network.state().items()})

    def _checkpoint(self) -> None:
        progress = self.progress
        self._update_task()
        self.report(
            f"{progress.minutes:.1f} of {self.settings.minutes:g} min, step {progress.steps}, loss {progress.loss:.4f}"
        )
        last = progress.validations[-1]["minutes"] if progress.validations else 0
        if 60 * (progress.minutes - last) >= VALIDATION_SECONDS and progress.minutes < self.settings.minutes:
            self._publish()
        arrays = {name: _on_cpu(array) for name, array in self._state().items()}
        description = {"progress": asdict(progress), "settings": asdict(self.settings)}
        save_part(self.folder / CHECKPOINTS, self.task.name, Part(description, arrays))

    def _publish(self) -> None:
        """Validate, and write the network as it now is into the model."""
        scores = self.task.validate()
        self.progress.validations.append({"minutes": round(self.progress.minutes, 2), **scores})
        self.report("validation: " + ", ".join(f"{name} {score:.1f}" for name, score in scores.items()))
        record: dict[str, Any] = asdict(self.progress)
        self.task.export(self.folder, record)


def _on_cpu(array: nn.Array) -> np.ndarray:
    return array if isinstance(array, np.ndarray) else array.get()
