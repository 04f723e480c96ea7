"""Chapter 2."""

import numpy as np
from numpy.typing import NDArray

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.reference_core import Array, odds

_tripled = 3 * odds(0.25)
chance_after_tripling = ByHandExercise(
    _tripled / (1 + _tripled),
    {
        "That triples the probability. Triple the odds.": 3 * 0.25,
        "Those are the new odds. Turn them back into a probability.": _tripled,
    },
)


@define_exercise(
    inputs=lambda rng: [(3.0,), (np.array([0, 0.25, 1, 99]),), (rng.exponential(2, 5),)],
    mistakes={
        'That is the probability of "no".': lambda ratio: 1 / (1 + ratio),
        "That formula goes from probability to odds.": lambda ratio: np.divide(ratio, 1 - ratio),
    },
)
def probability_from_odds(ratio: Array) -> Array:
    """Return the probability whose odds are `ratio`."""
    return ratio / (1 + ratio)


@define_exercise(
    inputs=lambda rng: [
        (np.array([1, 1, 1, 0, 1, 0, 0]), np.arange(7) < 4),
        (rng.permutation(np.arange(60) % 2), rng.permutation(60) < 35),
    ],
    mistakes={
        "That is the ratio of the probabilities. Turn each into odds first.": lambda y, group: (
            y[group].mean() / y[~group].mean()
        ),
        "Upside down: the group's odds go on top.": lambda y, g: odds_ratio.solution(y, ~g),
    },
)
def odds_ratio(y: Array, group: NDArray[np.bool_]) -> Array:
    """Return the odds of y = 1 inside the group over the odds outside it."""
    return odds(y[group].mean()) / odds(y[~group].mean())
