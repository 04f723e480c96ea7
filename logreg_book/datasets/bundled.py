"""The data sets that the chapters use. `data/README.md` gives their sources and terms."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from logreg_book.dataset import Dataset

_DATA_DIRECTORY = Path(__file__).parent / "data"
_IRIS_SPECIES = ["setosa", "versicolor", "virginica"]


def challenger() -> Dataset:
    """The 23 shuttle flights before Challenger: temperature in °F, and 1 for O-ring damage."""
    return Dataset(*_read_table("challenger.csv"), ("no damage", "damage"))


def loans() -> Dataset:
    """9,857 Lending Club loans, with 1 for those that went bad.

    The rate is in per cent, the income in dollars, and the credit inquiries cover six months.
    """
    X, y, _ = _read_table("loans.csv")
    return Dataset(X, y, ["interest rate", "annual income", "recent inquiries"], ("good", "bad"))


def iris(
    negative: str = "versicolor", positive: str = "virginica", features: Sequence[str] | None = None
) -> Dataset:
    """100 irises of two species, measured in centimetres. By default, all four features."""
    if negative == positive or not {negative, positive} <= set(_IRIS_SPECIES):
        raise ValueError(f"Choose two of {_IRIS_SPECIES}, not {negative!r} and {positive!r}.")
    flowers = three_irises(features)
    species = np.array(flowers.class_names)[flowers.y]
    rows = np.isin(species, [negative, positive])
    y = (species[rows] == positive).astype(np.int64)
    return Dataset(flowers.X[rows], y, flowers.feature_names, (negative, positive))


def three_irises(features: Sequence[str] | None = None) -> Dataset:
    """All 150 irises, labelled 0 for setosa, 1 for versicolor and 2 for virginica."""
    X, y, all_names = _read_table("iris.csv")
    names = list(all_names if features is None else features)
    if not names or not set(names) <= set(all_names):
        raise ValueError(f"features must be a list from {all_names}, not {features!r}.")
    return Dataset(X[:, [all_names.index(name) for name in names]], y, names, tuple(_IRIS_SPECIES))


def wells() -> Dataset:
    """3,020 households in Bangladesh with unsafe wells, and 1 for those that switched wells.

    The features are the distance to the nearest safe well in metres, arsenic in hundreds of
    micrograms per litre, years of education, and 1 for membership of a community association.
    """
    return Dataset(*_read_table("wells.csv"), ("stayed", "switched"))


def breast_cancer() -> Dataset:
    """569 breast tumours with 30 measurements of their cell nuclei, and 1 for malignant."""
    return Dataset(*_read_table("breast_cancer.csv"), ("benign", "malignant"))


def penguins_file() -> Path:
    """A CSV file of 344 penguins, missing values and all, for `from_file(..., target="sex")`."""
    return _DATA_DIRECTORY / "penguins.csv"


def credit_file() -> Path:
    """A CSV file of 4,454 loan applications, with categories and missing values."""
    return _DATA_DIRECTORY / "credit.csv"


def _read_table(file_name: str) -> tuple[NDArray[np.float64], NDArray[np.int64], list[str]]:
    """Return the features, the labels (the last column) and the feature names of a bundled CSV."""
    header, *rows = (_DATA_DIRECTORY / file_name).read_text("utf-8").splitlines()
    table = np.loadtxt(rows, delimiter=",")
    return table[:, :-1], table[:, -1].astype(np.int64), header.split(",")[:-1]
