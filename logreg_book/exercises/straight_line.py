"""Chapter 1."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.reference_core import Array

line_reaches_one = ByHandExercise(
    (2.905 - 1) / 0.0374,
    {
        "That is where the line reaches 0. Set it equal to 1.": 2.905 / 0.0374,
        "That is where the line crosses 0.5. Set it equal to 1.": (2.905 - 0.5) / 0.0374,
    },
    tolerance=0.06,
)


@define_exercise(
    inputs=lambda rng: [
        (np.array([-0.2, -0.1, 0, 0.4, 1, 1.3]),),
        (np.array([1.001, 0.999, 0.001, -0.001, -0.001]),),
        (rng.random(4),),
        (rng.normal(0.5, 1, 30),),
    ],
    mistakes={
        "Exactly 0 and exactly 1 are possible: use < and >.": lambda p: np.sum((p <= 0) | (p >= 1)),
        "Predictions below 0 are impossible too.": lambda p: np.sum(p > 1),
        "No number is both below 0 and above 1: join the two with | (or).": lambda p: 0,
    },
)
def count_impossible(predictions: Array) -> np.integer:
    """Return how many predictions lie outside the range from 0 to 1."""
    return np.sum((predictions < 0) | (predictions > 1))


@define_exercise(
    inputs=lambda rng: [
        (np.array([1.0, 2, 3, 6]), np.array([0, 0, 1, 1])),
        (np.sort(rng.uniform(0, 9, 12)).round(1), np.repeat([0, 1], [8, 4])),
        (np.array([70, 53, 81, 57, 66]), np.array([0, 1, 0, 1, 0])),
    ],
    mistakes={
        "That is where the line crosses 0, not 0.5.": lambda x, y: np.roots(np.polyfit(x, y, 1))[0],
        "np.polyfit gives the slope first, and then the intercept.": lambda x, y: (
            (0.5 - np.polyfit(x, y, 1)[0]) / np.polyfit(x, y, 1)[1]
        ),
    },
)
def line_cut_off(x: Array, y: Array) -> float:
    """Return the x at which the least-squares line has height 0.5."""
    slope, intercept = np.polyfit(x, y, 1)
    return (0.5 - intercept) / slope
