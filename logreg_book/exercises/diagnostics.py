"""Chapter 18."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import SUM_FOR_MEAN
from logreg_book.reference_core import Array

_residuals = np.array([1, 0, 1]) - np.array([0.9, 0.4, 0.2])

brier_of_three_rows = ByHandExercise(
    np.mean(_residuals**2),
    {
        SUM_FOR_MEAN: np.sum(_residuals**2),
        "Square each residual before you take the mean.": np.mean(np.abs(_residuals)),
        "The Brier score has no square root.": np.sqrt(np.mean(_residuals**2)),
    },
)


@define_exercise(
    inputs=lambda rng: [
        (np.array([0.0, 1.5, 4]), [1, 2]),
        (np.append(rng.normal(size=6).round(2), [-3, 3]), [-0.5, 0.25, 1.5]),
    ],
    mistakes={
        "The first column must be x itself.": lambda x, knots: np.maximum(x[:, None] - knots, 0),
        "Before its knot, a column must be 0, not negative.": lambda x, knots: np.column_stack(
            [x, x[:, None] - knots]
        ),
        "Subtract the knot, or the line will jump there.": lambda x, knots: np.column_stack(
            [x, x[:, None] * (x[:, None] > knots)]
        ),
    },
)
def make_spline_columns(x: Array, knots: list[float]) -> Array:
    """Return a matrix with x first, and then one column for each knot."""
    return np.column_stack([x] + [np.maximum(x - knot, 0) for knot in knots])


@define_exercise(
    inputs=lambda rng: [
        (np.array([[1.0, 2], [2, 1], [3, 4], [4, 3]]),),
        (rng.normal(size=(12, 3)).cumsum(axis=1).round(2),),
    ],
    mistakes={
        "Use the correlations, not the covariances.": lambda features: np.diag(
            np.linalg.inv(np.cov(features.T))
        ),
        "Return only the diagonal of the inverse.": lambda features: np.linalg.inv(
            np.corrcoef(features.T)
        ),
        "Invert the whole matrix with np.linalg.inv, before taking its diagonal.": (
            lambda features: np.ones(features.shape[1])
        ),
    },
)
def compute_vifs(features: Array) -> Array:
    """Return the variance inflation factor of each column."""
    correlations = np.corrcoef(features.T)
    return np.diag(np.linalg.inv(correlations))
