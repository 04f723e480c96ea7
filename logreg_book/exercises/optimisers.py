"""Chapter 15."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import EARLY_RETURN, FLIPPED_SIGN
from logreg_book.exercises.samples import build_models
from logreg_book.reference_core import Array, binary_cross_entropy_grad, sigmoid

_gradients = np.array([[1, 1, 1], [1, -1, 1]])
velocity_after_three = ByHandExercise(
    _gradients @ 0.9 ** np.arange(3),
    {
        "Multiply the old velocity by 0.9 each time.": _gradients.sum(axis=1),
        "Only the old velocity is multiplied by 0.9.": _gradients @ 0.9 ** np.arange(1, 4),
    },
    tolerance=0.0005,
)


def _compute_uncorrected_direction(gradients: list[Array]) -> Array:
    t = len(gradients)
    return adam_direction.solution(gradients) * (1 - 0.9**t) / np.sqrt(1 - 0.999**t)


@define_exercise(
    inputs=lambda rng: [([np.array([2.0, -30])],), (list(rng.normal(size=(6, 3))),)],
    mistakes={
        "Both averages start too small. Divide them by 1 − 0.9**t and 1 − 0.999**t.": (
            _compute_uncorrected_direction
        ),
        EARLY_RETURN: lambda gradients: np.sign(gradients[0]),
        FLIPPED_SIGN: lambda gradients: -adam_direction.solution(gradients),
    },
    tolerance=1e-5,  # allows Adam's epsilon in the denominator
    equivalent_mutants={"m = u = np.zeros(len(gradients[-1]))": "All have one length."},
)
def adam_direction(gradients: list[Array]) -> Array:
    """Return m_hat / sqrt(u_hat) after the last gradient."""
    m = u = np.zeros(len(gradients[0]))
    for g in gradients:
        m = 0.9 * m + 0.1 * g
        u = 0.999 * u + 0.001 * g**2
    t = len(gradients)
    return (m / (1 - 0.9**t)) / np.sqrt(u / (1 - 0.999**t))


@define_exercise(
    inputs=lambda rng: [
        (*model, l2) for model, l2 in zip(build_models(rng), (0.5, 0.03, 2), strict=True)
    ],
    mistakes={
        FLIPPED_SIGN: lambda X, y, w, l2: 2 * w - newton_step.solution(X, y, w, l2),
        "The penalty is missing.": lambda X, y, w, l2: newton_step.solution(X, y, w, 0),
    },
)
def newton_step(X: Array, y: Array, w: Array, l2: float) -> Array:
    """Return the weights after one step."""
    penalties = np.full(len(w), float(l2))
    penalties[0] = 0
    p = sigmoid(X @ w)
    gradient = binary_cross_entropy_grad(X, y, w) + penalties * w
    hessian = (X.T * p * (1 - p)) @ X / len(y) + np.diag(penalties)
    return w - np.linalg.solve(hessian, gradient)
