"""Notebooks that a learner exported at c5bc5c5 and edited still run beside refreshed code.

`export-c5bc5c5.tar.xz` holds what `logreg-book notebooks logreg-notebooks` wrote at that commit.
"""

import json
import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from notebooks.environments import execute_cells, get_stdout

from logreg_tools.cli import main
from logreg_tools.files import RECORD_FILE
from logreg_tools.notebooks.export import build_notebook_files, write_notebooks

ANSWER = "def probability_from_odds(ratio):\n    return ratio / (1 + ratio)"


@pytest.fixture
def directory(tmp_path):
    archive = Path(__file__).with_name("export-c5bc5c5.tar.xz")
    shutil.unpack_archive(archive, tmp_path, filter="data")
    return tmp_path / "logreg-notebooks"


def read_files(directory):
    paths = [path for path in directory.rglob("*") if path.is_file() and path.name != RECORD_FILE]
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def test_an_unmodified_export_becomes_the_same_as_a_new_one(directory):
    write_notebooks(directory)
    assert read_files(directory) == build_notebook_files()
    assert json.loads((directory / RECORD_FILE).read_bytes()).keys() == read_files(directory).keys()


def test_an_obsolete_module_is_kept_if_edited_or_if_a_stored_lab_imports_it(directory):
    edited = directory / "logreg_book/datasets/cells.py"
    edited.write_text("# mine", "utf-8")
    (directory / "lab_checks.py").write_text("import logreg_book.practice.feedback", "utf-8")
    write_notebooks(directory)
    assert edited.read_text("utf-8") == "# mine"
    cells = [new_code_cell("import lab_checks")]
    execute_cells(Path(sys.executable).parent, directory, cells)


@pytest.mark.parametrize("is_core_edited", [False, True])
def test_edited_notebooks_run_after_a_refresh(directory, is_core_edited):
    """With the new core all chapters run; with an edited old core, three that use it most."""
    paths = sorted(directory.glob("0[28]*.ipynb" if is_core_edited else "*.ipynb"))
    if is_core_edited:
        paths += directory.glob("16*.ipynb")
        with (directory / "logreg_core.py").open("a", encoding="utf-8") as core:
            core.write("\nMY_CONSTANT = 42\n")
    for path in paths:
        notebook = nbformat.read(path, 4)
        answer = f'{ANSWER}\ncheck("probability_from_odds", probability_from_odds)'
        notebook.cells.append(new_code_cell(f"from logreg_book.practice import check\n{answer}"))
        nbformat.write(notebook, path)
    edited = {path: path.read_bytes() for path in paths}

    assert main(["notebooks", str(directory)]) == 0
    assert {path: path.read_bytes() for path in paths} == edited

    # One kernel, with its namespace reset between notebooks, imports the libraries only once.
    cells = []
    for path in paths:
        cells += [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        cells.append(new_code_cell("%reset -f"))
    cells.append(new_code_cell("import logreg_book, logreg_core; print(logreg_book.__file__)"))
    cells.append(new_code_cell("print(hasattr(logreg_core, 'MY_CONSTANT'))"))
    *cells, location, has_edit = execute_cells(Path(sys.executable).parent, directory, cells)
    assert Path(get_stdout(location).strip()).is_relative_to(directory)
    assert get_stdout(has_edit) == f"{is_core_edited}\n"
    for cell in cells:
        if "\ncheck(" in cell.source:
            expected = "✓" if ANSWER in cell.source else "Waiting"
            assert expected in get_stdout(cell), cell.source
