"""Chapter 7."""

from collections.abc import Callable

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import BROADCAST, FLIPPED_SIGN, MISSING_BIAS, SUM_FOR_MEAN
from logreg_book.exercises.samples import build_models
from logreg_book.reference_core import Array, binary_cross_entropy_grad, sigmoid

_gradient = binary_cross_entropy_grad([[1, 2], [1, -1]], [1, 0], [0, 0])
gradient_of_two_rows = ByHandExercise(
    _gradient, {FLIPPED_SIGN: -_gradient, SUM_FOR_MEAN: 2 * _gradient}, tolerance=0.0005
)


@define_exercise(
    inputs=build_models,
    mistakes={
        FLIPPED_SIGN: lambda X, y, w: -binary_cross_entropy_grad(X, y, w),
        SUM_FOR_MEAN: lambda X, y, w: len(y) * binary_cross_entropy_grad(X, y, w),
        BROADCAST: lambda X, y, w: X.T @ (sigmoid(X @ w) - y[:, None]) / len(y),
        MISSING_BIAS: lambda X, y, w: binary_cross_entropy_grad(X, y, w)[1:],
        "The error is p − y, and you have used the score in place of p.": lambda X, y, w: (
            X.T @ (X @ w - y) / len(y)
        ),
    },
    forbidden=["binary_cross_entropy_grad"],
)
def my_gradient(X: Array, y: Array, w: Array) -> Array:
    """Return the gradient of the mean loss."""
    errors = sigmoid(X @ w) - y
    return X.T @ errors / len(y)


def sum_of_squares(w: Array) -> float:
    return float(w @ w)


def sine_of_product(w: Array) -> float:
    return np.sin(w.prod())


@define_exercise(
    inputs=lambda rng: [
        (sum_of_squares, np.array([1.0, -3])),
        (sine_of_product, rng.uniform(0.5, 1.1, 3)),
        (sine_of_product, np.array([0, 20.0])),
    ],
    mistakes={
        "Twice too large: from w − h to w + h is a distance of 2h.": lambda f, w: (
            2 * numerical_gradient.solution(f, w)
        ),
        FLIPPED_SIGN: lambda f, w: -numerical_gradient.solution(f, w),
    },
    tolerance=2e-3,
    equivalent_mutants=dict.fromkeys(["h = 1.1e-06", "h = 9e-07"], "Any small h will do."),
)
def numerical_gradient(f: Callable[[Array], float], w: Array) -> Array:
    """Return an estimate of the slope of f along each weight."""
    h = 1e-6
    nudges = h * np.eye(len(w))
    return np.array([(f(w + nudge) - f(w - nudge)) / (2 * h) for nudge in nudges])
