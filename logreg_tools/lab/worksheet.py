"""The worksheet and its answers as Markdown. Every number in its template is computed here."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import logreg_core as core
from logreg_book import datasets
from logreg_tools.lab.templating import render_lab_template


def build_worksheet(with_answers: bool) -> str:
    """Two pages with space under each question, or each question followed by its working."""
    values = _compute_odds() | _compute_step() | _compute_loss_curves() | _compute_thresholds()
    texts = {name: _format_value(value) for name, value in values.items()}
    return render_lab_template("worksheet.md", with_answers=with_answers, **texts)


def _format_value(value: Any) -> str:
    if isinstance(value, str):
        return value
    if np.ndim(value):
        return f"({', '.join(map(_format_value, value))})"
    return f"{value:g}" if np.isclose(value, round(value, 2)) else f"{value:.2f}"


def _format_table(rows: Sequence[Sequence[Any]]) -> str:
    lines = [f"| {' | '.join(map(_format_value, row))} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def _compute_odds() -> dict[str, Any]:
    p = 0.2
    odds = float(core.odds(p))
    return {
        "p": p,
        "not_p": 1 - p,
        "odds": odds,
        "log_odds": core.logit(p),
        "doubled": 2 * odds,
        "p_doubled": core.sigmoid(np.log(2 * odds)),
    }


def _compute_step() -> dict[str, Any]:
    X, y, w, rate = core.add_bias([2, 3]), np.array([1, 0]), np.array([-2, 1]), 0.5
    p, gradient = core.predict_proba(X, w), core.binary_cross_entropy_grad(X, y, w)
    p_of_label, new_w = np.where(y == 1, p, 1 - p), w - rate * gradient
    by_row = {
        "row": X,
        "y": y,
        "z": X @ w,
        "p": p,
        "p_of_label": p_of_label,
        "loss": -np.log(p_of_label),
        "error": p - y,
        "row_gradient": X * (p - y)[:, None],
        "new_z": X @ new_w,
    }
    return {
        **{f"{name}_{row}": v[i] for name, v in by_row.items() for i, row in enumerate("ab")},
        "w": w,
        "rate": rate,
        "boundary": -w[0] / w[1],
        "loss": core.binary_cross_entropy(X, y, w),
        "worse": "AB"[p_of_label.argmin()],
        "gradient": gradient,
        "new_w": new_w,
        "new_loss": core.binary_cross_entropy(X, y, new_w),
    }


def _compute_loss_curves() -> dict[str, Any]:
    iris = datasets.iris(features=["sepal length", "sepal width"])
    X, y = core.add_bias((iris.X - iris.X.mean(axis=0)) / iris.X.std(axis=0)), iris.y
    rates = {"a": 20, "b": 0.05, "c": 2}
    rows = [["step", *map(str, range(7))]]
    for run, rate in rates.items():
        losses = core.sgd(X, y, learning_rate=rate, epochs=6, batch_size=len(y)).losses
        rows.append([f"run {run.upper()}", *(f"{loss:.3f}" for loss in losses)])
    lowest = f"{core.newton(X, y).losses[-1]:.3f}"
    return {
        "runs": _format_table(rows),
        "lowest": lowest,
        **{f"rate_{r}": v for r, v in rates.items()},
    }


def _compute_thresholds() -> dict[str, Any]:
    p = np.array([0.05, 0.1, 0.2, 0.3, 0.35, 0.4, 0.6, 0.8])
    y = np.array([0, 0, 0, 0, 1, 0, 1, 1])
    values: dict[str, Any] = {"held_out": _format_table([["$p$", *p], ["$y$", *y]])}
    for name, threshold in [("high", 0.5), ("low", 0.25)]:
        flagged = p >= threshold
        true_positives = y[flagged].sum()
        fractions: dict[str, Any] = {
            "accuracy": ((flagged == y).sum(), len(y)),
            "precision": (true_positives, flagged.sum()),
            "recall": (true_positives, y.sum()),
        }
        parts = [
            f"{metric} is ${a}/{b} = {_format_value(a / b)}$"
            for metric, (a, b) in fractions.items()
        ]
        errors = f"FP = {flagged.sum() - true_positives} and FN = {y.sum() - true_positives}"
        counts = f"At {threshold}, TP = {true_positives}, {errors}."
        values |= {name: threshold, f"at_{name}": "{} So {}, {} and {}.".format(counts, *parts)}
    return values
