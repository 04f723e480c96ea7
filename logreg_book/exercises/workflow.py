"""Chapter 20."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.reference_core import Array

fits_in_a_search = ByHandExercise(
    6 * 2 * 5 + 1,
    {
        "Add the final refit on all the training rows.": 6 * 2 * 5,
        "Each candidate is fitted once for each fold.": 6 * 2 + 1,
        "Every penalty is tried with every way to impute, so multiply them.": (6 + 2) * 5 + 1,
    },
)


def _fill_gaps(values: Array, fill_value: float) -> Array:
    return np.column_stack([np.nan_to_num(values, nan=fill_value), np.isnan(values)])


@define_exercise(
    inputs=lambda rng: [
        (np.array([1, np.nan, 2, 9]), np.array([5, np.nan, 7])),
        (
            np.append(np.nan, rng.exponential(size=8).round(2)),
            np.array([np.nan, 0, 10 + rng.random(), np.nan, -3]),
        ),
    ],
    mistakes={
        "A leak: take the median from the training rows, not the new ones.": (
            lambda train, new: _fill_gaps(new, np.nanmedian(new))
        ),
        "Use the median, not the mean.": lambda train, new: _fill_gaps(new, np.nanmean(train)),
        "Find the gaps before you fill them, or the indicator is all 0.": (
            lambda train, new: _fill_gaps(new, np.nanmedian(train)) * [1, 0]
        ),
    },
)
def impute_with_indicator(train: Array, new: Array) -> Array:
    """Return a matrix whose columns are the filled values and the missing indicator."""
    is_missing = np.isnan(new)
    filled = np.where(is_missing, np.nanmedian(train), new)
    return np.column_stack([filled, is_missing])


@define_exercise(
    inputs=lambda rng: [
        (np.array([[0.6, 0.1], [0.8, 0.5]]), np.array([0.5, 0.4])),
        (rng.random((5, 5)).round(2), rng.random(5).round(2)),
    ],
    mistakes={
        "Square each applicant's bias before you average them.": lambda P, truth: (
            (P.mean() - truth.mean()) ** 2,
            P.var(axis=0).mean(),
        ),
        "Find the variance of each column, with axis=0, and then their mean.": lambda P, truth: (
            np.mean((P.mean(axis=0) - truth) ** 2),
            P.var(),
        ),
        "The squared bias comes first.": lambda P, truth: split_the_error.solution(P, truth)[::-1],
    },
)
def split_the_error(P: Array, truth: Array) -> tuple[np.floating, np.floating]:
    """Return the squared bias, then the variance."""
    biases = P.mean(axis=0) - truth
    return np.mean(biases**2), np.mean(P.var(axis=0))
