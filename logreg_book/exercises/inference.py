"""Chapter 17."""

import numpy as np
from numpy.typing import NDArray

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.exercises.samples import Labels, build_models
from logreg_book.reference_core import Array, add_bias, newton, sigmoid

_log_likelihood_gain = -116.5 - -120

compare_two_models = ByHandExercise(
    [2 * _log_likelihood_gain, 2 * _log_likelihood_gain - 2 * 2],
    {
        "The deviance is twice the log-likelihood, with its sign flipped.": [3.5, -0.5],
        "The AIC adds 2 for each new coefficient, and there are two of them.": [7, 5],
        "The new coefficients raise the AIC, so it falls by less than the deviance.": [7, 11],
    },
    tolerance=0.0005,
)


@define_exercise(
    inputs=lambda rng: [
        (X, w, j, step)
        for (X, _, w), j, step in zip(build_models(rng), (1, 2, 3), (2, -1.5, 0.5), strict=True)
    ],
    mistakes={
        "That is the slope times the step. Compare the two predictions instead.": (
            lambda X, w, j, step: np.mean(sigmoid(X @ w) * sigmoid(-X @ w)) * w[j] * step
        ),
        "That is the change for the average row. Find each row's change, then the mean.": (
            lambda X, w, j, step: average_effect_of_step.solution(X.mean(axis=0), w, j, step)
        ),
    },
)
def average_effect_of_step(X: Array, w: Array, j: int, step: float) -> np.floating:
    """Return the mean change in probability when column j rises by step."""
    z = X @ w
    return np.mean(sigmoid(z + step * w[j]) - sigmoid(z))


def _build_bootstrap_inputs(
    rng: np.random.Generator, feature_count: int, resample_count: int
) -> tuple[Array, Labels, NDArray[np.int64]]:
    """Every resample holds the first rows, which repeat with both labels, so none is separable."""
    anchors = np.repeat(np.eye(feature_count + 1, feature_count), 2, axis=0)
    features = np.vstack([anchors, rng.normal(size=(4, feature_count)).round(1)])
    row_count = len(features)
    resamples = rng.integers(row_count, size=(resample_count, row_count))
    resamples[:, : len(anchors)] = np.arange(len(anchors))
    y = np.append(np.arange(len(anchors)) % 2, rng.permutation([0, 1, 1, 1]))
    return add_bias(features), y, resamples


def _fit_resamples(X: Array, y: Labels, resamples: NDArray[np.int64]) -> Array:
    return np.array([newton(X[rows], y[rows]).weights[-1] for rows in resamples])


@define_exercise(
    inputs=lambda rng: [_build_bootstrap_inputs(rng, 1, 3), _build_bootstrap_inputs(rng, 2, 6)],
    mistakes={
        "Those are the variances. Take their square roots.": (
            lambda *inputs: _fit_resamples(*inputs).var(axis=0)
        ),
        "Each coefficient needs its own standard deviation: use axis=0.": (
            lambda *inputs: _fit_resamples(*inputs).std()
        ),
        "The spread of the fits is already the standard error. Do not divide it again.": (
            lambda X, y, rows: _fit_resamples(X, y, rows).std(axis=0) / np.sqrt(len(rows))
        ),
    },
    alternatives=[lambda *inputs: _fit_resamples(*inputs).std(axis=0, ddof=1)],
)
def bootstrap_errors(X: Array, y: Labels, resamples: NDArray[np.int64]) -> Array:
    """Return the bootstrap standard error of each weight."""
    fits = [newton(X[rows], y[rows]).weights[-1] for rows in resamples]
    return np.std(fits, axis=0)
