"""Format the text that a learner sees under an exercise."""

from typing import Any

import numpy as np

from logreg_book.checking.judging import Verdict

_STATUS_SYMBOLS = {"passed": "✓", "waiting": "…", "wrong": "✗", "error": "✗"}


def format_verdict(verdict: Verdict) -> str:
    rows = {}
    if verdict.case:
        rows = {f"input {name}": value for name, value in verdict.case.inputs.items()}
        rows["expected"] = verdict.case.expected
        if verdict.actual is not ...:
            rows["yours"] = verdict.actual
    width = max(map(len, rows), default=0) + 1
    lines = [f"{_STATUS_SYMBOLS[verdict.status]} {verdict.message}"]
    for label, value in rows.items():
        text = _format_value(value).replace("\n", "\n" + " " * (width + 3))
        lines.append(f"  {label + ':':<{width}} {text}")
    return "\n".join(lines)


def format_unknown_name(name: str) -> str:
    return f"There is no exercise called {name!r}. Put back the name that the cell came with."


def _format_value(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_format_value(part)}" for key, part in value.items())
    if isinstance(value, tuple | list):
        parts = [_format_value(part) for part in value]
        separator = ",\n " if any("\n" in part for part in parts) else ", "
        text = separator.join(part.replace("\n", "\n ") for part in parts)[:1200]
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, str):
        return repr(value[:600])
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if function_name := getattr(value, "__name__", None):
        return f"the function {function_name}"
    with np.printoptions(precision=6, threshold=40, suppress=True):
        return str(value)[:600]
