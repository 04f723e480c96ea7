"""Inputs that several exercises share. Labels are integers, as in the chapters."""

import numpy as np
from numpy.typing import NDArray

from logreg_book.reference_core import Array, add_bias

Labels = NDArray[np.int64]
Model = tuple[Array, Labels, Array]


def build_models(rng: np.random.Generator) -> list[Model]:
    """Three sets of X, y and w: one to follow on paper, then random ones of 8 and 25 rows."""
    X = np.array([[1.0, 2.0], [1.0, -1.0], [1.0, 0.5]])
    small = X, np.array([1, 0, 0]), np.array([0.5, -1.0])
    return [small, _build_random_model(rng, 8, 2), _build_random_model(rng, 25, 4)]


def build_predictions(rng: np.random.Generator) -> list[tuple[Labels, Array]]:
    """Two sets of y and p, with ties between the classes, and with p exactly 0.5."""
    small = np.array([0, 0, 1, 0, 1, 1, 0]), np.array([0.1, 0.3, 0.3, 0.6, 0.5, 0.9, 0.7])
    p = np.append(rng.integers(1, 10, 26) / 10, [0.5, 0.5, 0.8, 0.8])
    y = np.append(rng.random(26) < p[:26], [0, 1, 0, 1]).astype(np.int64)
    order = rng.permutation(len(y))
    return [small, (y[order], p[order])]


def _build_random_model(rng: np.random.Generator, row_count: int, feature_count: int) -> Model:
    X = add_bias(rng.normal(size=(row_count, feature_count)).round(1))
    y = rng.permutation(np.arange(row_count) % 3 == 0).astype(np.int64)
    return X, y, rng.normal(size=feature_count + 1).round(2)
