"""Where a step's gradient is computed: here, across the cores, or on a GPU that the cores feed."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import Any

import numpy as np

from core_ml import nn
from core_ml.mapreduce import map_reduce
from ocr.errors import InputError
from ocr.threads import limit_threads
from ocr.training.task import Batch, Learn, Source

Gradients = Callable[[int], tuple[float, dict[str, nn.Array]]]  # a step's number -> its loss and gradients
GPU_BATCHES = 4  # batches averaged in a step on the GPU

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


def batches_per_step(device: str, jobs: int) -> int:
    return jobs if device == "cpu" else GPU_BATCHES


@contextmanager
def gradients(
    network: nn.Layer, learn: Learn, source: Source, seed: int, jobs: int, device: str
) -> Iterator[Gradients]:
    """The function from a step's number to its gradients. The number and `seed` decide its data."""
    count = batches_per_step(device, jobs)

    def seeds(step: int) -> list[str]:
        return [f"{seed}/{step}/{i}" for i in range(count)]

    if device == "cpu" and jobs == 1:
        yield lambda step: (learn(network, source.batch(Random(seeds(step)[0]))), network.gradients())
        return
    shared = (source, learn, network if device == "cpu" else None)
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=shared)
    try:
        if device == "cpu":
            yield lambda step: _across_cores(network, seeds(step), pool)
        else:
            xp, ahead = array_module(device), 2 + 2 * jobs // count
            made: dict[str, Any] = {}

            def on_device(step: int) -> tuple[float, dict[str, nn.Array]]:
                wanted = (key for later in range(step, step + ahead) for key in seeds(later))
                made.update({key: pool.submit(_batch, key) for key in wanted if key not in made})
                batches = [{k: xp.asarray(v) for k, v in made.pop(key).result().items()} for key in seeds(step)]
                loss, flat = map_reduce(partial(_flat_gradient, network, learn), batches)
                return loss, _unpacked(network, flat)

            yield on_device
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(source: Source, learn: Learn, network: nn.Layer | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    limit_threads(1)
    _worker.update(source=source, learn=learn, network=network)


def _batch(seed: str) -> Batch:
    return _worker["source"].batch(Random(seed))


def _across_cores(network: nn.Layer, seeds: list[str], pool: ProcessPoolExecutor) -> tuple[float, dict[str, nn.Array]]:
    loss, flat = map_reduce(partial(_worker_gradient, network.state()), seeds, pool)
    return loss, _unpacked(network, flat)


def _worker_gradient(state: dict[str, np.ndarray], seed: str) -> tuple[float, np.ndarray]:
    return _flat_gradient(_worker["network"].load(state), _worker["learn"], _batch(seed))


def _flat_gradient(network: nn.Layer, learn: Learn, batch: Batch) -> tuple[float, nn.Array]:
    """One vector in the order of the network's state: each parameter's gradient, and each buffer's new value."""
    loss = learn(network, batch)
    arrays = [array.ravel() for array in (network.state() | network.gradients()).values()]
    return loss, nn.module_of(arrays[0]).concatenate(arrays)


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
