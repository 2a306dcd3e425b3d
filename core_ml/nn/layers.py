"""Every layer but the convolution. All work on the last axis, whatever axes come before it."""

from typing import Any

import numpy as np

from core_ml.nn.base import Array, Layer, column_sums, module_of


def sigmoid(z: Array) -> Array:
    """1 / (1 + e^-z), without overflow."""
    return 0.5 + 0.5 * module_of(z).tanh(0.5 * z)


class Dense(Layer):
    """y = x W + b, with W of shape (inputs, outputs)."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.params = {"weight": np.zeros((inputs, outputs), np.float32), "bias": np.zeros(outputs, np.float32)}

    def settings(self) -> dict[str, Any]:
        return dict(zip(("inputs", "outputs"), self.params["weight"].shape, strict=True))

    def forward(self, x: Array, train: bool = False) -> Array:
        rows = x.reshape(-1, x.shape[-1])
        if train:
            self._rows = rows
        y = rows @ self.params["weight"]
        y += self.params["bias"]
        return y.reshape(*x.shape[:-1], y.shape[1])

    def backward(self, dy: Array) -> Array:
        rows = dy.reshape(-1, dy.shape[-1])
        self.grads = {"weight": self._rows.T @ rows, "bias": column_sums(rows)}
        return (rows @ self.params["weight"].T).reshape(*dy.shape[:-1], -1)


class ReLU(Layer):
    def forward(self, x: Array, train: bool = False) -> Array:
        if train:
            self._active = x > 0
        # A row of zeros takes NumPy's SIMD loop, which the scalar 0 does not.
        return module_of(x).maximum(x, np.zeros(x.shape[-2:], x.dtype) if isinstance(x, np.ndarray) else 0)

    def backward(self, dy: Array) -> Array:
        return dy * self._active


class Sigmoid(Layer):
    def forward(self, x: Array, train: bool = False) -> Array:
        y = sigmoid(x)
        if train:
            self._y = y
        return y

    def backward(self, dy: Array) -> Array:
        return dy * self._y * (1 - self._y)


def spread(per_channel: Array, like: Array) -> Array:
    """Repeat a value a channel over the last two axes of `like`: NumPy broadcasts slowly over a short last axis."""
    slow = isinstance(like, np.ndarray) and like.ndim > 2 and like.size > like.shape[-2] * like.shape[-1]
    return per_channel[None].repeat(like.shape[-2], axis=0) if slow else per_channel


class BatchNorm(Layer):
    """Standardise each channel over the batch, then scale and shift it. Outside training, running statistics serve."""

    EPSILON = 1e-5
    MOMENTUM = 0.03

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.params = {"scale": np.ones(channels, np.float32), "bias": np.zeros(channels, np.float32)}
        self.buffers = {"mean": np.zeros(channels, np.float32), "variance": np.ones(channels, np.float32)}

    def settings(self) -> dict[str, Any]:
        return {"channels": len(self.params["scale"])}

    def affine(self) -> tuple[Array, Array]:
        """The gain and offset that this layer applies outside training."""
        gain = self.params["scale"] * (self.buffers["variance"] + self.EPSILON) ** -0.5
        return gain, self.params["bias"] - gain * self.buffers["mean"]

    def forward(self, x: Array, train: bool = False) -> Array:
        if train:
            channels = x.shape[-1]
            count = x.size // channels
            mean = column_sums(x.reshape(-1, channels)) / count
            x = x - spread(mean, x)
            variance = _channel_dots(x, x) / count
            self.buffers["mean"] += self.MOMENTUM * (mean - self.buffers["mean"])
            self.buffers["variance"] += self.MOMENTUM * (variance - self.buffers["variance"])
            self._centred, self._inverse_deviation = x, (variance + self.EPSILON) ** -0.5
            gain, offset = self.params["scale"] * self._inverse_deviation, self.params["bias"]
        else:
            gain, offset = self.affine()
        y = x * spread(gain, x)
        y += spread(offset, x)
        return y

    def backward(self, dy: Array) -> Array:
        channels, inverse = dy.shape[-1], self._inverse_deviation
        count = dy.size // channels
        d_bias = column_sums(dy.reshape(-1, channels))
        d_scale = _channel_dots(dy, self._centred) * inverse
        self.grads = {"scale": d_scale, "bias": d_bias}
        dx = self._centred  # not needed again, so its memory is reused
        dx *= spread(-d_scale * inverse / count, dy)
        dx += dy
        dx -= spread(d_bias / count, dy)
        dx *= spread(self.params["scale"] * inverse, dy)
        return dx


def _channel_dots(a: Array, b: Array) -> Array:
    """Sum of a * b for each channel. NumPy needs no temporary array for the product."""
    if not isinstance(a, np.ndarray):
        return column_sums((a * b).reshape(-1, a.shape[-1]))
    row = a.shape[-1] * (a.shape[-2] if a.ndim > 2 else 1)
    sums = np.einsum("ij,ij->j", a.reshape(-1, row), b.reshape(-1, row))
    return column_sums(sums.reshape(-1, a.shape[-1]))


class DepthToSpace(Layer):
    """Trade channels for resolution: (n, h, w, rows * columns * c) -> (n, h * rows, w * columns, c)."""

    def __init__(self, rows: int, columns: int) -> None:
        super().__init__()
        self.rows, self.columns = rows, columns

    def settings(self) -> dict[str, Any]:
        return {"rows": self.rows, "columns": self.columns}

    def forward(self, x: Array, train: bool = False) -> Array:
        n, h, w, _ = x.shape
        return x.reshape(n, h, w, self.rows, -1).swapaxes(2, 3).reshape(n, h * self.rows, w * self.columns, -1)

    def backward(self, dy: Array) -> Array:
        n, h, w = len(dy), dy.shape[1] // self.rows, dy.shape[2] // self.columns
        return dy.reshape(n, h, self.rows, w, -1).swapaxes(2, 3).reshape(n, h, w, -1)


class Interpolate(Layer):
    """Read the rows of a (length, channels) table at fractional positions of any shape."""

    def __init__(self, positions: Array) -> None:
        super().__init__()
        xp = module_of(positions)
        self.below, self.above = xp.floor(positions).astype(int), xp.ceil(positions).astype(int)
        self.fraction = (positions - self.below)[..., None]

    def forward(self, x: Array, train: bool = False) -> Array:
        self._shape = x.shape
        low, y = x[self.below], x[self.above]
        y -= low
        y *= self.fraction.astype(x.dtype)
        y += low
        return y

    def backward(self, dy: Array) -> Array:
        xp, (length, channels) = module_of(dy), self._shape
        upper = dy * self.fraction.astype(dy.dtype)
        dx = xp.zeros(length * channels, dy.dtype)
        for rows, share in ((self.below, dy - upper), (self.above, upper)):
            xp.add.at(dx, (rows[..., None] * channels + xp.arange(channels)).ravel(), share.ravel())
        return dx.reshape(self._shape)
