"""What the training loop needs to know about the thing that it trains."""

from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from typing import Any, Protocol

from core_ml import nn

Batch = Mapping[str, Any]  # named arrays
Learn = Callable[[Any, Batch], float]  # runs a network forward and backward over a batch, and gives the loss


class Source(Protocol):
    """Makes batches. Worker processes each get a copy."""

    @property
    def gpu_size(self) -> int:
        """The `size` of batch that keeps a GPU busy."""

    def batch(self, rng: Random, size: int = 1) -> Batch:
        """`size` times as much as suits a core."""


class Task(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def learn(self) -> Learn: ...

    @property
    def network(self) -> nn.Layer:
        """On the CPU. The loop brings it up to date before it calls a method here."""

    @property
    def phases(self) -> tuple[float, ...]:
        """The shares of the run, from 0, at which `source` is called anew."""

    def reshape(self, parts: Mapping[str, Any]) -> None:
        """Take these as the network's children: a run resumes with its own layers, whatever the defaults now are."""

    def source(self, phase: int) -> Source: ...

    def validate(self) -> dict[str, float]:
        """Scores from 0 to 100 by the name of their data, the one that matters most first."""

    def export(self, folder: Path, record: dict[str, Any]) -> None:
        """Write the network as part of a model, with the record of its training."""

    def finish(self, folder: Path) -> None:
        """Leave anything else that the user should see."""
