"""The workers of a Dask cluster, behind `ocr.parallel`."""

import logging
import pickle
import queue
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from ocr.errors import InputError
from ocr.pools import Outcome, apply
from ocr.threads import claim_process, is_claimed

try:
    from distributed import Client, Future, KilledWorker
    from distributed.comm import CommClosedError
except ImportError as error:
    raise InputError("a scheduler needs Dask: install photo-ocr with its `cluster` extra") from error

CONNECT_SECONDS = 4
WORKERLESS_SECONDS = 30  # how long a cluster may be without any worker, as it is while they start or restart


@contextmanager
def connect(address: str) -> Iterator[Client]:
    if is_claimed():  # Dask would log a traceback beside our one line
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: cannot reach a Dask scheduler: {error}") from error
    try:
        yield client
    finally:
        client.close()


class ClusterPool:
    """Dask itself gives a dead worker's chunks to the others, and gives up on one that kills several."""

    def __init__(self, client: Client, function: Callable[[Any], Any]) -> None:
        self._client, self._address = client, client.scheduler.address
        self.slots = 2 * self._threads()
        # As the result of a task, the function travels to each worker once, and outlives any of them.
        self._function = client.submit(_unpack, pickle.dumps(function), pure=False)
        self._keys: dict[Future, int] = {}
        self._done: queue.SimpleQueue[Future] = queue.SimpleQueue()

    def submit(self, key: int, chunk: list[Any]) -> None:
        # Pickled, since Dask would take tuples and strings among the items for tasks and keys.
        future = self._client.submit(_apply, self._function, pickle.dumps(chunk), pure=False, priority=-key)
        self._keys[future] = key
        future.add_done_callback(self._done.put)

    def collect(self) -> tuple[int, Outcome | None]:
        while True:
            try:
                future = self._done.get(timeout=1)
                break
            except queue.Empty:
                self.slots = 2 * self._threads()
        key = self._keys.pop(future)
        try:
            return key, future.result()
        except KilledWorker:
            return key, None
        except (CancelledError, CommClosedError) as error:
            raise ConnectionError(f"{self._address}: the scheduler is gone") from error
        except Exception as error:  # not the function's own, which are part of the outcome
            cause = f"do the scheduler and all workers have this version of photo-ocr? {error!r}"
            raise ConnectionError(f"{self._address}: the cluster cannot run the work: {cause}") from error

    def close(self) -> None:
        for future in (*self._keys, self._function):
            future.release()

    def _threads(self) -> int:
        deadline = time.monotonic() + WORKERLESS_SECONDS
        while not (threads := sum(self._client.nthreads().values())):
            if time.monotonic() > deadline:
                raise ConnectionError(f"{self._address}: the cluster has no workers")
            time.sleep(0.1)
        return threads


def _unpack(function: bytes) -> Callable[[Any], Any]:
    return pickle.loads(function)


def _apply(function: Callable[[Any], Any], chunk: bytes) -> Outcome:
    claim_process()
    return apply(function, pickle.loads(chunk))
