"""Chapter 10."""

import numpy as np
from numpy.typing import NDArray

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import NOT_RANDOM
from logreg_book.reference_core import Array

luck_of_the_split = ByHandExercise(
    np.sqrt(0.9 * 0.1 / 100),
    {
        "Take the square root at the end.": 0.9 * 0.1 / 100,
        "Divide by n before you take the square root.": np.sqrt(0.9 * 0.1),
    },
    tolerance=0.0005,
)


def _standardise(rows: Array, by: Array, axis: int | None = 0, ddof: int = 0) -> Array:
    return (rows - by.mean(axis=axis)) / by.std(axis=axis, ddof=ddof)


@define_exercise(
    inputs=lambda rng: [
        (np.array([[1.0, 10], [3, 30]]), np.array([[2.0, 40], [5, 0]])),
        (rng.normal(5, 2, (9, 3)), rng.normal(5, 2, (4, 3))),
    ],
    mistakes={
        "The validation rows were scaled by their own mean and spread.": lambda a, b: (
            _standardise(a, a),
            _standardise(b, b),
        ),
        "A leak: the validation rows went into the mean and spread.": lambda a, b: (
            _standardise(a, np.vstack([a, b])),
            _standardise(b, np.vstack([a, b])),
        ),
        "Each column needs its own mean and spread: use axis=0.": lambda a, b: (
            _standardise(a, a, None),
            _standardise(b, a, None),
        ),
    },
    alternatives=[lambda a, b: (_standardise(a, a, ddof=1), _standardise(b, a, ddof=1))],
    tolerance=1e-5,  # allows a small epsilon in the denominator
)
def standardise_both(train: Array, validation: Array) -> tuple[Array, Array]:
    """Return the standardised training rows and the standardised validation rows."""
    mean, spread = train.mean(axis=0), train.std(axis=0)
    return (train - mean) / spread, (validation - mean) / spread


def _describe_folds(
    results: list[list[Array]], n: int, k: int, _rng: np.random.Generator
) -> dict[str, bool]:
    rows = [sorted(row for fold in folds for row in fold) for folds in results]
    partitions = {frozenset(map(frozenset, folds)) for folds in results}
    return {
        "there are k folds": all(len(folds) == k for folds in results),
        "every row is there once": all(used == list(range(n)) for used in rows),
        "sizes are even": all(np.ptp([len(fold) for fold in folds]) <= 1 for folds in results),
        "the folds are random": len(partitions) >= 0.8 * len(results),
    }


@define_exercise(
    inputs=lambda rng: [(n, k, rng.spawn(1)[0]) for n, k in [(12, 3), (23, 5), (40, 7)]],
    mistakes={
        NOT_RANDOM: lambda n, k, rng: np.array_split(np.arange(n), k),
        "Some rows are in no fold, or in two.": lambda n, k, rng: np.split(
            rng.permutation(n)[: n // k * k], k
        ),
    },
    properties=_describe_folds,
)
def make_folds(n: int, k: int, rng: np.random.Generator) -> list[NDArray[np.int64]]:
    """Return a list of k arrays of row numbers."""
    return np.array_split(rng.permutation(n), k)
