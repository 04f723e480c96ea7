"""Chapter 8."""

import numpy as np

from logreg_book.checking.exercise import ByHandExercise, define_exercise
from logreg_book.checking.mistakes import EARLY_RETURN, FLIPPED_SIGN, NOT_RANDOM, SUM_FOR_MEAN
from logreg_book.exercises.samples import build_models
from logreg_book.reference_core import Array, binary_cross_entropy_grad, sgd

_step = sgd([[1, 2]], [1], learning_rate=0.1, epochs=1).weights[-1]
weights_after_one_row = ByHandExercise(
    _step,
    {FLIPPED_SIGN: -_step, "Multiply the gradient by the learning rate.": _step / 0.1},
    tolerance=0.0005,
)


def _describe_shuffles(
    results: list[tuple[Array, Array]], X: Array, y: Array, _rng: np.random.Generator
) -> dict[str, bool]:
    labelled_rows = np.column_stack([X, y]).tolist()
    tables = np.array([np.column_stack([new_X, new_y]) for new_X, new_y in results])
    orders = tables[:, :, 1]  # this column identifies the row
    return {
        "every row is there once": all(sorted(t[:, :-1].tolist()) == X.tolist() for t in tables),
        "rows keep their labels": all(row in labelled_rows for t in tables for row in t.tolist()),
        "the order is random": len(set(map(tuple, orders))) >= 0.8 * len(results)
        and bool(np.ptp(orders, axis=0).all()),
    }


def _sample_with_replacement(X: Array, y: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    rows = rng.integers(len(y), size=len(y))
    return X[rows], y[rows]


@define_exercise(
    inputs=lambda rng: [
        (np.vander(n + np.arange(n), 3, True), np.arange(n) % 2, rng.spawn(1)[0]) for n in (8, 21)
    ],
    mistakes={
        "The shuffle parted rows from their labels. Draw one order, and index both X and y with "
        "it.": lambda X, y, rng: (rng.permutation(X), y),
        NOT_RANDOM: lambda X, y, rng: (X, y),
        "Some rows are missing or appear twice. A shuffle keeps each once.": (
            _sample_with_replacement
        ),
    },
    properties=_describe_shuffles,
)
def shuffle_rows(X: Array, y: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return the shuffled X and the shuffled y."""
    order = rng.permutation(len(y))
    return X[order], y[order]


def _run_epoch_with_sums(X: Array, y: Array, w: Array, rate: float, size: int) -> Array:
    for rows in np.split(np.arange(len(y)), range(size, len(y), size)):
        w = w - rate * len(rows) * binary_cross_entropy_grad(X[rows], y[rows], w)
    return w


@define_exercise(
    inputs=lambda rng: [
        (*build_models(rng)[index], learning_rate, batch_size)
        for index, learning_rate, batch_size in [
            (0, 0.5, 2),
            (1, 0.1, 1),
            (2, 0.3, 7),
            (1, 2.0, 10),
        ]
    ],
    mistakes={
        FLIPPED_SIGN: lambda X, y, w, rate, size: one_epoch.solution(X, y, w, -rate, size),
        SUM_FOR_MEAN: _run_epoch_with_sums,
        EARLY_RETURN: lambda X, y, w, rate, size: one_epoch.solution(
            X[:size], y[:size], w, rate, size
        ),
        "The last, short batch was left out.": lambda X, y, w, rate, size: one_epoch.solution(
            X[: len(y) // size * size], y[: len(y) // size * size], w, rate, size
        ),
    },
)
def one_epoch(X: Array, y: Array, w: Array, learning_rate: float, batch_size: int) -> Array:
    """Return the weights after one pass through the rows, unshuffled."""
    for first in range(0, len(y), batch_size):
        batch = slice(first, first + batch_size)
        w = w - learning_rate * binary_cross_entropy_grad(X[batch], y[batch], w)
    return w
