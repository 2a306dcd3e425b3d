"""The contract that every estimator keeps.

An estimator is a dataclass of settings. `fit` checks them, learns attributes whose names end in `_`, and returns the
estimator. `dataclasses.replace(model, lam=3)` gives an unfitted copy with other settings.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from core_ml.arrays import as_labels
from core_ml.metrics import misclassification_error, squared_error


class NotFittedError(ValueError, AttributeError):
    """A learned attribute was needed before `fit` was called."""


@dataclass(eq=False)
class Estimator:
    """Settings, and after `fit` what was learned."""

    def get_params(self, deep: bool = False) -> dict[str, Any]:
        """Return the settings by name. `deep` is accepted, and ignored, so that `sklearn.clone` works."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    if not TYPE_CHECKING:  # a visible __getattr__ would hide misspelt attributes from the type checker

        def __getattr__(self, name: str) -> Any:
            if name.endswith("_") and not name.startswith("_") and not any(key.endswith("_") for key in vars(self)):
                raise NotFittedError(f"this {type(self).__name__} is not fitted yet: call fit first")
            return object.__getattribute__(self, name)  # raises the usual error, or a property's own


class Transformer(Estimator, ABC):
    """Learns a map from examples to new features."""

    @abstractmethod
    def fit(self, X: Any) -> Self:
        """Learn the map from `X`."""

    @abstractmethod
    def transform(self, X: Any) -> np.ndarray:
        """Return the new features, one row an example."""

    def fit_transform(self, X: Any) -> np.ndarray:
        """Learn the map from `X` and apply it to `X`."""
        return self.fit(X).transform(X)


class Predictor(Estimator, ABC):
    """Learns to predict `y` from `X`."""

    @abstractmethod
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from examples and their answers."""

    @abstractmethod
    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return an answer for each example."""

    @abstractmethod
    def error(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the course's test error, which has no penalty term."""


class Regressor(Predictor):
    """Predicts real numbers."""

    def error(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return half the mean squared error."""
        return squared_error(y, self.predict(X))


class Classifier(Predictor):
    """Predicts one of `classes_`, the sorted labels seen by `fit`."""

    classes_: np.ndarray

    @abstractmethod
    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return scores: (m,), positive for the second of two classes, or (m, K) for K > 2 classes."""

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the class with the highest score."""
        scores = self.decision_function(X)
        return self.classes_[(scores >= 0).astype(np.intp) if scores.ndim == 1 else scores.argmax(axis=1)]

    def error(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the fraction of examples that are misclassified."""
        return misclassification_error(y, self.predict(X))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the accuracy."""
        return 1 - self.error(X, y)


def one_vs_all(y: ArrayLike, m: int, classes: ArrayLike | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted classes and 0/1 targets: (m,) for two classes, (m, K) for more.

    The classes are those in `y`, unless `classes` lists them.
    """
    y = as_labels(y, m)
    classes = np.unique(y if classes is None else as_labels(classes, name="classes"))
    if len(classes) < 2:
        raise ValueError(f"a classifier needs at least two classes, but there is only {classes.tolist()}")
    members = y[:, None] == classes
    known = members.any(axis=1)
    if not known.all():
        raise ValueError(f"y holds labels outside the classes {classes.tolist()}: {np.unique(y[~known]).tolist()}")
    return classes, (members[:, 1] if len(classes) == 2 else members).astype(np.float64)
