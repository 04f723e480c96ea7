"""Run a reader's source code with bounded output, and without standard input."""

import ast
import io
import linecache
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from logreg_book.error_reports import (
    DEFAULT_FILENAME,
    ErrorReport,
    InputUnavailableError,
    OutputLimitError,
    describe_error,
)

DISPLAY_LIMIT = 20_000  # characters that are kept
FLOOD_LIMIT = 2_000_000  # characters after which the code is interrupted


@dataclass(frozen=True)
class ExecutionResult:
    output: str
    error: ErrorReport | None = None


class BoundedOutput(io.TextIOBase):
    """A text stream that keeps only its first DISPLAY_LIMIT characters."""

    encoding = "utf-8"

    def __init__(self, flood_limit: int | None) -> None:
        self._flood_limit = flood_limit
        self._buffer = io.StringIO()
        self._character_count = 0

    def write(self, text: str) -> int:
        if self._character_count < DISPLAY_LIMIT:
            self._buffer.write(text[: DISPLAY_LIMIT - self._character_count])
        self._character_count += len(text)
        if self._flood_limit is not None and self._character_count > self._flood_limit:
            raise OutputLimitError
        return len(text)

    def getvalue(self) -> str:
        notice = f"\n… Only the first {DISPLAY_LIMIT:,} characters of the output are shown.\n"
        return self._buffer.getvalue() + (notice if self._character_count > DISPLAY_LIMIT else "")


class _UnavailableInput(io.TextIOBase):
    def read(self, size: int | None = -1) -> Any:
        raise InputUnavailableError("input() does not work here. Put the value in your code")

    readline = read


@contextmanager
def capture_output(flood_limit: int | None = FLOOD_LIMIT) -> Iterator[BoundedOutput]:
    """Capture stdout, stderr and warnings, and disable `input()`.

    A write past `flood_limit` characters raises OutputLimitError. With None, it is discarded.
    """
    output = BoundedOutput(flood_limit)
    original_streams = sys.stdin, sys.stdout, sys.stderr
    sys.stdin, sys.stdout, sys.stderr = _UnavailableInput(), output, output
    try:
        with warnings.catch_warnings():  # or a warning would appear on the first run only
            yield output
    finally:
        sys.stdin, sys.stdout, sys.stderr = original_streams


def evaluate_source(
    source: str, namespace: dict[str, Any], filename: str = DEFAULT_FILENAME
) -> Any:
    """Run `source` in `namespace`, and return the value of a final expression, or None.

    Exceptions propagate. Give each source its own `filename`, so tracebacks quote the right line.
    """
    # A modification time of None stops `linecache.checkcache` from discarding the entry.
    linecache.cache[filename] = (len(source), None, io.StringIO(source, None).readlines(), filename)
    namespace.setdefault("__name__", "__main__")
    module = ast.parse(source, filename)
    last_statement = module.body[-1] if module.body else None
    if not isinstance(last_statement, ast.Expr):
        exec(compile(module, filename, "exec"), namespace)
        return None
    module.body.pop()
    statements = compile(module, filename, "exec")
    expression = compile(ast.Expression(last_statement.value), filename, "eval")
    exec(statements, namespace)
    return eval(expression, namespace)


def execute_source(
    source: str,
    namespace: dict[str, Any],
    filename: str = DEFAULT_FILENAME,
    flood_limit: int | None = FLOOD_LIMIT,
) -> ExecutionResult:
    """Run `source` like a notebook cell, printing a final expression's repr. It never raises."""
    with capture_output(flood_limit) as output:
        try:
            value = evaluate_source(source, namespace, filename)
            if value is not None and not source.rstrip().endswith(";"):
                print(repr(value))
        except BaseException as error:
            return ExecutionResult(output.getvalue(), describe_error(error, filename))
    return ExecutionResult(output.getvalue())
