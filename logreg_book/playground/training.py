"""Training runs that can be extended a few epochs at a time: the book's, and the reader's."""

from typing import Any

import numpy as np

from logreg_book import reference_core as core
from logreg_book.page.execution import evaluate_source
from logreg_book.playground.problem import Problem
from logreg_book.reference_core import Array

MAX_EPOCH = 1000
MAX_WEIGHT = 1e100  # larger weights would overflow when they are drawn
CODE_FILENAME = "<playground>"
GRADIENT_NAME = "binary_cross_entropy_grad"


class CodeError(Exception):
    """The reader's code ran, but its result cannot be used. The message is for the reader."""


class Run:
    """The book's run. Its lists start before the first epoch, and losses exclude the penalty."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.weights: list[Array] = []
        self.losses: list[float] = []
        self.validation_losses: list[float] = []
        self.has_overflowed = False
        self.rng = np.random.default_rng(0)  # the same shuffles as sgd's default seed
        is_newton = problem.settings.method == "newton"
        self.record_weights(problem.optimum.weights[: None if is_newton else 1])
        self.last_epoch = self.epoch if is_newton else MAX_EPOCH

    @property
    def epoch(self) -> int:
        return len(self.weights) - 1

    def extend(self, epoch: int) -> None:
        if (epoch_count := min(epoch, self.last_epoch) - self.epoch) > 0:
            self.train(epoch_count)

    def train(self, epoch_count: int) -> None:
        problem, settings = self.problem, self.problem.settings
        try:
            weights = core.sgd(
                problem.X,
                problem.y,
                self.weights[-1],
                learning_rate=settings.rate,
                epochs=epoch_count,
                batch_size=problem.batch_size,
                seed=self.rng,  # type: ignore[arg-type]  # default_rng continues a Generator
                l2=settings.l2,
            ).weights[1:]
        except ValueError:  # the settings are valid, so the weights overflowed
            weights = np.full((1, problem.X.shape[1]), np.inf)
        self.record_weights(weights)

    def record_weights(self, weights: Array) -> None:
        is_bounded = np.logical_and.accumulate((abs(weights) < MAX_WEIGHT).all(axis=1))
        weights, problem = weights[is_bounded], self.problem
        self.weights += list(weights)
        self.losses += _compute_losses(problem.X, problem.y, weights)
        self.validation_losses += _compute_losses(
            problem.validation_X, problem.validation_y, weights
        )
        if not is_bounded.all():
            self.has_overflowed, self.last_epoch = True, self.epoch

    def compute_gaps(self, epoch: int) -> Array:
        """Up to `epoch`, how far the penalised loss is above its minimum."""
        penalties = self.problem.compute_penalty(np.array(self.weights[: epoch + 1]))
        return self.losses[: epoch + 1] + penalties - self.problem.optimum.losses[-1]


class CodeRun(Run):
    """A run by the reader's `one_epoch`. Their source is executed afresh for each run."""

    def __init__(self, problem: Problem, source: str) -> None:
        super().__init__(problem)
        self.namespace: dict[str, Any] = {"np": np}
        self.namespace |= {name: value for name, value in vars(core).items() if name[0] != "_"}
        evaluate_source(source, self.namespace, CODE_FILENAME)
        if not callable(self.namespace.get("one_epoch")):
            raise CodeError("Training calls `one_epoch`, so your code needs to define it.")
        if problem.settings.l2:
            gradient = self.namespace[GRADIENT_NAME]
            penalties = problem.settings.l2 * (np.arange(problem.X.shape[1]) > 0)
            self.namespace[GRADIENT_NAME] = lambda X, y, w: gradient(X, y, w) + penalties * w

    @np.errstate(all="ignore")
    def train(self, epoch_count: int) -> None:
        problem, target_epoch = self.problem, self.epoch + epoch_count
        while self.epoch < min(target_epoch, self.last_epoch):
            order, w = self.rng.permutation(len(problem.y)), self.weights[-1]
            result = self.namespace["one_epoch"](
                problem.X[order],
                problem.y[order],
                w.copy(),
                problem.settings.rate,
                problem.batch_size,
            )
            if result is None:
                raise CodeError("`one_epoch` returned nothing. Does it end with `return w`?")
            if np.shape(result) != w.shape:
                raise CodeError(
                    f"`one_epoch` returned shape {np.shape(result)}, but w has shape {w.shape}."
                )
            if np.isnan(result := np.array(result, dtype=float)).any():
                raise CodeError(
                    f"The weights became NaN in epoch {self.epoch + 1}. Look for 0 / 0, the "
                    "logarithm of a negative number, or an overflow from too large a step."
                )
            self.record_weights(result[None])


def _compute_losses(X: Array, y: Array, weights: Array) -> list[float]:
    """The loss at each row of `weights`, or no losses if there are no points."""
    margins = (2 * y - 1) * (weights @ X.T)
    return np.logaddexp(0, -margins).mean(axis=1).tolist() if len(y) else []
