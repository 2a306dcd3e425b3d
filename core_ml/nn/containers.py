"""Layers made of layers, and networks rebuilt from their description."""

from collections.abc import Mapping
from typing import Any

from core_ml.nn.base import Array, Layer
from core_ml.nn.convolution import Conv
from core_ml.nn.layers import BatchNorm, Dense, DepthToSpace, ReLU, Sigmoid


class Sequential(Layer):
    def __init__(self, *layers: Layer) -> None:
        super().__init__()
        self.layers = list(layers)

    def settings(self) -> dict[str, Any]:
        return {"layers": [layer.describe() for layer in self.layers]}

    def children(self) -> Mapping[str, Layer]:
        return {str(i): layer for i, layer in enumerate(self.layers)}

    def forward(self, x: Array, train: bool = False) -> Array:
        for layer in self.layers:
            x = layer.forward(x, train)
        return x

    def backward(self, dy: Array) -> Array:
        for layer in reversed(self.layers):
            dy = layer.backward(dy)
        return dy


class Residual(Sequential):
    """y = x + layers(x)."""

    def forward(self, x: Array, train: bool = False) -> Array:
        return super().forward(x, train) + x

    def backward(self, dy: Array) -> Array:
        return super().backward(dy) + dy


_LAYERS = {kind.__name__: kind for kind in (BatchNorm, Conv, Dense, DepthToSpace, ReLU, Residual, Sequential, Sigmoid)}


def build(description: Mapping[str, Any]) -> Any:
    """The layer that `Layer.describe` described, its weights still to be loaded or initialised."""
    settings = dict(description)
    if (name := settings.pop("type")) not in _LAYERS:
        raise ValueError(f"unknown layer type {name!r}")
    return _LAYERS[name](*map(build, settings.pop("layers", ())), **settings)


def fold(layer: Layer) -> Any:
    """A faster copy for prediction only: each normalisation is merged into the convolution before it."""
    if not isinstance(layer, Sequential):
        return build(layer.describe()).load(layer.state())
    folded: list[Layer] = []
    for part in layer.layers:
        if isinstance(part, BatchNorm) and folded and isinstance(folded[-1], Conv):
            (gain, offset), params = part.affine(), folded[-1].params
            params.update(weight=params["weight"] * gain, bias=params.get("bias", 0) * gain + offset)
        else:
            folded.append(fold(part))
    for part in folded:
        if isinstance(part, Conv):
            part.freeze()
    return type(layer)(*folded)
