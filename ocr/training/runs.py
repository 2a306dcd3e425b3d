"""Start or resume a run, and leave a complete model."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ocr.errors import InputError
from ocr.model import built
from ocr.storage import has_part, open_part, save_part
from ocr.training.gradients import array_module
from ocr.training.loop import CHECKPOINTS, Run
from ocr.training.plan import Plan
from ocr.training.summary import plot_curves, summary
from ocr.training.tasks import Report, base_model, make_task


def train(part: str, folder: Path, report: Report, resume: bool = False, **options: Any) -> str:
    """Train the "detector" or the "reader" into the model in `folder`, and say how it went.

    `options` are fields of `Plan`. When a run is resumed, they replace those that it was started with.
    """
    resuming = has_part(folder / CHECKPOINTS, part)
    if resuming and not resume:
        raise InputError(f"{folder}: a {part} was trained here; go on with --resume, or name another folder")
    plan = replace(_stored_plan(folder, part) if resuming else Plan(part), **options)
    if not (plan.from_scratch or plan.data or plan.fonts or plan.add_chars or plan.materials):
        wanted = "there is no checkpoint to resume" if resume else "there is nothing new to learn from"
        raise InputError(f"{folder}: {wanted}; give --data, --fonts, --add-chars or --from-scratch")
    if not resuming and has_part(folder, part) and not _same_part(folder, base_model(plan), part):
        raise InputError(f"{folder}: it holds another {part}, which would be lost; name another folder")
    array_module(plan.device)
    task = make_task(plan, report)
    if resuming and (parts := _stored_network(folder, part)):
        task.reshape(parts)
    run = Run(task, folder, plan, report)
    if resuming:
        run.resume()
    other = "reader" if part == "detector" else "detector"
    if not has_part(folder, other) and has_part(base_model(plan), other):
        with open_part(base_model(plan), other) as stored:
            save_part(folder, other, stored)
    progress = run.train()
    plot_curves(part, progress, folder / f"{part}-curves.png")
    return summary(part, progress, plan.from_scratch)


def _stored_plan(folder: Path, part: str) -> Plan:
    with open_part(folder / CHECKPOINTS, part) as stored:
        return Plan(**stored.description["plan"])


def _stored_network(folder: Path, part: str) -> dict[str, Any] | None:
    """The layers of the checkpoint or, if it does not describe them, of the model that its run wrote."""
    for place in (folder / CHECKPOINTS, folder):
        if has_part(place, part):
            with open_part(place, part) as stored:
                if "network" in stored.description:
                    return built(stored.description["network"])
    return None


def _same_part(one: Path, other: Path, part: str) -> bool:
    """Whether two folders hold the same weights: their archives are named after their contents."""
    if not has_part(other, part):
        return False
    with open_part(one, part) as a, open_part(other, part) as b:
        return bool(a.description["arrays"] == b.description["arrays"])
