import os
from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def regression(rng):
    X = rng.normal(size=(80, 4)) + np.array([1, -1, 0, 2])
    return X, X @ [1.0, -2, 0.5, 0] + 3 + rng.normal(0, 0.3, 80)


@pytest.fixture
def blobs(rng):
    """Make overlapping classes, the same number of examples in each."""

    def make(classes=2, m=120, n=3):
        y = np.arange(m) % classes
        return rng.normal(size=(m, n)) + 2 * np.eye(classes, n)[y], y

    return make


@pytest.fixture(scope="session")
def course_folder():
    folder = Path(os.environ.get("PHOTO_OCR_DATA", ""), "course")
    if "PHOTO_OCR_DATA" not in os.environ or not folder.is_dir():
        pytest.skip("PHOTO_OCR_DATA does not name a folder with the course's data")
    return folder


@pytest.fixture(scope="session")
def course(course_folder):
    """Load (X, y) from one of the exercises' tables, or the named arrays from a MATLAB file, columns as vectors."""

    def load(name, *keys):
        if not keys:
            table = np.loadtxt(course_folder / f"{name}.txt", delimiter=",")
            return table[:, :-1], table[:, -1]
        arrays = loadmat(course_folder / f"{name}.mat", variable_names=keys)
        return [arrays[key].ravel() if key.startswith("y") else arrays[key] for key in keys]

    return load
