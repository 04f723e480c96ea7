"""Give the rows of a second file the features of the first, so that a model can score them."""

import warnings
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from logreg_book.dataset import Dataset
from logreg_book.own_data import arguments as args
from logreg_book.own_data.plan import Column, find_label
from logreg_book.own_data.read import Budget, Table, format_cell, read_bytes, read_table


@dataclass(frozen=True, eq=False)
class FileDataset(Dataset):
    """A Dataset from `from_file`. `labels` has each categorical column's, the baseline first."""

    arguments: args.Arguments = field(default_factory=dict, repr=False)
    labels: dict[str, list[str]] = field(default_factory=dict, repr=False)
    findings: list[args.Finding] = field(default_factory=list, repr=False)

    def encode_file(self, path: str | Path, **arguments: Any) -> np.ndarray:
        """An `X` with the same columns, and one row for each row of another file.

        A row with a missing value or an unseen category is NaN, and a warning lists such values.
        `arguments` are those of `from_file` that say how the file is written, such as `sheet`.
        """
        valid = args.validate_arguments(arguments)
        X, problems = self.encode_table(read_table(read_bytes(path), valid, Budget()), valid)
        if problems:
            warnings.warn(f"X has NaN rows. {problems}", stacklevel=2)
        return X

    def encode_table(self, table: Table, arguments: args.Arguments) -> tuple[np.ndarray, str]:
        sources = [self.indicators.get(name, (name, "")) for name in self.feature_names]
        arguments = self.arguments | arguments | {"categories": list(self.labels)}
        columns, problems = {}, []
        for name in dict.fromkeys([*dict(sources), *self.labels]):
            table.indices[name] = table.indices[table.find_column(name)]  # may differ in case
            role = "category" if name in self.labels else "number"
            columns[name] = values = (column := Column(table, name, arguments, role, ...)).values
            if role == "category":
                codes = [*(find_label(self.labels[name], label) for label in column.labels), None]
                columns[name] = np.array(codes, float)[np.nan_to_num(values, nan=-1).astype(int)]
            if asked := [f for f in column.findings if f.is_question and "decimal=" in str(f)]:
                raise args.QuestionError(asked[0])
            cells = map(format_cell, compress(table.get_cells(name), np.isnan(columns[name])))
            if listing := args.format_values(dict.fromkeys(cell or "(blank)" for cell in cells)):
                problems.append(f"In {name!r}, unseen or missing values: {listing}.")
        features = [columns[n] == self.labels[n].index(v) if v else columns[n] for n, v in sources]
        is_unusable = np.isnan(np.array(list(columns.values()))).any(axis=0)
        return np.where(is_unusable, np.nan, features).T, " ".join(problems)
