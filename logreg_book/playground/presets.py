"""The point sets to start from. A point is [x₁, x₂, label], in hundredths of a unit."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from logreg_book import datasets
from logreg_book.reference_core import Array

Points = list[list[int]]
UNIT = 100
MAX_COORDINATE = 340
MAX_POINT_COUNT = 2000


def pack_points(coordinates: Array, labels: ArrayLike) -> Points:
    scaled = np.clip(np.rint(UNIT * coordinates), -MAX_COORDINATE, MAX_COORDINATE)
    return np.column_stack([scaled, labels]).astype(int).tolist()


def standardize_columns(columns: Array) -> Array:
    """Mean 0 and standard deviation 1, or less where that would put a point off the plot."""
    centered = columns - columns.mean(axis=0)
    scales = np.maximum(centered.std(axis=0), abs(centered).max(axis=0) * UNIT / MAX_COORDINATE)
    return centered / np.where(scales > 0, scales, 1)


@cache
def build_presets() -> dict[str, Points]:
    """Links store these by name, so a preset's points must never change."""
    # Unlike Generator, RandomState has the same stream in every version of NumPy.
    rng = np.random.RandomState(1)
    irises = datasets.iris(features=["sepal length", "sepal width"])
    labels = np.arange(120) % 2

    diagonal = np.outer(2 * labels[:40] - 1, [1.1, 0.8])
    clusters = diagonal + np.clip(rng.normal(size=(40, 2)) * 0.55, -0.85, 0.85)
    angles, radii = rng.uniform(0, 2 * np.pi, 120), rng.normal(2.2 - 1.4 * labels, 0.38)
    ring = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    sides = 2 * (np.arange(120) // 2 % 2) - 1
    corners = 1.3 * np.column_stack([sides, sides * (2 * labels - 1)])
    is_rare = np.arange(200) % 20 == 0
    return {
        "irises": pack_points(standardize_columns(irises.X), irises.y),
        "separable": pack_points(clusters, labels[:40]),
        "ring": pack_points(ring, labels),
        "xor": pack_points(corners + rng.normal(size=(120, 2)) * 0.7, labels),
        "rare": pack_points(
            rng.normal(size=(200, 2)) * 0.9 + 1.3 * is_rare[:, None] - 0.4, is_rare
        ),
        "outlier": [*pack_points(clusters, labels[:40]), [-260, -230, 1]],
        "blank": [],
    }
