"""The book's data sets, and `from_file` for the reader's own."""

from logreg_book.dataset import Dataset
from logreg_book.datasets.bundled import (
    breast_cancer,
    challenger,
    credit_file,
    iris,
    loans,
    penguins_file,
    three_irises,
    wells,
)
from logreg_book.own_data.encode import from_file

__all__ = [
    "Dataset",
    "breast_cancer",
    "challenger",
    "credit_file",
    "from_file",
    "iris",
    "loans",
    "penguins_file",
    "three_irises",
    "wells",
]
