"""The results that the notebook's panel and the page both show, as plain values."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from logreg_book.own_data.arguments import Finding
from logreg_book.own_data.fitting import diagnose_failure, fit_weights
from logreg_book.own_data.numerals import get_valid_marks
from logreg_book.own_data.scoring import FileDataset
from logreg_book.reference_core import (
    Array,
    CollinearityError,
    SeparationError,
    add_bias,
    sigmoid,
    standard_errors,
)

FOLD_COUNT = 5
THRESHOLDS = np.arange(1, 100) / 100
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-+=@＝＋－＠])")


@dataclass(frozen=True)
class Report:
    """`failure` says why the fit is penalised, if it is; `errors` is then None.

    `scores` are the cross-validated log-odds, or None if a class has too few rows.
    """

    data: FileDataset
    weights: Array
    errors: Array | None
    failure: Finding | None
    scores: Array | None

    def get_odds_caption(self) -> str:
        negative, positive = self.data.class_names
        target = self.data.arguments["target"]
        caption = f"Odds that {target!r} is {positive!r} rather than {negative!r}"
        if self.failure:
            return f"{caption}, from a penalised fit (λ = 1/n), which has no intervals."
        return f"{caption}, with 95% intervals."

    def get_log_odds_ratios(self, per_deviation: bool = False) -> Array:
        """Each feature's weight and any interval's ends. A 0/1 feature's step is always 1."""
        steps = self.get_steps(per_deviation)[:, None]
        if self.errors is None:
            return self.weights[1:, None] * steps
        multiples = NormalDist().inv_cdf(0.975) * np.array([0, -1, 1])
        return (self.weights[1:, None] + self.errors[1:, None] * multiples) * steps

    def get_steps(self, per_deviation: bool) -> Array:
        is_binary = ((self.data.X == 0) | (self.data.X == 1)).all(axis=0)
        return np.where(is_binary | (not per_deviation), 1, self.data.X.std(axis=0))

    def get_odds_table(self) -> list[list[Any]]:
        """A header, then a row for each feature."""
        with np.errstate(over="ignore"):  # a feature in tiny units can overflow
            columns = [*np.exp(self.get_log_odds_ratios()).T, self.weights[1:]]
        header = ["feature", "odds ratio", "weight"]
        if self.errors is not None:
            header = ["feature", "odds ratio", "low", "high", "weight", "standard error"]
            columns.append(self.errors[1:])
        rows = zip(self.data.feature_names, np.transpose(columns).tolist(), strict=True)
        return [header, *([name, *values] for name, values in rows)]

    def get_metrics_caption(self) -> str:
        if self.scores is None:
            return f"Cross-validation needs at least {FOLD_COUNT} rows of each outcome."
        return (
            f"Predicting {self.data.class_names[1]!r} in rows that the model did not see: "
            f"{FOLD_COUNT}-fold cross-validation, with λ = 1/n."
        )

    def get_metrics_table(self) -> list[list[Any]]:
        if self.scores is None:
            return []
        y = self.data.y
        constant = np.full(len(y), np.log(y.mean() / (1 - y.mean())))
        return [
            ["model", "loss", "AUC", "accuracy"],
            ["your model", *compute_metrics(y, self.scores)],
            ["no features", *compute_metrics(y, constant)],
        ]

    def count_predictions(self) -> np.ndarray:
        """TN, FP, FN and TP at each of THRESHOLDS."""
        assert self.scores is not None
        counts = []
        for label in (0, 1):
            p = np.sort(sigmoid(self.scores[self.data.y == label]))
            below = np.searchsorted(p, THRESHOLDS)
            counts += [below, len(p) - below]
        return np.transpose(counts)

    def format_downloads(self) -> dict[str, str]:
        """CSV text by file name. Every row says which outcome it is for."""
        header, *rows = self.get_odds_table()
        bias = ["(bias)", *[""] * (len(header) - 1)]
        bias[header.index("weight") :] = [
            self.weights[0],
            *([] if self.errors is None else self.errors[:1]),
        ]
        method = "penalised" if self.failure else "maximum likelihood"
        tables = {"odds-ratios.csv": [[*header, "fit"], *([*row, method] for row in [*rows, bias])]}
        if self.scores is not None:
            tables["metrics.csv"] = self.get_metrics_table()
            counts = zip(THRESHOLDS, self.count_predictions(), strict=True)
            tables["thresholds.csv"] = [
                ["threshold", "TN", "FP", "FN", "TP"],
                *([t, *c] for t, c in counts),
            ]
        positive = self.data.class_names[1]
        return {
            name: format_csv([[*header, "positive outcome"], *([*row, positive] for row in rows)])
            for name, (header, *rows) in tables.items()
        }


def build_report(data: FileDataset) -> Report:
    """Fit without a penalty if an optimum exists, and with λ = 1/n otherwise."""
    scores = cross_validate(data.X, data.y) if np.bincount(data.y).min() >= FOLD_COUNT else None
    try:
        weights = fit_weights(data.X, data.y, 0)
        return Report(data, weights, standard_errors(add_bias(data.X), weights), None, scores)
    except (SeparationError, CollinearityError) as error:
        weights = fit_weights(data.X, data.y, 1 / len(data.y))
        return Report(data, weights, None, diagnose_failure(data, error), scores)


def cross_validate(X: Array, y: np.ndarray) -> Array:
    """Each row's log-odds from a model fitted to the other folds.

    The folds equal those of chapter 16's `StratifiedKFold`, so that the numbers agree.
    """
    folds, scores = np.empty(len(y), dtype=int), np.empty(len(y))
    rng, start = np.random.RandomState(0), 0
    for rows in (y == y[0], y != y[0]):
        folds[rows] = rng.permutation(np.sort((start + np.arange(rows.sum())) % FOLD_COUNT))
        start = rows.sum()
    for fold in range(FOLD_COUNT):
        train = folds != fold
        w = fit_weights(X[train], y[train], 1 / train.sum())
        scores[~train] = w[0] + X[~train] @ w[1:]
    return scores


def compute_metrics(y: np.ndarray, scores: Array) -> list[float]:
    """The loss, the area under the ROC curve, and the accuracy at a threshold of 0.5."""
    negatives, positives = np.sort(scores[y == 0]), scores[y == 1]
    ranks = np.searchsorted(negatives, positives) + np.searchsorted(negatives, positives, "right")
    loss = np.logaddexp(0, (1 - 2 * y) * scores).mean()
    return [
        float(loss),
        float(ranks.mean() / 2 / len(negatives)),
        float(np.mean((scores >= 0) == y)),
    ]


def describe_threshold(threshold: float, counts: Sequence[int], positive: str) -> str:
    tn, fp, fn, tp = counts
    precision = f"{tp / (tp + fp):.0%}" if tp + fp else "undefined"
    return (
        f"Threshold {threshold:g} catches {tp:,} of the {tp + fn:,} {positive!r} rows, with {fp:,} "
        f"false alarm{'' if fp == 1 else 's'}. Recall is {tp / (tp + fn):.0%}, precision "
        f"{precision} and accuracy {(tn + tp) / sum(counts):.0%}."
    )


def format_number(value: float) -> str:
    """Four significant digits, with a real minus sign."""
    return (
        f"{value:.4g}".replace("inf", "∞")
        .replace("e-0", "e-")
        .replace("e+0", "e+")
        .replace("-", "−")
    )


def format_csv(rows: Iterable[Iterable[Any]]) -> str:
    """CSV in which a spreadsheet reads accents correctly, and runs no text as a formula."""

    def escape_cell(cell: Any) -> Any:
        is_text = isinstance(cell, str) and not get_valid_marks(cell)
        return _FORMULA_START.sub(r"\1'", cell) if is_text else cell

    csv.writer(text := io.StringIO()).writerows(map(escape_cell, row) for row in rows)
    return "\ufeff" + text.getvalue()
