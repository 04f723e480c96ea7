"""Chapter 9."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import (
    BROADCAST,
    EARLY_RETURN,
    FLIPPED_SIGN,
    MISSING_BIAS,
    SUM_FOR_MEAN,
)
from logreg_book.exercises.samples import build_models
from logreg_book.reference_core import Array, add_bias, logit, odds, sgd, sigmoid

chance_when_doubled = ByHandExercise(
    sigmoid(2 * logit(0.9)),
    {"That doubles the odds. It is the log-odds that double.": sigmoid(np.log(2 * odds(0.9)))},
    tolerance=0.001,
)


@define_exercise(
    inputs=lambda rng: [
        (add_bias([3, 1.2, 0, -1, 2]), np.array([1, 1, 0, 0, 0]), np.array([-1.0, 1])),
        (add_bias([1, 1, 1, 0.99, 1.01]), np.array([1, 1, 0, 0, 1]), np.array([-2.0, 2])),
        # Unrounded weights, so that no other score is within rounding error of 0.
        *((X, y, rng.normal(size=len(w))) for X, y, w in build_models(rng)[1:]),
    ],
    mistakes={
        SUM_FOR_MEAN: lambda X, y, w: np.sum((X @ w >= 0) == y),
        BROADCAST: lambda X, y, w: np.mean((X @ w >= 0) == y[:, None]),
        "A probability of exactly 0.5 predicts 1: use >=.": lambda X, y, w: np.mean(
            (X @ w > 0) == y
        ),
        "Compare a probability with 0.5, but a score with 0.": lambda X, y, w: np.mean(
            (X @ w >= 0.5) == y
        ),
    },
)
def my_accuracy(X: Array, y: Array, w: Array) -> float:
    """Return the share of rows that are classified correctly."""
    predictions = X @ w >= 0
    return np.mean(predictions == y)


@define_exercise(
    inputs=lambda rng: [
        (X[:, 1:], y, learning_rate, steps)
        for (X, y, _), learning_rate, steps in zip(
            build_models(rng), (0.5, 0.1, 1.2), (3, 20, 8), strict=True
        )
    ],
    mistakes={
        FLIPPED_SIGN: lambda X, y, rate, steps: fit_from_nothing.solution(X, y, -rate, steps),
        SUM_FOR_MEAN: lambda X, y, rate, n: fit_from_nothing.solution(X, y, rate * len(y), n),
        EARLY_RETURN: lambda X, y, rate, steps: fit_from_nothing.solution(X, y, rate, 1),
        MISSING_BIAS: lambda X, y, rate, steps: sgd(
            X, y, learning_rate=rate, epochs=steps, batch_size=len(y)
        ).weights[-1],
    },
    forbidden=["sgd", "binary_cross_entropy_grad"],
)
def fit_from_nothing(features: Array, y: Array, learning_rate: float, steps: int) -> Array:
    """Return the weights after that many steps of gradient descent."""
    X = np.column_stack([np.ones(len(y)), features])
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        p = 1 / (1 + np.exp(-(X @ w)))
        w = w - learning_rate * X.T @ (p - y) / len(y)
    return w
