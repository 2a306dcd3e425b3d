from collections import Counter
from concurrent.futures import Future
from itertools import islice

import pytest

from ocr.training import feeding


@pytest.mark.parametrize(("ready", "uses"), [(True, 1), (False, feeding.USES)])
def test_batches_are_used_again_only_to_save_waiting(ready, uses, tmp_path):
    def order(number):
        future = Future()
        future.set_result(feeding.stored({"number": number}, tmp_path / str(number)))
        future.done = lambda: ready
        return future

    numbers = [batch["number"] for batch in islice(feeding.feed(order, ahead=3), 1000)]
    assert max(Counter(numbers).values()) == uses
    assert all(len(set(numbers[i : i + 50])) == 50 for i in range(950))
    assert len(list(tmp_path.iterdir())) == 3
