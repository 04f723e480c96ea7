"""Chapter 16."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.exercises.samples import build_models
from logreg_book.reference_core import Array, sigmoid

_margin = 1.96 * 0.25 * np.array([-1, 1])
interval_by_hand = ByHandExercise(
    np.exp(0.7 + _margin),
    {
        "That is the weight's interval. Now turn its ends into odds ratios.": 0.7 + _margin,
        "Add and subtract before you use e, not after.": np.exp(0.7) + _margin,
    },
)


@define_exercise(
    inputs=lambda rng: [(X[:, 1:], w) for X, _, w in build_models(rng)],
    mistakes={
        "Multiply the weight by the spread before np.exp, not after.": lambda features, w: (
            np.exp(w[1:]) * features.std(axis=0)
        ),
        "Those are log-odds. Now use np.exp.": lambda features, w: w[1:] * features.std(axis=0),
    },
    alternatives=[lambda features, w: np.exp(w[1:] * features.std(axis=0, ddof=1))],
)
def per_standard_deviation(features: Array, w: Array) -> Array:
    """Return one odds ratio for each feature."""
    return np.exp(w[1:] * features.std(axis=0))


@define_exercise(
    inputs=lambda rng: [(X, w) for X, _, w in build_models(rng)],
    mistakes={
        "Take the square root at the end.": lambda X, w: my_standard_errors.solution(X, w) ** 2,
        "Multiply the Hessian by the number of rows before you invert it.": lambda X, w: (
            my_standard_errors.solution(X, w) * np.sqrt(len(X))
        ),
    },
    forbidden=["standard_errors"],
)
def my_standard_errors(X: Array, w: Array) -> Array:
    """Return one standard error for each weight."""
    p = sigmoid(X @ w)
    return np.sqrt(np.diag(np.linalg.inv((X.T * p * (1 - p)) @ X)))
