"""Worker processes on this machine, behind `ocr.parallel`. Unlike `ProcessPoolExecutor`, they outlive a dead one."""

import multiprocessing
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ocr.threads import claim_process


class Outcome(NamedTuple):
    """What came of a chunk: the results up to the first error, if there was one."""

    results: list[Any]
    error: Exception | None = None
    seconds: float = 0.0


class Pool(Protocol):
    """Applies one function to chunks of items."""

    slots: int  # how many chunks it takes at once

    def submit(self, key: int, chunk: list[Any]) -> None: ...

    def collect(self) -> tuple[int, Outcome | None]:
        """Wait for any chunk. Its outcome is None if its worker died."""

    def close(self) -> None: ...


def apply(function: Callable[[Any], Any], chunk: list[Any]) -> Outcome:
    start, results = time.perf_counter(), []
    try:
        for item in chunk:
            results.append(function(item))
    except Exception as error:
        error.add_note(f"In a worker:\n{''.join(traceback.format_tb(error.__traceback__))}")
        return Outcome(results, error)
    return Outcome(results, None, time.perf_counter() - start)


class ProcessPool:
    """Starts its workers as they are needed. Each has its own pipe and one chunk at a time, so no lock is shared."""

    def __init__(self, slots: int, function: Callable[[Any], Any]) -> None:
        self.slots, self._function = slots, function
        self._processes: dict[Connection, BaseProcess] = {}
        self._busy: dict[Connection, int] = {}

    def submit(self, key: int, chunk: list[Any]) -> None:
        idle = (pipe for pipe, process in self._processes.items() if pipe not in self._busy and process.is_alive())
        pipe = next(idle, None) or self._start()
        self._busy[pipe] = key
        with suppress(ConnectionError):  # `collect` finds the worker dead
            pipe.send(chunk)

    def collect(self) -> tuple[int, Outcome | None]:
        ready = wait(list(self._busy))
        pipe = next(pipe for pipe in self._busy if pipe in ready)
        key = self._busy.pop(pipe)
        try:
            return key, pipe.recv()
        except (EOFError, OSError):
            pipe.close()
            self._processes.pop(pipe).join()
            return key, None

    def close(self) -> None:
        for pipe, process in self._processes.items():
            if pipe in self._busy:
                process.terminate()
            pipe.close()
        for process in self._processes.values():
            process.join(1)
            process.kill()
            process.join()

    def _start(self) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        process: BaseProcess
        if _is_single_threaded():
            inherited = [ours, *self._processes]
            process = multiprocessing.get_context("fork").Process(
                target=_serve, args=(self._function, theirs, inherited)
            )
        else:
            process = multiprocessing.get_context("spawn").Process(target=_serve, args=(self._function, theirs))
        process.daemon = True
        with theirs, _interrupts_held():
            process.start()
            self._processes[ours] = process
        return ours


def _is_single_threaded() -> bool:
    """Whether it is safe to fork, which saves a worker the imports. Threads of C libraries count too."""
    return sum(1 for _ in Path("/proc/self/task").glob("*")) == 1


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Put Ctrl-C off, so that it cannot reach a new worker before that has learnt to ignore it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(function: Callable[[Any], Any], pipe: Connection, inherited: Sequence[Connection] = ()) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinds, so half-written files are removed
    for other in inherited:  # while a copy is open, no worker would notice the parent's end
        other.close()
    claim_process()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(apply(function, pipe.recv()))
