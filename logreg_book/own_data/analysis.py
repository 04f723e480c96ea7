"""One file and the reader's choices about it: the state behind the notebook's panel and the page.

`Analysis.update` returns a view of plain values. Each control in it carries the `changes` to pass
back, so a host only draws.
"""

import re
from typing import Any

import numpy as np

from logreg_book.own_data.arguments import (
    ROLE_ARGUMENTS,
    Arguments,
    Finding,
    QuestionError,
    merge_arguments,
    validate_arguments,
)
from logreg_book.own_data.encode import encode_plan, format_call
from logreg_book.own_data.markup import render_table
from logreg_book.own_data.plan import Column, Plan
from logreg_book.own_data.read import Budget, Table, format_cell, read_table
from logreg_book.own_data.report import Report, format_csv, format_number
from logreg_book.own_data.scoring import FileDataset
from logreg_book.reference_core import sigmoid

FILE_TYPES = ".csv,.tsv,.txt,.data,.xlsx,.xlsm,.xls,.ods"
ROLES = {
    "outcome": "Outcome",
    "number": "Number",
    "category": "Categories",
    "count": "Count of cases",
    "omitted": "Left out",
}
SETTINGS = {  # argument: (label, example)
    "header": ("Rows above the names", "such as 2, or none"),
    "sheet": ("Sheet", "its name"),
    "encoding": ("Encoding", "such as cp1250"),
    "delimiter": ("Delimiter", "such as ; or tab"),
    "decimal": ("Decimal mark", ". or ,"),
}
_CONTROL_NAMES = {name: label for name, (label, _) in SETTINGS.items()}
_CONTROL_NAMES |= {"count_column": ROLES["count"], "positive": "Positive", "baselines": "Baseline"}
_ARGUMENT_MENTION = re.compile(rf"\b({'|'.join(_CONTROL_NAMES)})(?:=(?![\w'])|(?= must be))")
_ROLE_ARGUMENT = {"number": "numbers", "category": "categories", "omitted": "drop"}
_READ_ARGUMENTS = ("header", "sheet", "encoding", "delimiter", "quotes")
_MAX_LISTED_LABELS = 50

View = dict[str, Any]


def describe_controls(message: str) -> str:
    """The message, with controls' labels in place of the names of arguments."""
    return _ARGUMENT_MENTION.sub(lambda match: f"“{_CONTROL_NAMES[match[1]]}”", message)


def describe_error(error: ValueError) -> str:
    return describe_controls(error.args[0].text if isinstance(error, QuestionError) else str(error))


def describe_finding(finding: Finding) -> View:
    remedies = [
        (label + ", all other values as negative" * label.endswith(" as positive"), changes)
        for label, changes in finding.remedies.items()
    ]
    actions = [{"label": label[0].upper() + label[1:], "changes": c} for label, c in remedies]
    return {"text": describe_controls(finding.text), "actions": actions}


def describe_extrapolation(data: FileDataset, X: np.ndarray) -> list[str]:
    """A warning for each feature with values in `X` far outside its training range."""
    messages = []
    for name, training, values in zip(data.feature_names, data.X.T, X.T, strict=True):
        low, high = training.min(), training.max()
        margin = (high - low) / 2
        outliers = np.unique(values[(values < low - margin) | (values > high + margin)])
        if len(outliers):
            listing = ", ".join(f"{x:g}" for x in outliers[:5]) + ", …" * (len(outliers) > 5)
            messages.append(
                f"Check the units of {name!r}: this file has {listing}, far outside the training "
                f"range of {low:g} to {high:g}. Do not trust those rows' scores."
            )
    return messages


class Analysis:
    """`data` is the Dataset for the current `arguments`, or None while something is unresolved."""

    def __init__(self, name: str, content: bytes, budget: Budget) -> None:
        self.name, self._content, self._budget = name, content, budget
        self.arguments: Arguments = {}
        self.data: FileDataset | None = None
        self._table: Table | None = None
        self._table_arguments: Arguments = {}

    def update(self, changes: Arguments) -> View:
        """Apply a remedy's arguments, or a control's `role`, `missing_text` or `setting`."""
        self.data, plan, findings, error_text = None, None, [], None
        columns: list[Column] = []
        try:
            self.arguments = self._apply_changes(changes)
            table = self.get_table()
            findings = table.findings
            if "target" in self.arguments:
                plan = Plan(table, self.arguments)
                columns, findings = list(plan.columns.values()), plan.findings
                if not plan.questions:
                    self.data = encode_plan(plan)
                    findings = self.data.findings
        except QuestionError as error:
            findings = list(error.args)
        except ValueError as error:
            error_text = describe_error(error)
        if self._table and not columns:
            columns = [self._plan_column(name, self.arguments) for name in self._table.indices]
        findings = sorted(findings, key=lambda finding: not finding.text.startswith("Dropped "))
        return {
            "name": self.name,
            "arguments": self.arguments,
            "error": error_text,
            "prompt": "Choose the outcome: the column that you want to predict."
            if columns and "target" not in self.arguments
            else None,
            "columns": [self._describe_column(column, plan) for column in columns],
            "questions": [describe_finding(f) for f in findings if f.is_question],
            "notes": [describe_finding(f) for f in findings if not f.is_question],
            "settings": {k: str(self.arguments.get(k, "")).replace("\t", "tab") for k in SETTINGS},
            "call": self.data and format_call(self.name, self._get_call_arguments()),
        }

    def get_table(self) -> Table:
        arguments = {k: v for k, v in self.arguments.items() if k in _READ_ARGUMENTS}
        if not self._table or self._table_arguments != arguments:
            self._table, self._table_arguments = None, arguments
            self._table = read_table(self._content, arguments, self._budget)
        return self._table

    def score_file(self, report: Report, content: bytes, threshold: float) -> View:
        """The file's rows with a probability and a prediction each, as CSV text and a preview."""
        assert self.data is not None
        table = read_table(content, {}, self._budget)
        names = list(table.indices)
        sources = [self.data.indicators.get(n, (n, ""))[0] for n in self.data.feature_names]
        for name in dict.fromkeys([*sources, *self.data.labels]):
            try:
                table.find_column(name)
            except ValueError:
                raise ValueError(
                    f"This file needs one column named {name!r}, as in the first file. "
                    "Rename or add that column, then choose the file again."
                ) from None
        X, problems = self.data.encode_table(table, {})
        problems = " ".join([problems, *describe_extrapolation(self.data, X)]).strip()
        (negative, positive), w = self.data.class_names, report.weights
        p = sigmoid(w[0] + X @ w[1:])
        predictions = np.where(np.isnan(p), "", np.where(p >= threshold, positive, negative))
        header = [f"probability of {positive}", f"prediction at {threshold:g}", *names]
        columns = [["" if np.isnan(value) else value for value in p.tolist()], predictions.tolist()]
        columns += [table.get_cells(name) for name in names]
        rows = list(zip(*columns, strict=True))
        summary = f"Scored {np.sum(~np.isnan(p)):,} of {len(p):,} rows."
        preview = [
            [f"{row[0]:.3f}" if row[0] != "" else "", *map(format_cell, row[1:])]
            for row in rows[:8]
        ]
        return {
            "summary": f"{summary} {problems}".strip(),
            "preview": render_table("The first scored rows", [header, *preview], "preview"),
            "csv": format_csv([header, *rows]),
        }

    def _get_call_arguments(self) -> Arguments:
        """`from_file` uses the target to find the sheet and the header, so pin both."""
        table, arguments = self.get_table(), {"target": self.arguments["target"]} | self.arguments
        if table.sheet:
            arguments["sheet"] = table.sheet
        if table.rows.start > 1 and not set(table.indices) <= {
            f"column {j + 1}" for j in range(table.width)
        }:
            arguments["header"] = table.row_numbers[table.rows.start - 1] - 1
        return arguments

    def _apply_changes(self, changes: Arguments) -> Arguments:
        arguments = dict(self.arguments)
        match changes:
            case {"setting": [name, text]}:
                value = int(text) if name == "header" and text.strip().isdecimal() else text or None
                changes = validate_arguments({name: "\t" if value == "tab" else value}) or {
                    name: None
                }
            case {"missing_text": [column, text]}:
                values = [value.strip() for value in text.split(";") if value.strip()]
                arguments["missing"] = arguments.get("missing", {}) | {column: values}
                return validate_arguments(arguments)
            case {"role": [column, role]}:
                return self._assign_role(column, role)
        if set(changes) & set(_READ_ARGUMENTS):  # the columns may change
            arguments = {
                name: value for name, value in arguments.items() if name in _READ_ARGUMENTS
            }
        return validate_arguments(merge_arguments(arguments, changes))

    def _assign_role(self, column: str, role: str) -> Arguments:
        arguments = {
            k: v
            for k, v in self.arguments.items()
            if not (k in ("target", "count_column") and v == column)
        }
        for name in ROLE_ARGUMENTS:
            arguments[name] = [other for other in arguments.get(name, []) if other != column]
        arguments["baselines"] = {
            k: v for k, v in arguments.get("baselines", {}).items() if k != column
        }
        if role == "outcome" or "target" not in arguments:
            arguments.pop("positive", None)
        if role in ("outcome", "count"):
            return merge_arguments(
                arguments, {"target" if role == "outcome" else "count_column": column}
            )
        # Forcing a role changes what counts as missing, so force it only where that is necessary.
        is_default = self._plan_column(column, arguments).role == role
        return merge_arguments(arguments, {} if is_default else {_ROLE_ARGUMENT[role]: [column]})

    def _plan_column(self, name: str, arguments: Arguments) -> Column:
        roles = dict.fromkeys(arguments.get("drop", []), "omitted") | {
            arguments.get("target"): "outcome"
        }
        return Column(self.get_table(), name, arguments, roles.get(name, ""), ...)

    def _describe_column(self, column: Column, plan: Plan | None) -> View:
        name, table = column.name, self.get_table()
        cells = (row[table.indices[name] :][:1] for row in table.head[table.rows])
        examples = [text for text in dict.fromkeys(format_cell(c[0]) for c in cells if c) if text]
        summary = ", ".join(text[:24] for text in (column.labels or examples)[:3])
        summary += ", …" * (len(column.labels or examples) > 3)
        if column.role in ("number", "count") and not np.isnan(column.values).all():
            low, high = np.nanmin(column.values), np.nanmax(column.values)
            summary = " to ".join(
                f"{x:,.0f}".replace("-", "−") if abs(x) >= 1e4 else format_number(x)
                for x in (low, high)
            )
        labels = column.labels if len(column.labels) <= _MAX_LISTED_LABELS else []
        selected = plan.classes[1] if plan and column.role == "outcome" else []
        if column.role == "category":
            encoded = self.data.labels.get(name, labels) if self.data else labels
            labels = [label for label in labels if label in encoded]
            selected = [self.arguments.get("baselines", {}).get(name, "".join(encoded[:1]))]
        return {
            "name": name,
            "role": column.role,
            "summary": summary,
            "missing_count": int(np.isnan(column.values).sum()),
            "missing_text": "; ".join(
                str(v) for v in self.arguments.get("missing", {}).get(name, []) if v != ""
            ),
            "labels": labels,
            "selected_labels": selected,
            "has_question": column.has_question(),
        }
