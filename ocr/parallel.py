"""One ordered, streaming map: in this process, over this machine's cores, or on a Dask cluster.

    with workers(jobs, scheduler) as run:
        for result in run(function, items):
            ...

The function, the items and the results must be picklable. `Prepared` loads a model once a worker.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any, Protocol

from ocr.pools import Outcome, Pool, ProcessPool
from ocr.threads import available_cores

CHUNK_SECONDS = 0.05  # quick items travel together, in chunks of about this much work
MAX_CHUNK = 64
CHUNKS_AHEAD = 4  # a worker: how far the others may run ahead of a slow item


class WorkerDied(ChildProcessError):
    """A worker crashed or was killed, as happens when memory runs out."""


class Run(Protocol):
    def __call__[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item], lost: Callable[[Item], Result] | None = None
    ) -> Iterator[Result]:
        """`map(function, items)`, which takes only a bounded number of items ahead of the results.

        An item whose worker died gives `lost(item)`, called in this process; without `lost` it raises `WorkerDied`.
        """


class Prepared[State, Item, Result]:
    """The function `item -> function(setup(), item)`, where `setup` runs once in each process."""

    def __init__(self, setup: Callable[[], State], function: Callable[[State, Item], Result]) -> None:
        self._setup, self._function = setup, function
        self._state: list[State] = []
        self._lock = threading.Lock()

    def state(self) -> State:
        """What `setup` gives. Calling this before a run shows errors early, and forked workers inherit the result."""
        with self._lock:
            if not self._state:
                self._state.append(self._setup())
            return self._state[0]

    def __call__(self, item: Item) -> Result:
        return self._function(self.state(), item)

    def __reduce__(self) -> tuple[Any, ...]:
        return Prepared, (self._setup, self._function)


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Run]:
    """A `Run` on `jobs` cores (default: all) or on the cluster at `scheduler`. Leaving the block stops all its work."""
    cores = jobs or available_cores()
    with ExitStack() as stack:
        start: Callable[[Callable[[Any], Any]], Pool] = partial(ProcessPool, cores)
        if scheduler is not None:
            from ocr.cluster import ClusterPool, connect

            start = partial(ClusterPool, stack.enter_context(connect(scheduler)))

        def run[Item, Result](
            function: Callable[[Item], Result], items: Iterable[Item], lost: Callable[[Item], Result] | None = None
        ) -> Iterator[Result]:
            rest = iter(items)
            first = list(islice(rest, 2))
            if scheduler is None and (cores == 1 or len(first) < 2):
                return map(function, chain(first, rest))
            return stack.enter_context(closing(_in_order(partial(start, function), chain(first, rest), lost)))

        yield run


def _in_order[Item, Result](
    start: Callable[[], Pool], items: Iterator[Item], lost: Callable[[Item], Result] | None
) -> Generator[Result, None, None]:
    # A chunk is known by the position of its first item.
    running: dict[int, list[Item]] = {}
    finished: dict[int, Outcome] = {}
    suspects: deque[tuple[int, list[Item]]] = deque()  # the items of a chunk whose worker died, to be tried singly
    taken, given, size = 0, 0, 1
    with closing(start()) as pool:
        while True:
            while len(running) < pool.slots:
                if suspects:
                    position, chunk = suspects.popleft()
                elif len(running) + len(finished) < CHUNKS_AHEAD * pool.slots and (chunk := list(islice(items, size))):
                    position, taken = taken, taken + len(chunk)
                else:
                    break
                running[position] = chunk
                pool.submit(position, chunk)
            if given in finished:
                done = finished.pop(given)
                given += len(done.results)
                yield from done.results
                if done.error is not None:
                    raise done.error
                continue
            if not running:
                return
            position, outcome = pool.collect()
            chunk = running.pop(position)
            if outcome is not None:
                finished[position] = outcome
                fitting = int(CHUNK_SECONDS * len(chunk) / max(outcome.seconds, 1e-6))
                size = max(1, min(fitting, 2 * size, MAX_CHUNK))
            elif len(chunk) > 1:
                suspects.extend((position + offset, [item]) for offset, item in enumerate(chunk))
            elif lost is None:
                finished[position] = Outcome([], WorkerDied(f"a worker died on item {position + 1}"))
            else:
                finished[position] = Outcome([lost(chunk[0])])
