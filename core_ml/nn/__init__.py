"""Neural networks from scratch: layers with hand-written backpropagation, losses and optimisers.

Images are channels-last, (batch, height, width, channels). Every layer computes with the module of the arrays that it
is given, so the same code runs on NumPy and on CuPy.
"""

from core_ml.nn.base import Array, Layer, module_of
from core_ml.nn.containers import Residual, Sequential, build, fold
from core_ml.nn.convolution import Conv
from core_ml.nn.layers import BatchNorm, Dense, DepthToSpace, Interpolate, ReLU, Sigmoid

__all__ = [
    "Array",
    "BatchNorm",
    "Conv",
    "Dense",
    "DepthToSpace",
    "Interpolate",
    "Layer",
    "ReLU",
    "Residual",
    "Sequential",
    "Sigmoid",
    "build",
    "fold",
    "module_of",
]
