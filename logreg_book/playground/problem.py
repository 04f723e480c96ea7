"""Points and settings as a training problem: features, the validation split and the optimum."""

from dataclasses import dataclass

import numpy as np

from logreg_book import reference_core as core
from logreg_book.playground.presets import UNIT, Points
from logreg_book.reference_core import Array

# Where no optimum exists, this penalty gives Newton's method one to show.
FALLBACK_L2 = 1e-6


@dataclass(frozen=True)
class Settings:
    method: str = "sgd"
    rate: float = 0.2
    batch: int = 25  # 0 means all the rows
    l2: float = 0.0
    degree: int = 1
    validation: float = 0.0


def list_exponents(degree: int) -> list[tuple[int, int]]:
    return [(total - power, power) for total in range(degree + 1) for power in range(total + 1)]


def expand_features(coordinates: Array, degree: int) -> Array:
    """1, x₁, x₂, x₁², ... A term is halved for each degree past 1, so that one rate suits all."""
    first, second = (np.vander(column, degree + 1, increasing=True) for column in coordinates.T)
    i, j = np.array(list_exponents(degree)).T
    return first[:, i] * second[:, j] / 2.0 ** np.maximum(i + j - 1, 0)


class Problem:
    def __init__(self, points: Points, settings: Settings) -> None:
        self.points, self.settings = points, settings
        table = np.array(points, dtype=float).reshape(-1, 3)
        X, y = expand_features(table[:, :2] / UNIT, settings.degree), table[:, 2]
        # Multiples of the golden ratio spread evenly, and adding a point reassigns no other.
        self.is_validation = np.arange(1, len(y) + 1) * (5**0.5 - 1) / 2 % 1 < settings.validation
        self.X, self.y = X[~self.is_validation], y[~self.is_validation]
        self.validation_X, self.validation_y = X[self.is_validation], y[self.is_validation]
        self.batch_size = settings.batch or len(self.y)
        self.has_both_classes = 0 < self.y.sum() < len(self.y)
        self.error_type: type[ValueError] | None = None
        if self.has_both_classes:
            self.optimum = self._fit_optimum()

    def _fit_optimum(self) -> core.History:
        try:
            return core.newton(self.X, self.y, l2=self.settings.l2)
        except (core.SeparationError, core.CollinearityError) as error:
            self.error_type = type(error)
        history = core.newton(self.X, self.y, l2=FALLBACK_L2)
        if not self.is_separable:
            return history
        # After their peak, the penalty shrinks weights that would have gone on growing.
        end = np.linalg.norm(history.weights, axis=1).argmax() + 1
        return core.History(history.weights[:end], history.losses[:end])

    @property
    def is_separable(self) -> bool:
        return self.error_type is core.SeparationError

    def compute_penalty(self, weights: Array) -> Array:
        return self.settings.l2 / 2 * (weights[..., 1:] ** 2).sum(axis=-1)

    def compute_accuracy(self, w: Array) -> float:
        return float(np.mean((self.X @ w >= 0) == self.y))
