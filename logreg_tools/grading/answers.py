"""Gather the written answers on one page, question by question."""

import json
from pathlib import Path
from typing import Any

import jinja2

from logreg_tools.files import write_file_atomically
from logreg_tools.grading.grades import GradesFile
from logreg_tools.lab.handouts import get_questions
from logreg_tools.site.assets import build_palette_css
from logreg_tools.site.markdown import render_markdown
from logreg_tools.source.claims import strip_claims

_TEMPLATE = Path(__file__).with_name("templates") / "answers.html"


def write_answers_page(path: Path, grades: GradesFile) -> None:
    """The answers are also stored, so a later run on the late submissions alone loses none."""
    store = grades.feedback_directory / ".answers-v1.json"
    answers: dict[str, Any] = json.loads(store.read_bytes()) if store.exists() else {}
    for key, submission in grades.submissions.items():
        answers[key] = submission.notebooks[0].answers if submission.notebooks else None
    write_file_atomically(store, json.dumps(answers).encode())
    template = jinja2.Template(_TEMPLATE.read_text(encoding="utf-8"), autoescape=True)
    page = template.render(
        questions=get_questions(),
        rows=[(row, answers[row.student_key]) for row in grades.rows if row.student_key in answers],
        grades_name=grades.path.name,
        palette_css=build_palette_css(),
        render_markdown=lambda text: render_markdown(strip_claims(text)),
    )
    write_file_atomically(path, page.encode())
