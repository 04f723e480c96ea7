"""Run a chapter's cell or check its exercise. The page calls these, and shows the `Result`."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from logreg_book.checking.judging import Verdict
from logreg_book.checking.report import format_unknown_name, format_verdict
from logreg_book.exercises import get_exercise
from logreg_book.page.dependencies import find_prerequisites
from logreg_book.page.execution import capture_output, describe_error, execute_source
from logreg_book.page.statements import Statement, parse_statements


class EarlierCode(TypedDict):
    """`text` is the reader's version of `original`. `label` names it in an error message."""

    label: str
    text: str
    original: str


@dataclass(frozen=True)
class Result:
    status: str
    feedback: str = ""
    output: str = ""
    line_number: int | None = None


def run_cell(source: str, earlier: list[EarlierCode]) -> Result:
    with _create_namespace() as namespace:
        return _run_with_prerequisites(source, earlier, namespace)


def check_exercise(name: str, source: str, earlier: list[EarlierCode]) -> Result:
    exercise = get_exercise(name)
    if exercise is None:
        return Result("error", format_unknown_name(name))
    return check_source(name, source, earlier, exercise.judge)


def check_source(
    name: str, source: str, earlier: list[EarlierCode], judge: Callable[[Any], Verdict]
) -> Result:
    """Run `source`, and pass the value that it binds to `name` to `judge`."""
    with _create_namespace() as namespace:
        result = _run_with_prerequisites(source, earlier, namespace)
        if result.status == "error":
            return result
        if name not in namespace:
            feedback = f"Your code must define `{name}`. Put back the name that it came with."
            return Result("error", feedback, result.output)
        with capture_output() as output:
            try:
                verdict = judge(namespace[name])
                status, feedback = verdict.status, format_verdict(verdict)
            except BaseException as error:  # such as OutputLimitError, which `judge` lets through
                status, feedback = "error", describe_error(error).message
    printed = result.output + output.getvalue()
    return Result(status, feedback, printed, _find_quoted_line(feedback, source))


@contextmanager
def _create_namespace() -> Iterator[dict[str, Any]]:
    """NumPy's settings are restored afterwards, so that one run cannot affect the next."""
    namespace: dict[str, Any] = {}
    try:
        with np.printoptions(), np.errstate():
            yield namespace
    finally:
        namespace.clear()  # frees large arrays at once: functions and globals form a cycle


def _run_with_prerequisites(
    source: str, earlier: list[EarlierCode], namespace: dict[str, Any]
) -> Result:
    labelled = [(code["label"], statement) for code in earlier for statement in _parse_code(code)]
    statements = _parse_code({"label": "", "text": source, "original": ""})
    for index in find_prerequisites([statement for _, statement in labelled], statements):
        label, statement = labelled[index]
        if error := execute_source(statement.source, namespace, f"<statement {index}>").error:
            return Result("error", f"This code depends on {label}, which failed. {error.message}")
    result = execute_source(source, namespace)
    if result.error:
        return Result("error", result.error.message, result.output, result.error.line_number)
    return Result("passed", output=result.output)


def _parse_code(code: EarlierCode) -> tuple[Statement, ...]:
    """Text with a syntax error stands for its original's names, and fails only their users."""
    try:
        return parse_statements(code["text"])
    except SyntaxError:
        binds = frozenset().union(*(each.binds for each in parse_statements(code["original"])))
        return (Statement(code["text"], binds=binds),)


def _find_quoted_line(feedback: str, source: str) -> int | None:
    """The line that `feedback` quotes, if it is in `source` and not in earlier code."""
    if match := re.search(r"at line (\d+): (.+)", feedback):
        line_number = int(match[1])
        line = "".join(source.split("\n")[line_number - 1 : line_number])
        return line_number if line.strip().startswith(match[2]) else None
    return None
