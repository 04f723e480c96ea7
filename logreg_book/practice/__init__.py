"""The one function that a learner's notebook calls to check an exercise."""

import inspect
import sys
from pathlib import Path
from typing import Any

from logreg_book import reference_core
from logreg_book.checking.dependencies import find_dependencies
from logreg_book.checking.report import format_unknown_name, format_verdict
from logreg_book.exercises import get_exercise


def check(name: str, attempt: Any) -> None:
    """Print how `attempt` does on the exercise called `name`."""
    exercise = get_exercise(name)
    if exercise is None:
        print(format_unknown_name(name))
        return
    verdict = exercise.judge(attempt)
    print(format_verdict(verdict))
    if verdict.status in ("wrong", "error") and _uses_edited_core(attempt):
        print(
            "Your answer calls your logreg_core.py, which differs from the book's. Look there too."
        )


def _uses_edited_core(attempt: Any) -> bool:
    if not any(name.startswith("logreg_core.") for name in find_dependencies(attempt)):
        return False
    reference_file = inspect.unwrap(reference_core.sigmoid).__code__.co_filename
    files = [Path(reference_file), Path(inspect.getfile(sys.modules["logreg_core"]))]
    return len({file.read_bytes() for file in files if file.is_file()}) > 1
