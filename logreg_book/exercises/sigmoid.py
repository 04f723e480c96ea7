"""Chapter 4."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import FLIPPED_SIGN, MISSING_BIAS, OVERFLOW
from logreg_book.reference_core import Array, logit, sigmoid

chance_at_three = ByHandExercise(
    sigmoid(-2 + 3),
    {
        FLIPPED_SIGN: sigmoid(2 - 3),
        MISSING_BIAS: sigmoid(3),
        "That is the score. Now put it through the sigmoid.": -2 + 3,
    },
)


@define_exercise(
    inputs=lambda rng: [(2.0,), (rng.normal(0, 3, 5),), (np.array([-1000.0, -12, 0, 12, 1000]),)],
    mistakes={FLIPPED_SIGN: lambda z: sigmoid(-z), OVERFLOW: lambda z: np.exp(z) / (1 + np.exp(z))},
    forbidden=["sigmoid"],
)
def my_sigmoid(z: Array) -> Array:
    """Return the probability whose log-odds are z."""
    return 1 / (1 + np.exp(-z))


@define_exercise(
    inputs=lambda rng: [(0.9, -6.0, 2.0), (rng.uniform(0.05, 0.45), rng.normal(), -0.5)],
    mistakes={
        MISSING_BIAS: lambda p, bias, weight: logit(p) / weight,
        "The score must equal the log-odds of p, not p itself.": lambda p, b, w: (p - b) / w,
        FLIPPED_SIGN: lambda p, bias, weight: (logit(p) + bias) / weight,
    },
)
def feature_for(p: float, bias: float, weight: float) -> Array:
    """Return the x at which the model gives probability p."""
    return (logit(p) - bias) / weight
