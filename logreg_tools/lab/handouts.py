"""The lab's files: those for the students, and those for the instructor alone."""

import json
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from logreg_book.checking.transport import encode_cases
from logreg_tools.lab.tasks import POINTS, POINTS_PER_QUESTION, TASKS
from logreg_tools.lab.templating import render_lab_template
from logreg_tools.source.claims import strip_claims
from logreg_tools.source.exercise import ExerciseText, parse_exercise
from logreg_tools.source.notebook import KERNEL
from logreg_tools.source.pages import Block, read_blocks

SOURCE = Path(__file__).with_name("lab.md")
ANSWER_PLACEHOLDER = "*Double-click here and answer in two to four sentences.*"


def build_student_files() -> dict[str, str]:
    """Files by name. They go beside the runtime's files, and hold no solution."""
    notebook = nbformat.writes(build_lab_notebook(solved=False)) + "\n"
    return {"lab.ipynb": notebook, **build_support_files()}


def build_instructor_files() -> dict[str, str]:
    """Files by name. They too go beside the runtime's files."""
    notebook = nbformat.writes(build_lab_notebook(solved=True)) + "\n"
    rubric = render_lab_template(
        "rubric.md",
        texts=read_exercise_texts().values(),
        tasks=TASKS,
        task_points=sum(POINTS.values()),
        question_points=POINTS_PER_QUESTION * len(get_questions()),
    )
    return {"lab-solution.ipynb": notebook, "rubric.md": rubric, **build_support_files()}


def build_support_files() -> dict[str, str]:
    """The files that the lab's cells import, by name."""
    cases = {name: encode_cases(task.build_cases()) for name, task in TASKS.items()}
    return {
        "lab_checks.py": SOURCE.with_name("self_checks.py").read_text(encoding="utf-8"),
        "lab_plots.py": SOURCE.with_name("plots.py").read_text(encoding="utf-8"),
        "lab_cases.json": json.dumps(cases) + "\n",
    }


def build_lab_notebook(solved: bool) -> NotebookNode:
    texts = read_exercise_texts()
    cells = [cell for block in read_blocks(SOURCE) for cell in _build_cells(block, texts, solved)]
    for index, cell in enumerate(cells):
        cell.id = f"lab-{index}"
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def get_questions() -> dict[str, ExerciseText]:
    """The written questions by name, in order."""
    return {name: text for name, text in read_exercise_texts().items() if name not in TASKS}


def read_exercise_texts() -> dict[str, ExerciseText]:
    """Tasks and written questions by name, with a number and the points in each title."""
    texts = [parse_exercise(block) for block in read_blocks(SOURCE) if block.kind == "exercise"]
    return {
        text.name: replace(
            text,
            title=f"{number}. {text.title} ({POINTS.get(text.name, POINTS_PER_QUESTION)} points)",
        )
        for number, text in enumerate(texts, start=1)
    }


def _build_cells(block: Block, texts: dict[str, ExerciseText], solved: bool) -> list[NotebookNode]:
    if block.kind != "exercise":
        new_cell = new_code_cell if block.kind == "code-cell" else new_markdown_cell
        return [new_cell(strip_claims(block.text))]
    name, text = block.argument, texts[block.argument]
    cells = [new_markdown_cell(render_lab_template("task.md", text=text))]
    if name in TASKS:
        code = TASKS[name].answer(name) if solved else TASKS[name].stub(name)
        source = f'{code}\n\n\ncheck("{name}", {name})'
        cells.append(new_code_cell(source, metadata={"logreg_book": {"task": name}}))
    elif not solved:
        metadata = {"logreg_book": {"question": name}}
        cells.append(new_markdown_cell(ANSWER_PLACEHOLDER, metadata=metadata))
    if solved:
        cells.append(new_markdown_cell(f"**Solution.** {text.solution}"))
    return cells
