"""Applying learning well: splitting data, choosing settings on the validation set, and telling bias from variance."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_labels, check_count, check_number
from core_ml.base import Predictor

Data = tuple[ArrayLike, ArrayLike]
Verdict = Literal["high bias", "high variance", "high bias and high variance", "good fit"]


class Examples(NamedTuple):
    """Examples and their answers: `model.fit(*examples)`."""

    X: np.ndarray
    y: np.ndarray


class Split(NamedTuple):
    """Fit on `train`, choose settings on `validation`, and report the error on `test`."""

    train: Examples
    validation: Examples
    test: Examples


@dataclass(frozen=True, eq=False)
class Curve:
    """The errors, without any penalty, of one model for each of `values`: settings, or sizes of training set."""

    values: list[Any]
    train_errors: np.ndarray
    validation_errors: np.ndarray
    best_model: Predictor

    @property
    def best_value(self) -> Any:
        """The first value with the lowest validation error, from which `best_model` was fitted."""
        return self.values[self.validation_errors.argmin()]


def split(
    X: ArrayLike, y: ArrayLike, validation: float = 0.2, test: float = 0.2, seed: int = 0, stratify: bool = False
) -> Split:
    """Shuffle and divide the examples, by default 60/20/20. With `stratify`, each part keeps the classes' shares."""
    X, y = _examples((X, y))
    check_number("validation", validation, zero=True)
    check_number("test", test, zero=True)
    n_validation, n_test = (max(round(share * len(X)), int(share > 0)) for share in (validation, test))
    n_train = len(X) - n_validation - n_test
    if n_train < 1:
        raise ValueError(f"shares of {validation} and {test} leave none of the {len(X)} examples for training")
    parts = np.split(_shuffle(y, seed, stratify), [n_train, n_train + n_validation])
    return Split(*(Examples(X[rows], y[rows]) for rows in parts))


def validation_curve(
    make_model: Callable[[Any], Predictor], values: Iterable[Any], train: Data, validation: Data
) -> Curve:
    """Fit `make_model(value)` for each value of one setting, such as the degree or λ."""
    values = list(values)
    return _curve(values, ((make_model(value), train) for value in values), validation)


def grid_search(model: Predictor, grid: Mapping[str, Iterable[Any]], train: Data, validation: Data) -> Curve:
    """Fit a copy of `model` for each combination of its settings, such as C and the kernel. The values are dicts."""
    combinations = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    return validation_curve(lambda settings: replace(model, **settings), combinations, train, validation)


def learning_curve(
    model: Predictor,
    train: Data,
    validation: Data,
    sizes: Iterable[int] | None = None,
    seed: int | None = 0,
    stratify: bool = False,
) -> Curve:
    """Fit copies of `model` on growing parts of the training set: by default, on each tenth more.

    The examples are shuffled first, unless `seed` is None. `stratify` puts every class into even the small parts.
    """
    X, y = _examples(train)
    order = _shuffle(y, seed, stratify)
    if sizes is None:
        least = len(np.unique(y)) if stratify else 1
        sizes = sorted({max(least, len(X) * tenths // 10) for tenths in range(1, 11)})
    sizes = list(sizes)
    for size in sizes:
        check_count("each size", size, most=len(X))
    return _curve(sizes, ((replace(model), (X[order[:size]], y[order[:size]])) for size in sizes), validation)


def bias_or_variance(
    train_error: float, validation_error: float, target_error: float, tolerance: float = 0.25
) -> Verdict:
    """Say what keeps the validation error above the error that is wanted.

    The excess has two parts: bias, by which the training error misses the target, and variance, by which the validation
    error misses the training error. A part is named if it is more than the fraction `tolerance` of the two together.
    """
    for name, error in (("train", train_error), ("validation", validation_error), ("target", target_error)):
        check_number(f"{name}_error", error, zero=True)
    if not 0 <= tolerance < 0.5:
        raise ValueError(f"tolerance must be at least 0 and under 0.5, not {tolerance}")
    if validation_error <= target_error:
        return "good fit"
    bias, variance = max(train_error - target_error, 0), max(validation_error - train_error, 0)
    if min(bias, variance) > tolerance * (bias + variance):
        return "high bias and high variance"
    return "high bias" if bias > variance else "high variance"


REMEDIES: dict[Verdict, tuple[str, ...]] = {
    "high bias": ("add features", "add polynomial features", "use a larger network", "decrease λ"),
    "high variance": ("get more training examples", "use fewer features", "increase λ"),
    "high bias and high variance": ("add features", "use a larger network", "get more training examples"),
    "good fit": (),
}


def _curve(values: list[Any], trials: Iterable[tuple[Predictor, Data]], validation: Data) -> Curve:
    train_errors: list[float] = []
    validation_errors: list[float] = []
    best = None
    for model, train in trials:
        error = model.fit(*train).error(*validation)
        if best is None or error < min(validation_errors):
            best = model
        train_errors.append(model.error(*train))
        validation_errors.append(error)
    if best is None:
        raise ValueError("there are no values to try")
    return Curve(values, np.array(train_errors), np.array(validation_errors), best)


def _examples(data: Data) -> Examples:
    X, y = map(np.asarray, data)
    if X.ndim == 0 or X.shape[:1] != y.shape[:1]:
        raise ValueError(f"X and y must have one row for each example, but their shapes are {X.shape} and {y.shape}")
    return Examples(X, y)


def _shuffle(y: np.ndarray, seed: int | None, stratify: bool) -> np.ndarray:
    """Return an order of the examples. If stratified, it opens with one of each class and spaces the rest evenly."""
    order = np.arange(len(y)) if seed is None else np.random.default_rng(seed).permutation(len(y))
    if not stratify:
        return order
    _, classes, counts = np.unique(as_labels(y)[order], return_inverse=True, return_counts=True)
    places = np.empty(len(y))
    places[np.argsort(classes, kind="stable")] = np.concatenate([np.arange(count) / count for count in counts])
    return order[np.argsort(places, kind="stable")]
