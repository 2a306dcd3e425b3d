"""Sliding windows over channels-last images, and their division into blocks that stay in the processor's cache."""

from collections.abc import Iterator

import numpy as np

from core_ml.nn.base import Array, module_of

Pair = tuple[int, int]
BLOCK_VALUES = 250_000


def pad(x: Array, vertical: Pair, horizontal: Pair) -> Array:
    """Surround images with zeros: (above, below) and (left, right)."""
    if not any(vertical + horizontal):
        return x
    (top, bottom), (left, right), (n, h, w, c) = vertical, horizontal, x.shape
    padded = module_of(x).empty((n, top + h + bottom, left + w + right, c), x.dtype)
    padded[:, :top] = padded[:, top + h :] = padded[:, :, :left] = padded[:, :, left + w :] = 0
    padded[:, top : top + h, left : left + w] = x
    return padded


def window_counts(size: Pair, kernel: Pair, stride: Pair, dilation: Pair) -> Pair:
    rows, columns = ((n - d * (k - 1) - 1) // s + 1 for n, k, s, d in zip(size, kernel, stride, dilation, strict=True))
    return rows, columns


def windows(x: Array, kernel: Pair, stride: Pair, dilation: Pair) -> Array:
    """A view of shape (n, rows, columns, kernel height, kernel width, channels)."""
    image, row, column, channel = x.strides
    shape = (len(x), *window_counts(x.shape[1:3], kernel, stride, dilation), *kernel, x.shape[3])
    strides = (image, row * stride[0], column * stride[1], row * dilation[0], column * dilation[1], channel)
    if isinstance(x, np.ndarray) and x.flags.c_contiguous:  # the same, in a tenth of the time
        return np.ndarray(shape, x.dtype, x, strides=strides)
    return module_of(x).lib.stride_tricks.as_strided(x, shape, strides)


def unrolled(view: Array) -> Array:
    """A copy of some `windows`, one in each row."""
    *grid, height, width, channels = view.shape
    if isinstance(view, np.ndarray) and view.strides[-2:] == (channels * view.itemsize, view.itemsize):
        # NumPy copies a short run several times faster as one opaque value than number by number.
        runs = view.reshape(*grid, height, -1).view(f"V{width * channels * view.itemsize}")
        view = np.ascontiguousarray(runs).view(view.dtype)
    return module_of(view).ascontiguousarray(view).reshape(-1, height * width * channels)


def blocks(x: Array, shape: tuple[int, int, int], values: int) -> Iterator[tuple[slice, slice, slice]]:
    """Divide an (n, rows, columns) grid with `values` numbers a cell into blocks, each contiguous in that grid."""
    n, rows, columns = shape
    cells = max(BLOCK_VALUES // values, 96) if isinstance(x, np.ndarray) else n * rows * columns
    steps = [
        -(-size // -(-size // max(1, cells // inner)))  # as even as can be
        for size, inner in ((n, rows * columns), (rows, columns), (columns, 1))
    ]
    for i in range(0, n, steps[0]):
        for j in range(0, rows, steps[1]):
            for k in range(0, columns, steps[2]):
                yield slice(i, i + steps[0]), slice(j, j + steps[1]), slice(k, k + steps[2])
