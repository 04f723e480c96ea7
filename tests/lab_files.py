"""Write, execute and grade a lab, as a student and an instructor would."""

import csv
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from logreg_tools.files import write_files
from logreg_tools.notebooks.export import read_runtime_files


def write_released_lab(directory):
    """Write the students' lab as release 1.0 handed it out, beside that release's runtime."""
    files = {}
    for name in ["notebooks/export-c5bc5c5.tar.xz", "lab/lab-c5bc5c5.tar.xz"]:
        with tarfile.open(Path(__file__).parent / name) as archive:
            for member in archive:
                path = member.name.removeprefix("logreg-notebooks/")
                if member.isfile() and path.startswith(("lab", "logreg_")):
                    files[path] = archive.extractfile(member).read()
    write_files(directory, files)


def write_lab_directory(directory, lab_files):
    files = read_runtime_files() | {name: text.encode() for name, text in lab_files.items()}
    return write_files(directory, files, prune=lambda name: name.startswith("logreg_book/"))


def execute_notebook(path):
    """Return the printed text and the MIME types of the other outputs."""
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    client = NotebookClient(notebook, resources={"metadata": {"path": path.parent}})
    client.execute(env=os.environ | {"PYTHONPATH": ""})
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    return "".join(o.get("text", "") + " ".join(o.get("data", [])) for o in outputs)


def grade_notebook(path, output_directory):
    """Return the score that `logreg-book grade` gives the notebook at `path`."""
    submissions, grades = output_directory / "submissions", output_directory / "grades.csv"
    submissions.mkdir()
    shutil.copyfile(path, submissions / "ann.ipynb")
    command = [sys.executable, "-m", "logreg_tools", "grade", submissions, "--out", grades]
    subprocess.run(command, check=True)
    with grades.open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    return row["score"]
