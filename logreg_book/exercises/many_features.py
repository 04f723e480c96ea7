"""Chapter 5."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import FLIPPED_SIGN, MISSING_BIAS
from logreg_book.exercises.samples import build_models
from logreg_book.reference_core import Array, add_bias, sigmoid

_X, _w = np.array([[1, 2, 0], [1, -1, 3]]), np.array([0.5, 1, -2])
two_scores = ByHandExercise(_X @ _w, {MISSING_BIAS: _X[:, 1:] @ _w[1:]}, tolerance=0.0005)


@define_exercise(
    inputs=lambda rng: [(X[:, 1:], w) for X, _, w in build_models(rng)],
    mistakes={
        MISSING_BIAS: lambda features, w: sigmoid(features @ w[1:]),
        "Those are the scores. Put them through the sigmoid.": lambda f, w: add_bias(f) @ w,
        "The bias is the first weight, not the last.": lambda f, w: sigmoid(f @ w[:-1] + w[-1]),
    },
    forbidden=["predict_proba"],
)
def predict_from_features(features: Array, w: Array) -> Array:
    """Return one probability for each row."""
    return sigmoid(w[0] + features @ w[1:])


@define_exercise(
    inputs=lambda rng: [
        (np.array([0.0, 1, 2]), np.array([-4.0, 1, 2])),
        (rng.normal(size=4), rng.normal(size=3)),
    ],
    mistakes={
        FLIPPED_SIGN: lambda x1, w: (w[0] + w[1] * x1) / w[2],
        MISSING_BIAS: lambda x1, w: -w[1] * x1 / w[2],
    },
)
def boundary_height(x1: Array, w: Array) -> Array:
    """Return the x2 at which the score is 0, for each x1."""
    return -(w[0] + w[1] * x1) / w[2]
