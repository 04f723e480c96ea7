"""The lab's tasks: solutions, inputs, common mistakes and points. Their prose is in `lab.md`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from logreg_book.checking.exercise import CodingExercise, define_exercise
from logreg_book.checking.judging import Case
from logreg_book.checking.mistakes import (
    EARLY_RETURN,
    FLIPPED_SIGN,
    MISSING_BIAS,
    OVERFLOW,
    SUM_FOR_MEAN,
)
from logreg_book.exercises.samples import build_models
from logreg_book.reference_core import Array, add_bias, sigmoid

Inputs = list[tuple[Any, ...]]

_UNWEIGHTED = "The row weights have been left out: every row counts the same."
_WRONG_DIVISOR = "Divide by the number of rows, not by the total of the row weights."


def _solve(name: str, *inputs: Any) -> Any:
    """Most mistakes are the right function on the wrong inputs."""
    return TASKS[name].solution(*inputs)


def _build_weighted_models(rng: np.random.Generator) -> Inputs:
    """Sets of X, y, c and w. The row weights do not average 1, as a batch's would not."""
    (X, y, w), *others = build_models(rng)
    larger = [(X, y, rng.uniform(0.2, 4, len(y)).round(1), w) for X, y, w in others]
    return [(X, y, np.array([3.0, 1.0, 0.5]), w), *larger]


@define_exercise(
    inputs=lambda rng: [
        (np.array([0, 1, 0, 0]), 5),
        *((y, int(rng.integers(3, 30)) + 0.5) for _, y, _ in build_models(rng)),
    ],
    mistakes={
        "The proportion is right. Now scale the row weights so that their mean is 1.": (
            lambda y, ratio: np.where(y == 1, ratio, 1)
        ),
        "These row weights add up to 1. It is their mean that should be 1.": (
            lambda y, ratio: _solve("row_weights", y, ratio) / len(y)
        ),
        "The classes are swapped: the rows with label 1 should count for more.": (
            lambda y, ratio: _solve("row_weights", 1 - y, ratio)
        ),
    },
)
def row_weights(y: Array, ratio: float) -> Array:
    """Return one row weight for each label in y."""
    c = np.where(y == 1, ratio, 1.0)
    return c / c.mean()


def _build_models_with_huge_scores(rng: np.random.Generator) -> Inputs:
    X = add_bias(np.array([1, -1, 1, -1]) * rng.integers(800, 1000, 4))
    huge = X, np.array([0, 1, 1, 0]), np.array([1.0, 2.0, 1.5, 0.5]), np.array([0.0, 1.0])
    return [*_build_weighted_models(rng), huge]


def _compute_loss_from_probabilities(X: Array, y: Array, c: Array, w: Array) -> np.floating:
    p = sigmoid(X @ w)
    return -np.mean(c * (y * np.log(p) + (1 - y) * np.log(1 - p)))


@define_exercise(
    inputs=_build_models_with_huge_scores,
    mistakes={
        _UNWEIGHTED: lambda X, y, c, w: _solve("weighted_loss", X, y, 1, w),
        _WRONG_DIVISOR: lambda X, y, c, w: _solve("weighted_loss", X, y, c / c.mean(), w),
        SUM_FOR_MEAN: lambda X, y, c, w: _solve("weighted_loss", X, y, c, w) * len(y),
        OVERFLOW: _compute_loss_from_probabilities,
        MISSING_BIAS: lambda X, y, c, w: _solve("weighted_loss", X[:, 1:], y, c, w[1:]),
    },
)
def weighted_loss(X: Array, y: Array, c: Array, w: Array) -> np.floating:
    """Return the weighted loss, a single number."""
    margins = (2 * y - 1) * (X @ w)
    return np.mean(c * np.logaddexp(0, -margins))


@define_exercise(
    inputs=_build_weighted_models,
    mistakes={
        _UNWEIGHTED: lambda X, y, c, w: _solve("weighted_gradient", X, y, 1, w),
        _WRONG_DIVISOR: lambda X, y, c, w: _solve("weighted_gradient", X, y, c / c.mean(), w),
        SUM_FOR_MEAN: lambda X, y, c, w: _solve("weighted_gradient", X, y, c, w) * len(y),
    },
)
def weighted_gradient(X: Array, y: Array, c: Array, w: Array) -> Array:
    """Return the gradient of the weighted loss, one slope for each entry of w."""
    errors = sigmoid(X @ w) - y
    return X.T @ (c * errors) / len(y)


def _build_training_runs(rng: np.random.Generator) -> Inputs:
    (X, y, c, _), *others = _build_weighted_models(rng)
    runs = [(X, y, c, np.array([[2, 0], [1, 2]]), 1.0, 0.5)]
    for (X, y, c, _), size, decay in zip(others, (1, 5), (0.1, 0.03), strict=True):
        order = np.concatenate([rng.permutation(len(y)), rng.permutation(len(y))])
        runs.append((X, y, c, order.reshape(-1, size), int(rng.integers(2, 9)) / 10, decay))
    return runs


def _change_schedule(change: Callable[[float, float], tuple[float, float]]) -> Callable[..., Array]:
    """The right loop, with another first rate and decay."""
    return lambda *inputs: _solve("decaying_sgd", *inputs[:-2], *change(*inputs[-2:]))


@define_exercise(
    inputs=_build_training_runs,
    mistakes={
        "The rate never decays: every step uses the first rate.": (
            _change_schedule(lambda rate, decay: (rate, 0))
        ),
        "The steps are counted from 1. Count from 0, so that the first uses `first_rate`.": (
            _change_schedule(lambda rate, decay: (rate / (1 + decay), decay / (1 + decay)))
        ),
        EARLY_RETURN: lambda X, y, c, batches, *rest: _solve(
            "decaying_sgd", X, y, c, batches[:1], *rest
        ),
        SUM_FOR_MEAN: lambda X, y, c, batches, *rest: _solve(
            "decaying_sgd", X, y, c * len(batches[0]), batches, *rest
        ),
        "Divide by the number of rows in the mini-batch, not in the whole of X.": (
            lambda X, y, c, batches, *rest: _solve(
                "decaying_sgd", X, y, c * len(batches[0]) / len(y), batches, *rest
            )
        ),
        FLIPPED_SIGN: _change_schedule(lambda rate, decay: (-rate, decay)),
        _UNWEIGHTED: lambda X, y, c, *rest: _solve("decaying_sgd", X, y, np.ones(len(y)), *rest),
    },
)
def decaying_sgd(
    X: Array, y: Array, c: Array, batches: Any, first_rate: float, decay: float
) -> Array:
    """Return the weights after one step for each mini-batch, starting from zeros."""
    w = np.zeros(X.shape[1])
    for t, rows in enumerate(batches):
        errors = sigmoid(X[rows] @ w) - y[rows]
        gradient = X[rows].T @ (c[rows] * errors) / len(rows)
        w = w - first_rate / (1 + decay * t) * gradient
    return w


def _build_searches(rng: np.random.Generator) -> Inputs:
    """The lowest loss is at each index in turn, with NaN and infinity before and after it."""
    searches = [(np.array([0.01, 0.1, 1.0]), np.array([0.65, 0.56, 0.61]))]
    for index, lowest_loss in enumerate([0.55, 0.02, 3.5, 0.7, 120]):
        losses = (lowest_loss + rng.uniform(0.01, 2, 5)).round(2)
        losses[[index, index - 1, index - 3]] = lowest_loss, np.nan, np.inf
        searches.append((rng.choice(np.arange(1, 40), 5, replace=False) / 100, losses))
    return searches


@define_exercise(
    inputs=_build_searches,
    mistakes={
        "That is the lowest loss. Return the rate that gave it.": lambda rates, losses: np.nanmin(
            losses
        ),
        "That is the index of the best rate. Return the rate itself.": (
            lambda rates, losses: np.nanargmin(losses)
        ),
        "That run diverged: its loss is NaN. Beware that `argmin` picks a NaN over any number.": (
            lambda rates, losses: rates[np.argmin(losses)]
        ),
        "That run diverged. No loss compares as less than NaN, so a NaN that comes first stays.": (
            lambda rates, losses: min(zip(losses, rates, strict=True))[1]
        ),
    },
)
def best_rate(rates: Array, losses: Array) -> float:
    """Return the rate whose loss is lowest."""
    return rates[np.nanargmin(losses)]


def _build_decisions(rng: np.random.Generator) -> Inputs:
    cases: Inputs = [(np.array([0, 0, 1, 1, 0]), np.array([0.2, 0.7, 0.4, 0.9, 0.6]), 10)]
    for row_count in (12, 31):
        y, p = rng.integers(0, 2, row_count), rng.integers(1, 10, row_count) / 10
        y[:5], p[:5] = [1, 0, 1, 1, 0], [0.5, 0.5, 0.499, 0.501, 0.499]
        cases.append((y, p, int(rng.integers(3, 20)) + 0.37))
    return cases


@define_exercise(
    inputs=_build_decisions,
    mistakes={
        SUM_FOR_MEAN: lambda y, p, ratio: _solve("cost_per_loan", y, p, ratio) * len(y),
        "The two costs are swapped: it is a bad loan granted that costs `ratio`.": (
            lambda y, p, ratio: _solve("cost_per_loan", y, p, 1 / ratio) * ratio
        ),
        "Both errors cost the same here. A bad loan granted should cost `ratio`.": (
            lambda y, p, ratio: _solve("cost_per_loan", y, p, 1)
        ),
        "A loan whose probability is exactly 0.5 is refused.": (
            lambda y, p, ratio: _solve("cost_per_loan", y, p - 1e-9, ratio)
        ),
    },
)
def cost_per_loan(y: Array, p: Array, ratio: float) -> float:
    """Return the mean cost of the decisions, a single number."""
    refused = p >= 0.5
    good_refused = np.sum(refused & (y == 0))
    bad_granted = np.sum(~refused & (y == 1))
    return (good_refused + ratio * bad_granted) / len(y)


POINTS = {
    "row_weights": 2,
    "weighted_loss": 4,
    "weighted_gradient": 4,
    "decaying_sgd": 5,
    "best_rate": 2,
    "cost_per_loan": 3,
}
TASKS: dict[str, CodingExercise] = {name: globals()[name] for name in POINTS}
POINTS_PER_QUESTION = 2  # the written ones, which a person marks
GRADING_SEED = 271828  # the self-checks use 0


def build_grading_cases(name: str) -> list[Case]:
    """The self-check's cases, then hidden ones that a memorised result cannot pass."""
    return TASKS[name].build_cases() + TASKS[name].build_cases(GRADING_SEED)
