"""Render the blocks that a reader works in. `reader.js` reads their data attributes."""

import itertools

from logreg_book.checking.exercise import ByHandExercise
from logreg_book.exercises import get_exercise
from logreg_tools.site.manifest import Code, Exercise, Page, Quiz
from logreg_tools.site.runnable import find_missing_packages
from logreg_tools.site.templating import render_template

# Any other package, such as one that the book's figures import, is covered by "Jupyter".
_PACKAGE_TITLES = {"sklearn": "scikit-learn", "scipy": "SciPy", "pandas": "pandas"}


def render_quiz(quiz: Quiz, page: Page) -> str:
    return render_template("quiz.html", quiz=quiz)


def render_exercise(exercise: Exercise, page: Page) -> str:
    definition = get_exercise(exercise.name)
    comparison = definition.get_comparison() if isinstance(definition, ByHandExercise) else None
    return render_template("exercise.html", exercise=exercise, comparison=comparison)


def render_cell(code: Code, page: Page) -> str:
    earlier = itertools.takewhile(lambda block: block is not code, page.get_blocks(Code))
    sources = [block.source for block in earlier if block.role in ("cell", "figure", "setup")]
    missing = find_missing_packages(sources, code.source)
    titles = [title for name, title in _PACKAGE_TITLES.items() if name in missing]
    needs = " and ".join(titles) or "Jupyter" if missing else ""
    return render_template("cell.html", code=code, needs=needs)
