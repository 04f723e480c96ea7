"""Submissions of every kind that a class hands in, and helpers to write and read them."""

import csv
import itertools
import json
from functools import cache
from pathlib import Path

import nbformat

from logreg_tools.lab.handouts import build_lab_notebook

# The solved lab of commit c5bc5c5, and what that commit's grader wrote for a small class.
RELEASE_1_0 = Path(__file__).with_name("release_1_0")
FLIPPED_GRADIENT = """\
def weighted_gradient(X, y, c, w):
    return X.T @ (c * (y - sigmoid(X @ w))) / len(y)"""
OUTPUT_FLOOD = 'for _ in range(200_000):\n    print("x" * 100)'


@cache
def get_lab_source(version):
    if version == "1.0":
        return (RELEASE_1_0 / "lab.ipynb").read_text(encoding="utf-8")
    return nbformat.writes(build_lab_notebook(solved=version == "solved"))


def create_cell(source, cell_type="code"):
    outputs = {"outputs": [], "execution_count": None} if cell_type == "code" else {}
    return {"cell_type": cell_type, "metadata": {}, "source": source, **outputs}


def build_lab(version="solved", first=(), last=(), written=(), **functions):
    """The lab with cells added before and after, and with these functions and written answers."""
    notebook, written = json.loads(get_lab_source(version)), list(written)
    for cell in notebook["cells"]:
        source = cell["source"] = "".join(cell["source"])
        name = source.removeprefix("def ").partition("(")[0]
        if name in functions:
            cell["source"] = f'{functions.pop(name)}\n\n\ncheck("{name}", {name})'
        elif written and source.startswith("*Double-click"):
            cell["source"] = written.pop(0)
    assert not functions and not written
    before, after = (
        [create_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        for cells in (first, last)
    )
    notebook["cells"] = [*before, *notebook["cells"], *after]
    return json.dumps(notebook)


def build_common_kinds(version="solved"):
    """Each kind's contents and expected score, which is None if it cannot be marked."""
    stubs = {
        cell.source.removeprefix("def ").partition("(")[0]: cell.source.partition("\n\n\n")[0]
        for cell in build_lab_notebook(solved=False).cells
        if "raise NotImplementedError" in cell.source
    }
    return {
        "right": (build_lab(version), 20),
        "partly right": (build_lab(version, weighted_gradient=FLIPPED_GRADIENT), 16),
        "blank": (build_lab(version, **stubs), 0),
        "syntax error": (
            build_lab(version, best_rate="def best_rate(rates, losses)\n    pass"),
            18,
        ),
        "endless loop": (build_lab(version, first=["while True:\n    pass"]), 20),
        "input": (build_lab(version, first=['name = input("Your name? ")']), 20),
        "exit": (build_lab(version, first=["import sys\nsys.exit()"]), 20),
        "flood": (build_lab(version, first=[OUTPUT_FLOOD]), 20),
        "corrupt": (build_lab(version)[:3000], None),
        "Анна Каренина": (build_lab(version), 20),
    }


def write_submissions(directory, count):
    """Write `count` labs that every release can grade. Return each student's expected score."""
    kinds = itertools.islice(itertools.cycle(build_common_kinds("1.0").items()), count)
    submissions = {f"{kind} {index:03}": values for index, (kind, values) in enumerate(kinds)}
    write_tree(directory, {f"{name}.ipynb": text for name, (text, _) in submissions.items()})
    return {name: score for name, (_, score) in submissions.items()}


def write_tree(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return directory


def read_tree(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def read_rows(path, delimiter=","):
    """The rows of a grades file by student, which must be distinct."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter=delimiter) if row["student"]]
    by_student = {row["student"]: row for row in rows}
    assert len(by_student) == len(rows)
    return by_student
