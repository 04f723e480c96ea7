"""Two columns of the reader's file as points, through chapter 16's importer."""

from typing import Any

import numpy as np

from logreg_book.own_data.page import read_numeric_columns
from logreg_book.playground.presets import MAX_POINT_COUNT, pack_points, standardize_columns


def read_points(path: str, target: str | None, columns: list[str]) -> dict[str, Any]:
    """The choices that the file offers and, once `target` allows, its points or a `message`.

    Where `columns` does not name two numeric columns, the first ones are used.
    """
    table = read_numeric_columns(path, target)
    numeric = table.get("numeric_columns", {})
    columns = [name for name in columns if name in numeric]
    columns = [*columns, *(name for name in numeric if name not in columns)][:2]
    choices = {"targets": table["column_names"], "features": list(numeric), "columns": columns}
    if table["error"] or target is None:
        return choices | {"message": table["error"] or "Choose the column that holds the outcome."}
    if len(columns) < 2:
        return choices | {"message": "The plot needs two columns of numbers besides the outcome."}
    X = np.column_stack([numeric[name] for name in columns])
    rows = np.flatnonzero(np.isfinite(X).all(axis=1))
    message = f"{len(rows):,} of {len(X):,} rows have both numbers."
    if len(rows) == 0:
        return choices | {"message": message}
    if len(rows) > MAX_POINT_COUNT:
        rows = np.sort(np.random.default_rng(0).choice(rows, MAX_POINT_COUNT, replace=False))
        message += f" The plot shows a random {MAX_POINT_COUNT:,} of them."
    return choices | {
        "message": f"{message} Both columns are centred and rescaled to fit.",
        "points": pack_points(standardize_columns(X[rows]), np.asarray(table["labels"])[rows]),
        "names": [*columns, *table["class_names"]],
    }
