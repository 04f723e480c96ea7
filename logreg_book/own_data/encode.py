"""Step 3: encode a table by its plan. `from_file` runs all three steps."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from logreg_book.own_data import arguments as args
from logreg_book.own_data.arguments import Finding, format_values
from logreg_book.own_data.collinearity import find_dependencies
from logreg_book.own_data.plan import Plan, find_label
from logreg_book.own_data.read import Budget, check_limit, read_bytes, read_table
from logreg_book.own_data.scoring import FileDataset

MAX_FEATURES, MAX_NUMBERS = 1_000, 50_000_000


def from_file(path: str | Path, target: str | int = -1, **arguments: Any) -> FileDataset:
    """A CSV file or a workbook as a Dataset. `target` is the outcome column's name or index.

    `notes` in the result say what was decided. One `ValueError` lists any open questions.
    - `positive`: the outcome value, or list of values, to count as 1.
    - `drop`, `categories`, `numbers`: columns to leave out, or to read as labels or quantities.
    - `missing`: further values that mean "missing", as `[-999]` or as `{"pulse": [0]}`.
    - `baselines`: the category that the others are compared with, as `{"travel": "car"}`.
    - `count_column`: the column that says how many cases each row stands for.
    - `header`, `sheet`, `encoding`, `delimiter`, `decimal`, `quotes`: how the file is written.
    """

    def print_progress(fraction: float) -> None:
        if len(content) > 10_000_000:
            print(f"\rReading: {fraction:.0%}", end="\n" * (fraction == 1), file=sys.stderr)

    arguments, content = args.validate_arguments({"target": target} | arguments), read_bytes(path)
    questions: list[Finding] = []
    table, ending = None, ""
    while not ending:  # an answer can expose further questions, so try the first answer to each
        try:
            table = table or read_table(content, arguments, Budget(on_progress=print_progress))
            if not (pending := (plan := Plan(table, arguments)).questions):
                data = encode_plan(plan)
                if not questions:
                    return data
                ending = f"This call takes the first answers:\n{format_call(path, arguments)}"
        except args.QuestionError as error:
            pending = list(error.args)
        except ValueError as error:
            if not questions:
                raise
            pending, ending = [], f"After the first answer to each: {error}"
        for question in pending:
            if question in questions or not question.remedies:
                ending = "Correct the file, or choose other columns."
            arguments = args.merge_arguments(arguments, next(iter(question.remedies.values()), {}))
        questions += [question for question in pending if question not in questions]
    listing = "".join(f"{number}. {question}\n" for number, question in enumerate(questions, 1))
    raise ValueError(f"{Path(path).name} needs your decision.\n{listing}{ending}")


def format_call(path: object, arguments: args.Arguments) -> str:
    return f"datasets.from_file({str(path)!r}, {args.format_arguments(arguments)})"


def encode_plan(plan: Plan) -> FileDataset:
    """Each category but the baseline gets an indicator, unless earlier indicators determine it."""
    check_limit(int(plan.counts.sum()), MAX_NUMBERS // 5, "cases")
    rows = np.repeat(np.arange(len(plan.y)), plan.counts.astype(np.intp))
    y, (negative, positive) = plan.y[rows], plan.class_names
    if y.all() or not y.any():
        raise ValueError(f"{plan.rows_note} The rest do not have both outcomes.")
    note = f"Took {positive!r} in {plan.outcome.name!r} as positive ({y.sum():,} of the rows)"
    swap = {"swap them": {"positive": plan.classes[0] if plan.classes[0][1:] else negative}}
    findings = [Finding(f"{note} and {negative!r} as negative.", swap), plan.rows_note]
    findings += plan.findings
    sources: list[tuple[str, str]] = []  # each feature's column and, for an indicator, its label
    labels, baselines = {}, plan.arguments.get("baselines", {})
    for column in (column for column in plan.features if column.role != "count"):
        name, values = column.name, column.values[rows]
        if values.min() == values.max():
            findings.append(Finding(f"Left out {name!r}, which is constant in the complete rows."))
        elif column.role == "number" and name not in baselines:
            sources.append((name, ""))
        else:
            found = [column.labels[int(code)] for code in np.unique(values) if column.labels]
            if (index := find_label(found, baselines.get(name, "".join(found[:1])))) is None:
                raise ValueError(f"baselines= for {name!r} must be among its categories, {found}.")
            baseline, *others = labels[name] = [found.pop(index), *found]
            sources += [(name, label) for label in others]
            note = f"{name!r} holds categories. Its baseline is {baseline!r}, with an indicator"
            findings.append(Finding(f"{note} for each other one: {format_values(others)}."))
    if not sources:
        raise ValueError(" ".join(["No feature is left.", *map(str, findings[2:])]))
    check_limit(len(sources), MAX_FEATURES, "features, counting each category")
    check_limit(len(sources) * len(y), MAX_NUMBERS, "numbers in X, counting each category")

    X, names = np.empty((len(y), len(sources)), order="F"), []
    for j, (name, label) in enumerate(sources):
        column = plan.columns[name]
        X[:, j] = (column.values == column.labels.index(label) if label else column.values)[rows]
        names.append(f"{name} = {label}" if label else name)
    if len(set(names)) < len(names):
        raise ValueError(f"Two features would be named {max(names, key=names.count)!r}.")
    binary = [j for j, x in enumerate(X.T) if x[0] in (0, 1) and np.isin(x, (0, 1)).all()]
    dependencies = find_dependencies(X[:, binary]) if len(y) > 2 * len(names) else {}
    if redundant := {names[binary[j]]: binary[j] for j in dependencies}:
        note = f"Left out {format_values(redundant, 20)}, which earlier indicators determine."
        X, findings = np.delete(X, list(redundant.values()), axis=1), [*findings, Finding(note)]
    indicators = {n: s for n, s in zip(names, sources, strict=True) if s[1] and n not in redundant}
    fields = plan.class_names, list(map(str, findings)), indicators, plan.arguments, labels
    return FileDataset(X, y, [name for name in names if name not in redundant], *fields, findings)
