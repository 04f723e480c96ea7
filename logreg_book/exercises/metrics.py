"""Chapter 11."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.exercises.samples import build_predictions
from logreg_book.reference_core import Array

_true_positives, _false_positives = 20 * 0.9, 980 * 0.05
precision_of_screening = ByHandExercise(
    _true_positives / (_true_positives + _false_positives),
    {
        "That is the recall. Precision is out of the people flagged.": 0.9,
        "Divide by everyone who is flagged, sick or healthy.": _true_positives / _false_positives,
    },
)


@define_exercise(
    inputs=lambda rng: [
        (y, p, threshold) for y, p in build_predictions(rng) for threshold in (0.5, 0.3, 0.75)
    ],
    mistakes={
        "Those are the right numbers in the wrong order: precision comes first.": lambda *inputs: (
            precision_and_recall.solution(*inputs)[::-1]
        ),
        'A probability equal to the threshold counts as "yes": use >=.': lambda y, p, threshold: (
            precision_and_recall.solution(y, p, threshold + 1e-9)
        ),
    },
)
def precision_and_recall(y: Array, p: Array, threshold: float) -> tuple[float, float]:
    """Return the precision, then the recall."""
    flagged = p >= threshold
    true_positives = np.sum(flagged & (y == 1))
    return true_positives / np.sum(flagged), true_positives / np.sum(y == 1)


@define_exercise(
    inputs=lambda rng: [
        *build_predictions(rng),
        (np.array([1, 0, 0, 1, 0]), np.array([0.501, 0.5, 0.502, 0.503, 0.2])),
    ],
    mistakes={
        "Count a tie as half a win.": lambda y, p: np.mean(p[y == 1][:, None] > p[y == 0]),
        "A tie is only half a win.": lambda y, p: np.mean(p[y == 1][:, None] >= p[y == 0]),
        "That is the share of pairs in the wrong order.": lambda y, p: auc_by_pairs.solution(y, -p),
    },
)
def auc_by_pairs(y: Array, p: Array) -> float:
    """Return the area under the ROC curve."""
    differences = p[y == 1][:, None] - p[y == 0]
    return np.mean(differences > 0) + np.mean(differences == 0) / 2
