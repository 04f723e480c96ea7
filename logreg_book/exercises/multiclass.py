"""Chapter 19."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import OVERFLOW
from logreg_book.exercises.samples import Labels
from logreg_book.reference_core import Array, sigmoid

_powers = np.array([2, 1, 5])

softmax_by_hand = ByHandExercise(
    _powers / _powers.sum(),
    {
        "Those are the powers of e. Divide each by their sum.": _powers,
        "That is the sigmoid of each score. Softmax divides by the sum of all three powers.": (
            sigmoid(np.log(_powers))
        ),
        "A score of 0 gives a power of 1, not 0.": np.array([2, 0, 5]) / 7,
    },
)


@define_exercise(
    inputs=lambda rng: [
        (np.array([0, 0, 1, 2, 2, 2]), np.array([0, 1, 1, 2, 2, 0]), 3),
        (rng.integers(4, size=30), rng.integers(4, size=30), 5),  # the last class is absent
    ],
    mistakes={
        "Rows are the actual classes, and columns the predicted ones.": (
            lambda y, predicted, class_count: count_confusions.solution(predicted, y, class_count)
        ),
        "Each entry stops at 1. A pair that comes up twice must be counted twice.": (
            lambda *inputs: np.minimum(count_confusions.solution(*inputs), 1)
        ),
    },
)
def count_confusions(y: Labels, predicted: Labels, class_count: int) -> Array:
    """Return the confusion matrix, with the actual classes as its rows."""
    counts = np.zeros((class_count, class_count))
    for i in range(len(y)):
        counts[y[i], predicted[i]] += 1
    return counts


def _compute_loss_from_probabilities(Z: Array, y: Labels) -> np.floating:
    P = np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)
    return -np.mean(np.log(P[np.arange(len(y)), y]))


@define_exercise(
    inputs=lambda rng: [
        (np.array([[2.0, 1, 0], [0, 3, 1]]), np.array([0, 2])),
        (rng.normal(size=(7, 4)).round(1), rng.integers(4, size=7)),
        (np.array([[1000.0, 0, -1000], [-1000, -999, -998]]), np.array([2, 1])),
    ],
    mistakes={
        OVERFLOW: _compute_loss_from_probabilities,
        "Take the mean over the rows only: each row has one loss.": (
            lambda Z, y: softmax_loss_from_scores.solution(Z, y) / Z.shape[1]
        ),
    },
)
def softmax_loss_from_scores(Z: Array, y: Labels) -> np.floating:
    """Return the mean categorical cross-entropy."""
    shifted = Z - Z.max(axis=1, keepdims=True)
    log_sums = np.log(np.exp(shifted).sum(axis=1))
    return np.mean(log_sums - shifted[np.arange(len(y)), y])
