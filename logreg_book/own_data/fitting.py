"""Fit a Dataset, and when no unique optimum exists, name the columns that cause it."""

from bisect import bisect_left

import numpy as np

from logreg_book.dataset import Dataset
from logreg_book.own_data.arguments import Arguments, Finding, format_values
from logreg_book.own_data.collinearity import find_dependencies
from logreg_book.reference_core import Array, CollinearityError, SeparationError, add_bias, newton

_MAX_NAMED_COLUMNS = 10  # beyond this, no single column is worth isolating


def fit(data: Dataset, l2: float = 0) -> Array:
    """The weights for `add_bias(data.X)`, the bias first: the log-odds of `data.class_names[1]`.

    `l2` penalises the weights of the standardised features, so that the fit does not depend on
    their units. The weights returned are always for the features as they stand. With `l2=0`,
    `SeparationError` and `CollinearityError` name the columns and the remedy.
    """
    if len(set(data.y.tolist())) < 2:
        raise ValueError(f"data.y needs both outcomes, {format_values(data.class_names)}.")
    try:
        return fit_weights(data.X, data.y, l2)
    except (SeparationError, CollinearityError) as error:
        import logreg_core  # callers catch its classes, which a learner's older copy lacks

        error_type = getattr(logreg_core, type(error).__name__, ValueError)
        penalty = "To keep all the data but have no intervals, use a penalty: fit(data, l2=0.01)."
        raise error_type(f"{diagnose_failure(data, error)} {penalty}") from None


def fit_weights(X: Array, y: np.ndarray, l2: float) -> Array:
    if not l2:
        return newton(add_bias(X), y, l2=l2).weights[-1]
    mean, scale = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    w = newton(add_bias((X - mean) / scale), y, l2=l2).weights[-1]
    return np.append(w[0] - w[1:] @ (mean / scale), w[1:] / scale)


def diagnose_failure(data: Dataset, error: ValueError) -> Finding:
    """The cause of a `SeparationError` or `CollinearityError`, with remedies for `from_file`."""
    row_count, feature_count = data.X.shape
    if row_count <= feature_count + 1:
        return Finding(f"{row_count} rows are too few for {feature_count + 1} weights.")
    if isinstance(error, CollinearityError):
        return _diagnose_collinearity(data)
    return _diagnose_categories(data) or _diagnose_numbers(data) or _diagnose_combination(data)


def _get_columns(data: Dataset, features: list[int]) -> list[str]:
    """The columns of the file that these features came from."""
    names = [data.feature_names[j] for j in sorted(features)]
    return list(dict.fromkeys(data.indicators.get(name, [name])[0] for name in names))


def _get_drop_remedy(columns: list[str]) -> dict[str, Arguments]:
    return {f"leave out {format_values(columns)}": {"drop": columns}}


def _diagnose_collinearity(data: Dataset) -> Finding:
    # Indicators go first, so that a numeric recoding of a categorical column is the one dropped.
    order = np.argsort([name not in data.indicators for name in data.feature_names], kind="stable")
    names, dependencies = (
        [data.feature_names[j] for j in order],
        find_dependencies(data.X[:, order]),
    )
    if not dependencies:
        return Finding("Collinearity: the features are too nearly dependent for floating point.")
    causes = [
        f"{names[j]!r} can be computed from {format_values(names[i] for i in others)}"
        if others
        else f"{names[j]!r} is the same in every row"
        for j, others in dependencies.items()
    ]
    return Finding(
        f"Collinearity: {'; '.join(causes[:5])}, so the weights are not unique.",
        _get_drop_remedy(_get_columns(data, order[list(dependencies)].tolist())),
    )


def _diagnose_categories(data: Dataset) -> Finding | None:
    """Find every category in which the outcome is constant."""
    masks: dict[str, dict[str | None, np.ndarray]] = {}
    for feature, (column, label) in data.indicators.items():
        masks.setdefault(column, {})[label] = data.X[:, data.feature_names.index(feature)] == 1
    causes, affected = [], np.zeros(len(data.y), dtype=bool)
    separated: dict[str, list[str | None]] = {}
    for column, by_label in masks.items():
        others = [
            name for name in getattr(data, "labels", {}).get(column, []) if name not in by_label
        ]
        by_label[others[0] if len(others) == 1 else None] = ~np.any(list(by_label.values()), axis=0)
        for category, rows in by_label.items():
            if rows.any() and np.ptp(data.y[rows]) == 0:
                causes.append(
                    f"wherever {column!r} is {repr(category) if category else 'at its baseline'} "
                    f"({rows.sum():,} of the rows), the outcome is "
                    f"{data.class_names[data.y[rows][0]]!r}"
                )
                separated.setdefault(column, []).append(category)
                affected |= rows
    if not causes:
        return None
    remedies = _get_drop_remedy(list(separated))
    if affected.mean() <= 0.1 and all(map(all, separated.values())):
        remedies = {f"drop only those rows ({affected.sum():,})": {"missing": separated}} | remedies
    rest = f"; and {len(causes) - 5:,} more" if len(causes) > 5 else ""
    text = f"Separation: {'; '.join(causes[:5])}{rest}, so a weight would be infinite."
    return Finding(f"{text} Merging categories in the file would lose no rows.", remedies)


def _diagnose_numbers(data: Dataset) -> Finding | None:
    """Find every feature on which the two classes do not overlap."""
    causes = {}
    for j, (name, x) in enumerate(zip(data.feature_names, data.X.T, strict=True)):
        for low, high in [(0, 1), (1, 0)]:
            if (upper := x[data.y == low].max()) <= (lower := x[data.y == high].min()):
                causes[j] = (
                    f"{name!r} is at most {upper:.10g} wherever the outcome is "
                    f"{data.class_names[low]!r}, and at least {lower:.10g} wherever it is "
                    f"{data.class_names[high]!r}"
                )
    if not causes:
        return None
    first, *others = causes.values()
    text = f"Separation: {first}, so its weight would be infinite."
    text += f" The same holds for {len(others):,} more." if others else ""
    text += " Check that it is not a copy or a consequence of the outcome."
    return Finding(text, _get_drop_remedy(_get_columns(data, list(causes))))


def _diagnose_combination(data: Dataset) -> Finding:
    def is_separable(features: list[int]) -> bool:
        try:
            newton(add_bias(data.X[:, features]), data.y)
        except SeparationError:
            return True
        return False

    # Under a slight penalty, the diverging weights are the largest.
    weights = fit_weights(data.X, data.y, 1e-3 / len(data.y))[1:] * data.X.std(axis=0)
    order = np.argsort(-np.abs(weights)).tolist()
    last = bisect_left(range(len(order) - 1), True, key=lambda end: is_separable(order[: end + 1]))
    features = order[: last + 1]
    for feature in reversed(features[:-1]) if len(features) <= _MAX_NAMED_COLUMNS else []:
        if is_separable(others := [j for j in features if j != feature]):
            features = others
    columns = _get_columns(data, features)
    text = (
        f"Separation: together, the columns {format_values(columns, _MAX_NAMED_COLUMNS)} predict "
        "the outcome perfectly for some or all rows, so their weights would be infinite."
    )
    if len(columns) > _MAX_NAMED_COLUMNS:
        return Finding(f"{text} Keep fewer columns, or add rows.")
    return Finding(text, _get_drop_remedy(columns[-1:]))
