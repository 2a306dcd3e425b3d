"""Where a step's gradient is computed: here, across the cores, or on a GPU that the cores feed."""

import multiprocessing
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from core_ml import nn
from core_ml.mapreduce import map_reduce
from ocr.errors import InputError
from ocr.threads import limit_threads
from ocr.training.feeding import feed, stored
from ocr.training.task import Learn, Source

Gradients = Callable[[int], tuple[float, dict[str, nn.Array]]]  # a step's number -> its loss and gradients

_worker: dict[str, Any] = {}


def array_module(device: str) -> Any:
    if device == "cpu":
        return np
    try:
        import cupy

        cupy.zeros(1)
    except (ImportError, RuntimeError) as error:
        raise InputError(f"--device cuda needs an NVIDIA GPU and the 'cuda' extra (CuPy): {error}") from error
    return cupy


@contextmanager
def gradients(
    network: nn.Layer, learn: Learn, source: Source, seed: str, jobs: int, device: str
) -> Iterator[Gradients]:
    """The function from a step's number to its gradients. On the CPU, the number and `seed` decide its data."""
    if device == "cpu" and jobs == 1:
        yield lambda step: (learn(network, source.batch(Random(f"{seed}/{step}/0"))), network.gradients())
        return
    shared = (source, learn, network if device == "cpu" else None)
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)  # forked workers share photos
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pool = ProcessPoolExecutor(jobs, context, _start_worker, shared)
        stack.callback(pool.shutdown, cancel_futures=True)
        if device == "cpu":
            yield lambda step: _across_cores(network, [f"{seed}/{step}/{i}" for i in range(jobs)], pool)
        else:
            xp = array_module(device)
            batches = feed(lambda n: pool.submit(_large_batch, f"{seed}/{n}", folder / str(n)), 3 * jobs)
            yield lambda _: (learn(network, {k: xp.asarray(v) for k, v in next(batches).items()}), network.gradients())


def _start_worker(source: Source, learn: Learn, network: nn.Layer | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    limit_threads(1)
    _worker.update(source=source, learn=learn, network=network)


def _large_batch(seed: str, path: Path) -> Path:
    source = _worker["source"]
    return stored(source.batch(Random(seed), source.gpu_size), path)


def _across_cores(network: nn.Layer, seeds: list[str], pool: ProcessPoolExecutor) -> tuple[float, dict[str, nn.Array]]:
    loss, flat = map_reduce(partial(_flat_gradient, network.state()), seeds, pool)
    return loss, _unpacked(network, flat)


def _flat_gradient(state: dict[str, np.ndarray], seed: str) -> tuple[float, np.ndarray]:
    """One vector in the order of the network's state: each parameter's gradient, and each buffer's new value."""
    network = _worker["network"].load(state)
    loss = _worker["learn"](network, _worker["source"].batch(Random(seed)))
    return loss, np.concatenate([array.ravel() for array in (network.state() | network.gradients()).values()])


def _unpacked(network: nn.Layer, flat: nn.Array) -> dict[str, nn.Array]:
    """Store the buffers of an averaged `_flat_gradient`, and return its gradients."""
    parameters, found, start = network.parameters(), {}, 0
    for name, array in network.state().items():
        value, start = flat[start : start + array.size].reshape(array.shape), start + array.size
        if name in parameters:
            found[name] = value
        else:
            array[...] = value
    return found
