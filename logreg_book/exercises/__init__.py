"""Each chapter's exercises: solutions, inputs and common mistakes. Their prose is in `book/`."""

import importlib
from functools import cache
from pathlib import Path

from logreg_book.checking.exercise import Exercise


@cache
def get_exercises() -> dict[str, Exercise]:
    """Every exercise, by its variable name in this package's modules."""
    return _import_exercises(containing="")


@cache
def get_exercise(name: str) -> Exercise | None:
    """One exercise. Only the modules that contain `name` are imported."""
    return _import_exercises(containing=str(name)).get(name)


def _import_exercises(containing: str) -> dict[str, Exercise]:
    exercises: dict[str, Exercise] = {}
    for file in sorted(Path(__file__).parent.iterdir()):
        stem, _, suffix = file.name.partition(".")
        is_module = suffix in ("py", "pyc") and stem.isidentifier() and not stem.startswith("_")
        if is_module and containing.encode() in file.read_bytes():
            variables = vars(importlib.import_module(f"{__name__}.{stem}"))
            exercises |= {key: v for key, v in variables.items() if isinstance(v, Exercise)}
    return exercises
