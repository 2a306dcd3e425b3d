"""What every layer has: named arrays, a forward pass and a backward pass."""

import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

import numpy as np

Array = Any  # a NumPy or a CuPy array


def module_of(array: Array) -> Any:
    """`numpy` or `cupy`, whichever the array belongs to."""
    return sys.modules[type(array).__module__.partition(".")[0]]


def column_sums(rows: Array) -> Array:
    """Sum an (m, n) array over its rows, as a matrix product: several times faster than `sum(axis=0)`."""
    return module_of(rows).ones(len(rows), rows.dtype) @ rows


class Layer:
    """A differentiable function with parameters.

    `forward(x, train=True)` remembers what `backward` needs; `backward(dy)` fills `grads` and returns the gradient at
    `x`. Without `train`, nothing is remembered, so threads may share a layer. Neither pass changes its argument.
    """

    def __init__(self) -> None:
        self.params: dict[str, Array] = {}
        self.grads: dict[str, Array] = {}
        self.buffers: dict[str, Array] = {}  # state that is stored but not learnt by gradient

    def forward(self, x: Array, train: bool = False) -> Array:
        raise NotImplementedError

    def backward(self, dy: Array) -> Array:
        raise NotImplementedError

    def settings(self) -> dict[str, Any]:
        """The constructor's arguments, as JSON values."""
        return {}

    def describe(self) -> dict[str, Any]:
        """What `build` needs to make this layer again."""
        return {"type": type(self).__name__, **self.settings()}

    def children(self) -> Mapping[str, "Layer"]:
        return {}

    def walk(self, prefix: str = "") -> Iterator[tuple[str, "Layer"]]:
        """This layer and all inside it, each with the prefix of its arrays' names."""
        yield prefix, self
        for name, child in self.children().items():
            yield from child.walk(f"{prefix}{name}.")

    def parameters(self) -> dict[str, Array]:
        return {prefix + name: value for prefix, layer in self.walk() for name, value in layer.params.items()}

    def gradients(self) -> dict[str, Array]:
        return {prefix + name: value for prefix, layer in self.walk() for name, value in layer.grads.items()}

    def state(self) -> dict[str, Array]:
        """Parameters and buffers by name: the arrays themselves, not copies."""
        buffers = {prefix + name: value for prefix, layer in self.walk() for name, value in layer.buffers.items()}
        return self.parameters() | buffers

    def load(self, state: Mapping[str, Array]) -> Self:
        for name, array in self.state().items():
            if name not in state or state[name].shape != array.shape:
                raise ValueError(f"the array {name!r} of shape {array.shape} is missing or has another shape")
            array[...] = module_of(array).asarray(state[name])
        return self

    def convert(self, function: Callable[[Array], Array]) -> Self:
        """Replace every array by `function(array)`: `cupy.asarray` moves a network to the GPU."""
        for _, layer in self.walk():
            for arrays in (layer.params, layer.buffers):
                arrays.update({name: function(array) for name, array in arrays.items()})
        return self

    def initialise(self, rng: np.random.Generator) -> Self:
        """Break symmetry: draw every weight matrix with variance 2 / inputs (He et al. 2015)."""
        for _, layer in self.walk():
            if (weight := layer.params.get("weight")) is not None:
                drawn = rng.normal(0, np.sqrt(2 / len(weight)), weight.shape)
                weight[...] = module_of(weight).asarray(drawn)
        return self
