"""Batches for a GPU, which learns faster than the cores can make them."""

import pickle
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from itertools import count
from pathlib import Path

from ocr.training.task import Batch

KEPT = 128  # recent batches that may be used again
USES = 4  # of one batch, at most


def feed(order: Callable[[int], "Future[Path]"], ahead: int) -> Iterator[Batch]:
    """New batches as they are ready and, rather than wait for one, the batch that was used longest ago.

    `order(n)` has the nth batch made and `stored`. At any time, `ahead` of them are on order.
    """
    numbers = count()
    ordered = deque(order(next(numbers)) for _ in range(ahead))
    recent: deque[tuple[Batch, int]] = deque(maxlen=KEPT)
    while True:
        if ordered[0].done() or len(recent) < 0.75 * KEPT:
            path = ordered.popleft().result()
            ordered.append(order(next(numbers)))
            batch, uses = pickle.loads(path.read_bytes()), 0
            path.unlink()
        else:
            batch, uses = recent.popleft()
        if uses + 1 < USES:
            recent.append((batch, uses + 1))
        yield batch


def stored(batch: Batch, path: Path) -> Path:
    """A file in the run's private folder carries megabytes in one read; a pipe would hold up the thread of the GPU."""
    path.write_bytes(pickle.dumps(batch, pickle.HIGHEST_PROTOCOL))
    return path
