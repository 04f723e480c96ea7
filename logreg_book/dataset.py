"""What every loader returns."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows of features, each with a label.

    `X` has shape (n, k) and no bias column, and `y` holds 0 or 1. `class_names` says what 0 and 1
    stand for. `notes` tells, in sentences, what `from_file` decided. `indicators` maps each
    indicator feature to the column that it came from and the category that it marks.
    """

    X: NDArray[np.float64] = field(repr=False)
    y: NDArray[np.int64] = field(repr=False)
    feature_names: list[str]
    class_names: tuple[str, ...]
    notes: list[str] = field(default_factory=list)
    indicators: dict[str, tuple[str, str]] = field(default_factory=dict, repr=False)
