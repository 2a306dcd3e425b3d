"""How many cores a process uses. Only commands and their workers call this: importing `ocr` changes nothing."""

import os


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def limit_threads(count: int) -> None:
    """Limit BLAS and OpenCV, for the whole process."""
    import cv2
    from threadpoolctl import threadpool_limits

    threadpool_limits(count)
    cv2.setNumThreads(count)
