"""How many cores a process uses. Only commands and their workers call this: importing `ocr` changes nothing."""

import ctypes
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
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # glibc's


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
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        # Left alone, malloc gives each of a network's temporaries back to the system and faults it in again.
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 128 << 20)


def is_claimed() -> bool:
    return claim_process.cache_info().currsize > 0
