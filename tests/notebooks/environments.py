"""Temporary repositories and Python environments that simulate the hosts."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from logreg_tools import hosts
from logreg_tools.source.pages import ROOT

REPOSITORY = "a-teacher/a-fork"
GIT_IDENTITY = {
    f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")
}
# These would leak the checkout, or the user's settings, into a simulated host.
EXCLUDED_VARIABLES = ["PYTHONPATH", hosts.REPOSITORY_SETTING, hosts.HUB_SETTING]
# uv installs no bytecode, so with this set every kernel would compile each library again.
EXCLUDED_VARIABLES.append("PYTHONDONTWRITEBYTECODE")
MEMORY_LIMIT_MB = 400
PROBE = Path(__file__).with_name("probe.py")


def build_environment(**variables):
    inherited = {key: value for key, value in os.environ.items() if key not in EXCLUDED_VARIABLES}
    return inherited | GIT_IDENTITY | {key: str(value) for key, value in variables.items()}


def run_command(*command, cwd=None, env=None):
    result = subprocess.run(
        command, cwd=cwd, env=env or build_environment(), capture_output=True, encoding="utf-8"
    )
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def clone_checkout(directory):
    """Create a repository of the checkout's files as they are now, committed or not."""
    names = run_command("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0")
    for name in names:
        if (ROOT / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, directory / name)
    for command in ["init --initial-branch=main", "add --all", "commit --no-gpg-sign -m Book"]:
        run_command("git", *command.split(), cwd=directory)
    return directory


def redirect_github_to(directory):
    """Return environment variables under which git resolves REPOSITORY's URL to `directory`."""
    return {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{directory.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": f"https://github.com/{REPOSITORY}",
    }


def create_virtualenv(directory, *requirements, python=sys.executable):
    """Create an environment with pip and `requirements`, and return its `bin` directory."""
    uv = [sys.executable, "-m", "uv"]
    # Given a version, uv finds or downloads it. pyenv exposes only the version in PYENV_VERSION.
    environment = build_environment(PYENV_VERSION=python)
    run_command(*uv, "venv", "--python", python, directory, env=environment)
    run_command(*uv, "pip", "install", "--python", directory, "pip", *requirements)
    # The first import builds the font cache, which a slow machine reports on stderr.
    run_command(directory / "bin/python", "-c", "import matplotlib.font_manager")
    return directory / "bin"


def find_error_outputs(cells):
    """Return the errors and warnings among the outputs of `cells`."""
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]


def execute_cells(bin_directory, directory, cells, **variables):
    """Run `cells` in a fresh kernel in `directory`, and return them with their outputs."""
    path = directory / "executed.ipynb"
    for index, cell in enumerate(cells := nbformat.from_dict(cells)):
        cell.id = str(index)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    data_directory = directory / ".kernel"
    environment = build_environment(
        JUPYTER_DATA_DIR=data_directory, IPYTHONDIR=data_directory, **variables
    )
    run_command(bin_directory / "jupyter-execute", "--inplace", path, env=environment)
    cells = nbformat.read(path, 4).cells
    assert find_error_outputs(cells) == []
    return cells


def get_stdout(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def execute_notebook(bin_directory, path, **variables):
    """Run a copy of the notebook at `path`, move its controls, and return `probe.report()`."""
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    load_probe = new_code_cell(f"import runpy; _probe = runpy.run_path({str(PROBE)!r})")
    cells = [load_probe, *cells, new_code_cell("_probe['report']()")]
    cells = execute_cells(bin_directory, path.parent, cells, **variables)
    for cell in cells:
        if "\ncheck(" in cell.source:
            assert "Waiting" in get_stdout(cell), cell.source
    report = json.loads(get_stdout(cells[-1]))
    assert report["explorers"] >= sum("\nExplorer(" in cell.source for cell in cells)
    assert report["megabytes"] < MEMORY_LIMIT_MB
    assert report["connections"] == []
    return report
