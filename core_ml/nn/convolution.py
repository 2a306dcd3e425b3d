"""The convolution layer, as matrix products."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core_ml.nn import winograd
from core_ml.nn.base import Array, Layer, column_sums, module_of
from core_ml.nn.layers import spread
from core_ml.nn.windows import Pair, blocks, pad, unrolled, windows


class Conv(Layer):
    """Apply one dense layer to every window of an image.

    The weight has shape (kernel height * kernel width * inputs, outputs). The default padding keeps an output for
    every `stride` pixels. `first` marks a network's first layer, whose input needs no gradient.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: Sequence[int],
        stride: Sequence[int] = (1, 1),
        dilation: Sequence[int] = (1, 1),
        padding: Sequence[int] | None = None,
        bias: bool = True,
        first: bool = False,
    ) -> None:
        super().__init__()
        if padding is None:
            padding = [(d * (k - 1) + 2 - s) // 2 for k, s, d in zip(kernel, stride, dilation, strict=True)]
        self.inputs, self.outputs, self.first = inputs, outputs, first
        self.kernel, self.stride, self.dilation, self.padding = map(_pair, (kernel, stride, dilation, padding))
        self.params = {"weight": np.zeros((kernel[0] * kernel[1] * inputs, outputs), np.float32)}
        if bias:
            self.params["bias"] = np.zeros(outputs, np.float32)
        plain = self.kernel == (3, 3) and self.stride == self.dilation == self.padding == (1, 1)
        self._by_tiles = plain and min(inputs, outputs) >= 16
        self._frozen_kernels: Array | None = None

    def settings(self) -> dict[str, Any]:
        pairs = {name: list(getattr(self, name)) for name in ("kernel", "stride", "dilation", "padding")}
        flags = {"bias": "bias" in self.params, "first": self.first}
        return {"inputs": self.inputs, "outputs": self.outputs, **pairs, **flags}

    def freeze(self) -> None:
        """Promise that the weight will not change, so that work on it is done once."""
        if self._by_tiles:
            self._frozen_kernels = winograd.kernels(self.params["weight"])

    def forward(self, x: Array, train: bool = False) -> Array:
        kept: list[tuple[Any, Array]] | None = [] if train else None
        if self._by_tiles:
            frozen = self._frozen_kernels
            y = _convolve_tiles(x, winograd.kernels(self.params["weight"]) if frozen is None else frozen, kept)
        else:
            y = self._convolve_windows(x, kept)
        if kept is not None:
            self._kept, self._shape = kept, x.shape
        if "bias" in self.params:
            y += spread(self.params["bias"], y)
        return y

    def backward(self, dy: Array) -> Array:
        self.grads = {"bias": column_sums(dy.reshape(-1, self.outputs))} if "bias" in self.params else {}
        return self._backward_tiles(dy) if self._by_tiles else self._backward_windows(dy)

    def _windows(self, padded: Array) -> Array:
        return windows(padded, self.kernel, self.stride, self.dilation)

    def _convolve_windows(self, x: Array, kept: list[tuple[Any, Array]] | None) -> Array:
        xp, weight, (top, left) = module_of(x), self.params["weight"], self.padding
        view = self._windows(pad(x, (top, top), (left, left)))
        y = xp.empty((*view.shape[:3], self.outputs), x.dtype)
        for block in blocks(x, view.shape[:3], len(weight)):
            rows = unrolled(view[block])
            xp.matmul(rows, weight, out=y[block].reshape(-1, self.outputs))
            if kept is not None:
                kept.append((block, rows))
        return y

    def _backward_windows(self, dy: Array) -> Array:
        xp, weight, (top, left), (n, h, w, c) = module_of(dy), self.params["weight"], self.padding, self._shape
        self.grads["weight"] = sum(rows.T @ dy[block].reshape(-1, self.outputs) for block, rows in self._kept)
        if self.first:
            return None
        dx = xp.zeros((n, h + 2 * top, w + 2 * left, c), dy.dtype)
        view = self._windows(dx)
        # Windows overlap, so their gradients are added in parts that do not: runs of `stride` kernel columns.
        run = self.stride[1] if self.dilation[1] == 1 else 1
        for block, _ in self._kept:
            target = view[block]
            d_windows = (dy[block].reshape(-1, self.outputs) @ weight.T).reshape(target.shape)
            for i in range(self.kernel[0]):
                for j in range(0, self.kernel[1], run):
                    part = target[..., i, j : j + run, :]
                    part += d_windows[..., i, j : j + run, :]
        return dx[:, top : top + h, left : left + w]

    def _backward_tiles(self, dy: Array) -> Array:
        whole = pad(dy, (0, -dy.shape[1] % 4), (0, -dy.shape[2] % 4))
        d_kernels = sum(winograd.kernel_gradient(tiles, whole[block]) for block, tiles in self._kept)
        self.grads["weight"] = winograd.weight_gradient(d_kernels)
        turned = self.params["weight"].reshape(9, self.inputs, self.outputs)[::-1].swapaxes(1, 2)
        return _convolve_tiles(dy, winograd.kernels(turned.reshape(-1, self.inputs)), None)


def _convolve_tiles(x: Array, kernels: Array, kept: list[tuple[Any, Array]] | None) -> Array:
    padded = winograd.pad_for_tiles(x)
    n, height, width = len(x), padded.shape[1] - 2, padded.shape[2] - 2
    y = module_of(x).empty((n, height, width, kernels.shape[2]), x.dtype)
    for images, *cells in blocks(x, (n, height // 4, width // 4), 36 * x.shape[3]):
        block = (images, *(slice(4 * s.start, 4 * s.stop) for s in cells))
        tiles = winograd.tiles(padded[images, *(slice(s.start, s.stop + 2) for s in block[1:])])
        winograd.convolve(tiles, kernels, y[block])
        if kept is not None:
            kept.append((block, tiles))
    return y[:, : x.shape[1], : x.shape[2]]


def _pair(values: Sequence[int]) -> Pair:
    vertical, horizontal = values
    return vertical, horizontal
