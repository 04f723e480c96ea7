"""Chapter 12."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import FLIPPED_SIGN, SUM_FOR_MEAN
from logreg_book.reference_core import Array, logit, sigmoid

share_of_cost_kept = ByHandExercise(
    (1 - 0.8) ** 2,
    {
        "The label is 0, so the truth got 1 − p.": (1 - 0.2) ** 2,
        "Raise 1 − q to the power gamma.": 1 - 0.8,
    },
    tolerance=0.0005,
)


@define_exercise(
    inputs=lambda rng: [(np.array([0.1, 0.5, 0.9]), 9), (rng.uniform(0.01, 0.99, 6), 2.5)],
    mistakes={
        FLIPPED_SIGN: lambda p, c: sigmoid(logit(p) + np.log(c)),
        "The weight multiplied the odds, not the probability.": lambda p, c: p / c,
    },
)
def undo_class_weight(p: Array, c: float) -> Array:
    """Return the probabilities that an unweighted model would give."""
    return sigmoid(np.log(p / (1 - p)) - np.log(c))


@define_exercise(
    inputs=lambda rng: [
        (np.array([1, 0, 1, 0]), np.array([0.9, 0.2, 0.5, 0.4]), 2),
        (rng.integers(2, size=30), rng.random(30), 5),
        (rng.integers(2, size=12), rng.random(12) ** 3, 3),
    ],
    mistakes={
        SUM_FOR_MEAN: lambda y, p, groups: groups * calibration_gap.solution(y, p, groups),
        "Sort the rows by p before you cut them up.": lambda y, p, groups: np.abs(
            (p - y).reshape(groups, -1).mean(axis=1)
        ).mean(),
        "Gaps in opposite directions have cancelled. Drop each group's sign before the mean.": (
            lambda y, p, groups: np.mean(p - y)
        ),
    },
)
def calibration_gap(y: Array, p: Array, groups: int) -> np.floating:
    """Return the mean distance between what was predicted and what happened."""
    parts = np.array_split(np.argsort(p), groups)
    return np.mean([abs(p[rows].mean() - y[rows].mean()) for rows in parts])
