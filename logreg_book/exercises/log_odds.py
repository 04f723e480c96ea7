"""Chapter 3."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import FLIPPED_SIGN
from logreg_book.reference_core import Array, logit, odds

_BASE_TEN = "That is the logarithm to base 10. Use the natural one, ln, which NumPy calls np.log."
_NO_ODDS = "That is the logarithm of the probability. Find the odds first."

log_odds_of_80 = ByHandExercise(
    logit(0.8),
    {
        "Those are the odds. Now take their logarithm.": odds(0.8),
        _BASE_TEN: np.log10(odds(0.8)),
        _NO_ODDS: np.log(0.8),
    },
)


@define_exercise(
    inputs=lambda rng: [(0.9,), (rng.uniform(0.01, 0.99, 5),), (np.array([0.001, 0.5, 0.999]),)],
    mistakes={
        FLIPPED_SIGN: lambda p: -logit(p),
        _BASE_TEN: lambda p: np.log10(odds(p)),
        _NO_ODDS: np.log,
    },
    tolerance=1e-4,  # allows a small epsilon inside the logarithm
    forbidden=["logit", "odds"],
)
def my_logit(p: Array) -> Array:
    """Return the log-odds of the probability p."""
    return np.log(p / (1 - p))


@define_exercise(
    inputs=lambda rng: [
        (1.0, 0.5, 3.0, 0.9),
        (12.0, rng.uniform(0.6, 0.9), 16.0, 0.2),
        (2.0, 0.3, -5.0, 0.05),
    ],
    mistakes={
        "That line goes through the probabilities. Use their log-odds.": lambda x1, p1, x2, p2: (
            tuple(np.polyfit([x1, x2], [p1, p2], 1)[::-1])
        ),
        "Return the bias first, then the weight.": lambda *xp: line_through.solution(*xp)[::-1],
    },
)
def line_through(x1: float, p1: float, x2: float, p2: float) -> tuple[Array, Array]:
    """Return the bias and the weight."""
    weight = (logit(p2) - logit(p1)) / (x2 - x1)
    bias = logit(p1) - weight * x1
    return bias, weight
