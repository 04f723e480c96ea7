"""Chapter 14."""

import numpy as np
from numpy.typing import NDArray

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import MISSING_BIAS
from logreg_book.reference_core import Array

radius_of_boundary = ByHandExercise(
    np.sqrt(8 / 2),
    {"That is the square of the radius.": 8 / 2, "Divide through by 2 first.": np.sqrt(8)},
    tolerance=0.0005,
)


@define_exercise(
    inputs=lambda rng: [(np.array([2.0, -1]), np.array([3.0, 5])), tuple(rng.normal(size=(2, 4)))],
    mistakes={
        MISSING_BIAS: lambda x1, x2: quadratic_columns.solution(x1, x2)[:, 1:],
    },
)
def quadratic_columns(x1: Array, x2: Array) -> Array:
    """Return a table with one row for each point, and six columns."""
    return np.column_stack([np.ones(len(x1)), x1, x2, x1**2, x1 * x2, x2**2])


@define_exercise(
    inputs=lambda rng: [
        (np.array(["cat", "dog", "fish", "dog"]), ["cat", "dog", "fish"]),
        (rng.permutation(["O", "A", "AB", "A", "O", "AB", "O"]), ["O", "B", "A", "AB"]),
    ],
    mistakes={
        "The dummy trap: the baseline gets no column.": lambda values, categories: (
            indicator_columns.solution(values, [None, *categories])
        ),
        "The baseline is the first category, not the last.": lambda values, categories: (
            indicator_columns.solution(values, [None, *categories[:-1]])
        ),
    },
)
def indicator_columns(values: NDArray[np.str_], categories: list[str]) -> Array:
    """Return a table with one row for each value."""
    return np.column_stack([values == name for name in categories[1:]]).astype(float)
