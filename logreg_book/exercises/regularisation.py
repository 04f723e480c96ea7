"""Chapter 13."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import FLIPPED_SIGN
from logreg_book.exercises.samples import build_models
from logreg_book.reference_core import Array, binary_cross_entropy_grad

_BIAS_PENALISED = "The bias, w[0], should be left as it is."

penalty_for_c = ByHandExercise(
    1 / (200 * 0.1),
    {
        "That is alpha. Our loss is a mean, so divide by the number of rows as well.": 1 / 0.1,
        "C works backwards: alpha is 1 / C.": 0.1 / 200,
    },
    tolerance=0.0005,
)


@define_exercise(
    inputs=lambda rng: [
        (*model, l2) for model, l2 in zip(build_models(rng), (0.5, 0.03, 2), strict=True)
    ],
    mistakes={
        _BIAS_PENALISED: lambda X, y, w, l2: binary_cross_entropy_grad(X, y, w) + l2 * w,
        FLIPPED_SIGN: lambda X, y, w, l2: penalised_gradient.solution(X, y, w, -l2),
        "Do not divide the penalty by the number of rows.": lambda X, y, w, l2: (
            penalised_gradient.solution(X, y, w, l2 / len(y))
        ),
        "The penalty has a half in it, which cancels the 2 from the square.": lambda X, y, w, l2: (
            penalised_gradient.solution(X, y, w, 2 * l2)
        ),
    },
)
def penalised_gradient(X: Array, y: Array, w: Array, l2: float) -> Array:
    """Return the gradient of the loss plus the L2 penalty."""
    gradient = binary_cross_entropy_grad(X, y, w)
    gradient[1:] += l2 * w[1:]
    return gradient


@define_exercise(
    inputs=lambda rng: [
        (np.array([0.3, 2, -1, 0.2, -0.4]), 0.5),
        (np.array([-2, 0.25, -0.25, 0, 1]), 0.25),
        (rng.normal(size=8), 0.7),
    ],
    mistakes={
        _BIAS_PENALISED: lambda w, amount: np.sign(w) * np.maximum(np.abs(w) - amount, 0),
        "Small weights have gone past 0. Stop them there.": lambda w, amount: np.append(
            w[0], w[1:] - amount * np.sign(w[1:])
        ),
    },
)
def soft_threshold(w: Array, amount: float) -> Array:
    """Return the weights, each but the bias moved towards 0."""
    new_w = np.sign(w) * np.maximum(np.abs(w) - amount, 0)
    new_w[0] = w[0]
    return new_w
