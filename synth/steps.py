"""Work that pauses between its steps, so that many pieces of it can take each step together.

A crop runs through some hundred different NumPy and OpenCV routines once each, on a few thousand pixels. Most of its
time goes on fetching their code into the processor's caches, and crops that take a step in turn share that cost.
"""

from collections.abc import Generator, Sequence

type Steps[Result] = Generator[None, None, Result]


def in_step[Result](works: Sequence[Steps[Result]]) -> list[Result]:
    """Run the works to their ends, a step of each in turn, and give their results."""
    results: dict[int, Result] = {}
    while len(results) < len(works):
        for i, work in enumerate(works):
            if i not in results:
                try:
                    next(work)
                except StopIteration as end:
                    results[i] = end.value
    return [results[i] for i in range(len(works))]
