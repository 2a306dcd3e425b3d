import multiprocessing
import os
import signal
import uuid
from itertools import count, islice

import pytest

from ocr.parallel import CHUNKS_AHEAD, MAX_CHUNK, Prepared, WorkerDied, workers


def fragile(number):
    if number == 300:
        os.kill(os.getpid(), signal.SIGKILL)
    return 600 // (number - 600)


def stamp(state, item):
    return os.getpid(), state


@pytest.mark.parametrize(("jobs", "items"), [(1, 5), (4, 1)])
def test_one_job_or_one_item_starts_no_process(jobs, items):
    with workers(jobs) as run:
        assert set(run(lambda _: os.getpid(), range(items))) == {os.getpid()}


def test_results_stream_in_order_from_an_endless_input_and_no_worker_is_left():
    taken, before = count(), set(multiprocessing.active_children())
    with workers(2) as run:
        assert list(islice(run(str, taken), 3000)) == list(map(str, range(3000)))
    assert next(taken) <= 3000 + (2 * CHUNKS_AHEAD + 1) * MAX_CHUNK
    assert set(multiprocessing.active_children()) == before


def test_a_dead_worker_costs_one_item():
    with workers(2) as run:
        results = list(run(fragile, range(500), lost=str))
    assert results == ["300" if number == 300 else fragile(number) for number in range(500)]


@pytest.mark.parametrize(("start", "error"), [(200, WorkerDied), (500, ZeroDivisionError)])
def test_an_error_comes_after_the_results_before_it(start, error):
    results = []
    with workers(2) as run, pytest.raises(error):
        for result in run(fragile, range(start, start + 150)):
            results.append(result)
    assert results == [fragile(number) for number in range(start, start + 100)]


def test_the_setup_runs_once_a_worker():
    with workers(2) as run:
        stamps = set(run(Prepared(uuid.uuid4, stamp), range(200)))
    assert len(stamps) == len({pid for pid, _ in stamps}) == 2
