"""Chapter 6."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import BROADCAST, FLIPPED_SIGN, OVERFLOW, SUM_FOR_MEAN
from logreg_book.exercises.samples import build_models, build_predictions
from logreg_book.reference_core import Array, sigmoid


def _compute_row_losses(y: Array, p: Array) -> Array:
    return -y * np.log(p) - (1 - y) * np.log(1 - p)


_row_losses = -np.log([0.8, 1 - 0.4])
loss_of_two_rows = ByHandExercise(
    _row_losses.mean(),
    {
        SUM_FOR_MEAN: _row_losses.sum(),
        FLIPPED_SIGN: -_row_losses.mean(),
        "The second label is 0, so the truth there got 1 − 0.4.": -np.log([0.8, 0.4]).mean(),
        "That uses logarithms to base 10. Use ln.": _row_losses.mean() / np.log(10),
    },
)


@define_exercise(
    inputs=lambda rng: [
        *build_predictions(rng),
        (np.array([1, 0, 1]), np.array([0.002, 0.999, 0.97])),
    ],
    mistakes={
        SUM_FOR_MEAN: lambda y, p: _compute_row_losses(y, p).sum(),
        FLIPPED_SIGN: lambda y, p: -_compute_row_losses(y, p).mean(),
        BROADCAST: lambda y, p: _compute_row_losses(y[:, None], p).mean(),
        "The rows with label 0 have a loss too.": lambda y, p: np.mean(-y * np.log(p)),
        "That adds the two classes' means. Take one mean over all the rows.": lambda y, p: (
            _compute_row_losses(y, p)[y == 0].mean() + _compute_row_losses(y, p)[y == 1].mean()
        ),
    },
    tolerance=1e-4,  # allows a small epsilon inside the logarithm
)
def loss_from_probabilities(y: Array, p: Array) -> np.floating:
    """Return the binary cross-entropy."""
    return np.mean(-y * np.log(p) - (1 - y) * np.log(1 - p))


@define_exercise(
    inputs=lambda rng: [
        *((y, X @ w) for X, y, w in build_models(rng)),
        (np.array([1, 0, 1, 0]), np.array([40.0, 40, -45, -45])),
        (np.array([1, 0, 1, 0]), np.array([1000.0, 1000, -900, -1000])),
    ],
    mistakes={
        OVERFLOW: lambda y, z: _compute_row_losses(y, sigmoid(z)).mean(),
        SUM_FOR_MEAN: lambda y, z: len(y) * loss_from_scores.solution(y, z),
        FLIPPED_SIGN: lambda y, z: loss_from_scores.solution(y, -z),
    },
)
def loss_from_scores(y: Array, z: Array) -> np.floating:
    """Return the binary cross-entropy, for scores of any size."""
    margins = np.where(y == 1, z, -z)
    return np.mean(np.logaddexp(0, -margins))
