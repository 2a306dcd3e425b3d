"""How many cores a process uses. Only commands and their workers call this: importing `ocr` changes nothing."""

import os
import sys
from functools import cache

_THREAD_VARIABLES = (
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def limit_threads(count: int) -> None:
    """Limit BLAS and OpenCV, for the whole process."""
    import cv2
    from threadpoolctl import threadpool_limits

    threadpool_limits(count)
    cv2.setNumThreads(count)


@cache
def claim_process() -> None:
    """Make this a process of one thread. Before NumPy is imported, that keeps BLAS from starting any others."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    if "numpy" in sys.modules:
        limit_threads(1)


def is_claimed() -> bool:
    return claim_process.cache_info().currsize > 0
