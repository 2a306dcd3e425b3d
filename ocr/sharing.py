"""Several threads on one page. The networks spend their time in NumPy, which lets other threads run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

MOST_THREADS = 4  # each holds a piece of the page in memory, and more gain little

_map: ContextVar[Callable[..., Iterator[Any]]] = ContextVar("map", default=map)


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Share the work of each page that this thread reads within the block. The result is the same."""
    if count < 2:
        yield
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(count, MOST_THREADS)) as executor:
        token = _map.set(executor.map)
        try:
            yield
        finally:
            _map.reset(token)


def shared_map[Item, Result](function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return list((_map.get() if len(items) > 1 else map)(function, items))
