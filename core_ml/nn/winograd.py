"""The 3x3 convolution by Winograd's minimal filtering F(4x4, 3x3) (Lavin and Gray 2016).

A 4x4 block of outputs comes from a 6x6 tile of inputs with 36 multiplications a channel pair, where the direct sum
takes 144. Each step is a matrix product: tiles and kernels go into a basis in which convolution is elementwise, 36
products mix the channels, and the result comes back.
"""

from functools import cache
from typing import Any

import numpy as np

from core_ml.nn.base import Array, module_of
from core_ml.nn.windows import pad, windows

# Polynomial interpolation at the points 0, ±1, ±2 and infinity, for one axis.
_ONE_AXIS = {
    "tile": np.array(
        [
            [4, 0, -5, 0, 1, 0],
            [0, -4, -4, 1, 1, 0],
            [0, 4, -4, -1, 1, 0],
            [0, -2, -1, 2, 1, 0],
            [0, 2, -1, -2, 1, 0],
            [0, 4, 0, -5, 0, 1],
        ]
    ),
    "kernel": np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24,
    "block": np.array([[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]]),
}


@cache
def _matrix(name: str, xp: Any, dtype: np.dtype) -> Array:
    return xp.asarray(np.kron(_ONE_AXIS[name], _ONE_AXIS[name]), dtype)


def _change_basis(name: str, x: Array, transposed: bool = False) -> Array:
    matrix = _matrix(name, module_of(x), x.dtype)
    matrix = matrix.T if transposed else matrix
    return matrix @ x.reshape(matrix.shape[1], -1)


def kernels(weight: Array) -> Array:
    """(9 * inputs, outputs) -> (36, inputs, outputs)."""
    return _change_basis("kernel", weight).reshape(36, -1, weight.shape[1])


def tiles(padded: Array) -> Array:
    """(n, 4 * rows + 2, 4 * columns + 2, channels) -> (36, n * rows * columns, channels)."""
    overlapping = windows(padded, (6, 6), (4, 4), (1, 1)).transpose(3, 4, 0, 1, 2, 5)
    return _change_basis("tile", overlapping).reshape(36, -1, padded.shape[3])


def convolve(tiles: Array, kernels: Array, out: Array) -> None:
    """Fill `out`, of shape (n, 4 * rows, 4 * columns, outputs)."""
    n, height, width, channels = out.shape
    blocks = _change_basis("block", tiles @ kernels).reshape(4, 4, n, height // 4, width // 4, channels)
    windows(out, (4, 4), (4, 4), (1, 1))[...] = blocks.transpose(2, 3, 4, 0, 1, 5)


def kernel_gradient(tiles: Array, dy: Array) -> Array:
    """The gradient at `kernels`, given the gradient at `convolve`'s output."""
    blocks = windows(dy, (4, 4), (4, 4), (1, 1)).transpose(3, 4, 0, 1, 2, 5)
    return tiles.transpose(0, 2, 1) @ _change_basis("block", blocks, transposed=True).reshape(36, -1, dy.shape[3])


def weight_gradient(kernel_gradient: Array) -> Array:
    return _change_basis("kernel", kernel_gradient, transposed=True).reshape(-1, kernel_gradient.shape[2])


def pad_for_tiles(x: Array) -> Array:
    return pad(x, (1, 1 + -x.shape[1] % 4), (1, 1 + -x.shape[2] % 4))
