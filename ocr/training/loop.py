"""The training loop: a run of a set length that checkpoints, resumes, reports and validates."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from core_ml import nn
from core_ml.nn.optimisers import AdamW, Muon, Optimiser
from ocr.errors import InputError
from ocr.model import layers_of
from ocr.storage import Part, open_part, prefixed, save_part
from ocr.training.gradients import array_module, gradients
from ocr.training.plan import Plan
from ocr.training.task import Source, Task

CHECKPOINTS = "checkpoints"
CHECKPOINT_MINUTES = 1.0
VALIDATION_MINUTES = 10.0  # or a sixth of the run, if that is less
LEAST_VALIDATION_MINUTES = 0.25


@dataclass(frozen=True)
class Validation:
    minutes: float
    loss: float
    scores: dict[str, float]


@dataclass
class Progress:
    steps: int = 0
    batches: int = 0
    minutes: float = 0.0
    core_minutes: float = 0.0  # minutes times jobs
    loss: float = 0.0  # a running mean
    validations: list[Validation] = field(default_factory=list)
    best: int = 0  # the validation whose weights are in the model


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
    """Trains a task's network into `folder`. `report` gets a line of text at each checkpoint.

    From scratch, the model in the folder has the latest validated weights; otherwise, the best.
    """

    def __init__(self, task: Task, folder: Path, plan: Plan, report: Callable[[str], None]) -> None:
        self.task, self.folder, self.plan, self.report = task, folder, plan, report
        self.network = copy.deepcopy(task.network).convert(array_module(plan.device).asarray)
        self.optimisers = make_optimisers(self.network)
        self.progress = Progress()

    def resume(self) -> None:
        with open_part(self.folder / CHECKPOINTS, self.task.name) as part:
            stored = part.description["progress"]
            self.progress = Progress(**stored | {"validations": [Validation(**v) for v in stored["validations"]]})
            for name, array in self._state().items():
                array[...] = nn.module_of(array).asarray(part.arrays[name])
        self._update_task()

    def train(self) -> Progress:
        plan, progress = self.plan, self.progress
        if not progress.steps:
            self._save()
        if not progress.validations and not plan.from_scratch:
            self._validate()
        self._clock = time.monotonic()
        for phase, share in enumerate((*self.task.phases[1:], 1.0)):
            if progress.minutes < share * plan.minutes:
                self._train_until(share * plan.minutes, self.task.source(phase))
        self._validate()
        self._save()
        self.task.finish(self.folder)
        return progress

    def _train_until(self, end: float, source: Source) -> None:
        plan, progress = self.plan, self.progress
        between = min(VALIDATION_MINUTES, max(plan.minutes / 6, LEAST_VALIDATION_MINUTES))
        on_cpu = plan.device == "cpu"
        seed, batches = (str(plan.seed), plan.jobs) if on_cpu else (f"{plan.seed}/{progress.steps}", source.gpu_size)
        with gradients(self.network, self.task.learn, source, seed, plan.jobs, plan.device) as at_step:
            while progress.minutes < end:
                pause = min(end, progress.minutes + min(CHECKPOINT_MINUTES, between))
                while progress.minutes < pause:
                    self._step(*at_step(progress.steps + 1))
                    progress.batches += batches
                self._update_task()
                self.report(
                    f"{progress.minutes:.1f} of {plan.minutes:g} min, step {progress.steps}, loss {progress.loss:.3f}"
                )
                last = progress.validations[-1].minutes if progress.validations else 0
                if last + between <= progress.minutes < plan.minutes - between / 2:
                    self._validate()
                self._save()

    def _step(self, loss: float, found: dict[str, nn.Array]) -> None:
        progress, plan = self.progress, self.plan
        if not math.isfinite(loss):
            raise InputError(f"training diverged at step {progress.steps + 1}; the last checkpoint is intact")
        progress.steps += 1
        progress.loss += (loss - progress.loss) / min(progress.steps, 100)
        factor = plan.rate * rate_factor(progress.steps, progress.minutes / plan.minutes)
        for optimiser in self.optimisers.values():
            optimiser.step(found, progress.steps, factor)
        minutes = (time.monotonic() - self._clock) / 60
        self._clock += 60 * minutes
        progress.minutes += minutes
        progress.core_minutes += minutes * plan.jobs

    def _state(self) -> dict[str, nn.Array]:
        state = prefixed("network", self.network.state())
        for name, optimiser in self.optimisers.items():
            state |= prefixed(name, optimiser.state)
        return state

    def _update_task(self) -> None:
        self.task.network.load({name: _on_cpu(array) for name, array in self.network.state().items()})

    def _save(self) -> None:
        arrays = {name: _on_cpu(array) for name, array in self._state().items()}
        description = {"progress": asdict(self.progress), "plan": asdict(self.plan), "network": layers_of(self.network)}
        save_part(self.folder / CHECKPOINTS, self.task.name, Part(description, arrays))

    def _validate(self) -> None:
        progress, scores = self.progress, {name: round(score, 2) for name, score in self.task.validate().items()}
        self.report("validation: " + ", ".join(f"{name} {score:.1f}" for name, score in scores.items()))
        progress.validations.append(Validation(round(progress.minutes, 2), round(progress.loss, 4), scores))
        name = next(iter(scores))
        if self.plan.from_scratch or scores[name] >= progress.validations[progress.best].scores.get(name, 0):
            progress.best = len(progress.validations) - 1
            counts = {
                "device": self.plan.device,
                "minutes": round(progress.minutes, 1),
                "steps": progress.steps,
                "batches": progress.batches,
                "core_minutes": round(progress.core_minutes, 1),
            }
            self.task.export(self.folder, {"from_scratch": self.plan.from_scratch, **counts, "validation": scores})


def _on_cpu(array: nn.Array) -> np.ndarray:
    return array if isinstance(array, np.ndarray) else array.get()
