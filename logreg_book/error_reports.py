"""Describe an exception from a reader's code in words that a beginner can act on."""

import linecache
import sys
import traceback
from dataclasses import dataclass

DEFAULT_FILENAME = "<your code>"


class OutputLimitError(BaseException):
    """Not an `Exception`, so that the reader's own `except Exception` cannot resume a flood."""


class InputUnavailableError(OSError):
    """The code read from standard input."""


@dataclass(frozen=True)
class ErrorReport:
    type_name: str
    message: str  # complete, with the line, and ready to show as text
    line_number: int | None


def describe_error(error: BaseException, filename: str = DEFAULT_FILENAME) -> ErrorReport:
    """Describe `error`, with the innermost line of `filename` that it passed through."""
    line_numbers = [
        line_number
        for frame, line_number in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == filename
    ]
    line_number = line_numbers[-1] if line_numbers else None
    if isinstance(error, SyntaxError) and error.filename == filename:
        line_number = error.lineno
    message = _summarize_error(error)
    if line_number:
        line = linecache.getline(filename, line_number).strip()[:200]
        if isinstance(error, NameError | TypeError) and "^" in line.partition("#")[0]:
            message += " In Python a power is written **, not ^. For a power of e, use np.exp."
        message += f" It happened at line {line_number}" + (f": {line}" if line else ".")
    return ErrorReport(type(error).__name__, message, line_number)


def _is_oversized_array_error(error: BaseException) -> bool:
    """NumPy raises ValueError for a size beyond the address space, which is 32-bit in the page."""
    prefixes = ("array is too big", "Maximum allowed dimension", "Maximum allowed size")
    return type(error) is ValueError and str(error).startswith(prefixes)


def _summarize_error(error: BaseException) -> str:
    match error:
        case OutputLimitError():
            return "Your code printed far too much, so it was stopped. Is a print inside a loop?"
        case _ if isinstance(error, MemoryError) or _is_oversized_array_error(error):
            return (
                "Your code ran out of memory. "
                "Is an array far too large, or a list growing without end?"
            )
        case InputUnavailableError():
            return f"{error}."
        case ModuleNotFoundError(name=str(name)) if (
            sys.platform == "emscripten" and "." not in name
        ):
            return (
                f"There is no package called {name} here: the page has only NumPy and most of "
                "Python's standard library. Check the spelling, or use the notebook."
            )
        case SyntaxError():
            summary = f"{type(error).__name__}: {error.msg}"
        case _:
            # Unlike str(error), this includes Python's "Did you mean" suggestion.
            report = traceback.TracebackException.from_exception(error, lookup_lines=False)
            summary = next(report.format_exception_only()).strip()[:2000]
    return f"Your code raised {summary}" + ("" if summary.endswith((".", "?", "!")) else ".")
