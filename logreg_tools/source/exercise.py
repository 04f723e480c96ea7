"""Parse an `{exercise}` fence, and look up its code."""

import re
from dataclasses import dataclass

from logreg_book.exercises import get_exercise
from logreg_tools.source.claims import strip_claims
from logreg_tools.source.pages import Block


@dataclass(frozen=True)
class ExerciseText:
    name: str
    title: str
    task: str
    hint: str
    solution: str


def parse_exercise(block: Block) -> ExerciseText:
    """A title line and the task, then a paragraph led by `Hint:`, then one led by `Solution:`."""
    parts = re.fullmatch(r"(.+?)\n(.+)\nHint: (.+)\nSolution: (.+)", block.text, re.DOTALL)
    if not parts:
        raise ValueError(f"Exercise {block.argument} needs a title, task, Hint: and Solution:.")
    return ExerciseText(block.argument, *(strip_claims(p).strip() for p in parts.groups()))


def get_exercise_code(name: str) -> tuple[str, str]:
    """Return the stub and the answer of the exercise called `name`."""
    exercise = get_exercise(name)
    if exercise is None:
        raise ValueError(f"logreg_book.exercises has no exercise called '{name}'.")
    return exercise.stub(name), exercise.answer(name)
