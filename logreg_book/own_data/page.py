"""The functions that the site's scripts call. Files arrive in the page's in-memory file system."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from logreg_book.own_data import markup
from logreg_book.own_data.analysis import ROLES, Analysis, View, describe_error, describe_finding
from logreg_book.own_data.arguments import Arguments, validate_arguments
from logreg_book.own_data.plan import Plan
from logreg_book.own_data.read import Budget, check_limit, read_bytes, read_table
from logreg_book.own_data.report import build_report
from logreg_book.page.bridge import send_message

MAX_PAGE_CELLS = 1_000_000
MAX_PAGE_MEGABYTES = 25
MAX_PAGE_FEATURES = 200


def analyze_file(source: dict[str, Any], arguments: Arguments, changes: Arguments) -> View:
    """The view after `changes`. The worker may have restarted, so the page holds `arguments`."""
    analysis = _open_analysis(**source)
    analysis.arguments = arguments
    view = analysis.update(changes) | {"roles": ROLES, "report": None}
    if analysis.data is None:
        return view
    send_message(["Fitting"])
    try:
        check_limit(len(analysis.data.feature_names), MAX_PAGE_FEATURES, "features in this page")
        check_limit(analysis.data.X.size, 2 * MAX_PAGE_CELLS, "numbers in X in this page")
        report = _build_report(analysis.data)
    except ValueError as error:
        return view | {"error": str(error)}
    has_scores = report.scores is not None
    view["report"] = {
        "failure": report.failure and describe_finding(report.failure),
        "odds": {scale: markup.render_odds(report, scale) for scale in markup.SCALES},
        "metrics": markup.render_metrics(report),
        "histogram": markup.render_histogram(report) if has_scores else None,
        "matrices": list(markup.render_matrices(report)) if has_scores else [],
        "downloads": report.format_downloads(),
    }
    return view


def score_file(source: dict[str, Any], arguments: Arguments, path: str, threshold: float) -> View:
    analysis = _open_analysis(**source)
    if analysis.data is None or analysis.arguments != arguments:
        analyze_file(source, arguments, {})
    try:
        return analysis.score_file(_build_report(analysis.data), read_bytes(path), threshold)
    except ValueError as error:
        return {"error": describe_error(error)}


@lru_cache(maxsize=1)
def _open_analysis(id: int, name: str, path: str | None) -> Analysis:
    """`id` distinguishes files that were written to the same path. With no path, the penguins."""
    content = read_bytes(path or Path(__file__).parents[1] / "datasets/data/penguins.csv")
    return Analysis(
        name, content, Budget(MAX_PAGE_CELLS, lambda done: send_message(["Reading", done]))
    )


_build_report = lru_cache(maxsize=1)(build_report)


def read_numeric_columns(path: str, target: str | None = None, positive: Any = None) -> View:
    """For the playground: the column names and, given `target`, the labels and numeric columns.

    `error` is a message for the reader, or None. `outcome_values` lists the target's values, for
    choosing `positive`. Rows with no outcome are dropped; a missing number is NaN.
    """
    result: View = {"column_names": [], "outcome_values": [], "error": None}
    try:
        check_limit(len(content := read_bytes(path)) / 1e6, MAX_PAGE_MEGABYTES, "MB")
        table = read_table(content, {}, Budget(MAX_PAGE_CELLS))
        result["column_names"] = list(table.indices)
        if target is None:
            return result
        plan = Plan(table, validate_arguments({"target": target, "positive": positive}))
        result["outcome_values"] = plan.outcome.labels[:20]
        questions = [finding.text for finding in plan.questions]
        if not all(plan.class_names):
            raise ValueError(questions[0])
    except ValueError as error:
        return result | {"error": describe_error(error)}
    numeric = {
        column.name: column.values
        for column in plan.features
        if column.role == "number" and not column.has_question()
    }
    return result | {
        "class_names": plan.class_names,
        "labels": plan.y,
        "numeric_columns": numeric,
        "warnings": questions,
    }
