"""Each notebook, alone, on Colab's Python and packages. A local repository simulates GitHub.

This is the one place where every notebook runs as a learner runs it, with its controls moved.
"""

import json
import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from notebooks.environments import (
    REPOSITORY,
    clone_checkout,
    create_virtualenv,
    execute_cells,
    execute_notebook,
    get_stdout,
    redirect_github_to,
    run_command,
)

from logreg_tools import hosts
from logreg_tools.notebooks.export import write_notebooks
from logreg_tools.notebooks.published import publish_notebooks
from logreg_tools.source.pages import ROOT, list_chapters

NAMES = [f"{page.stem}.ipynb" for page in list_chapters()]
PINS = Path(__file__).with_name("colab.txt")
PYTHON = "3.13"  # from os-info.txt, beside the list that PINS comes from


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    return create_virtualenv(tmp_path_factory.mktemp("colab"), "-r", PINS, python=PYTHON)


@pytest.fixture
def bare_colab(colab):
    if list(colab.parent.glob("lib/*/site-packages/logreg_book")):
        run_command(colab / "pip", "uninstall", "--yes", "logreg-book", "python-calamine")
    return colab


@pytest.fixture(scope="module")
def github(tmp_path_factory):
    return redirect_github_to(clone_checkout(tmp_path_factory.mktemp("github")))


@pytest.fixture(scope="module")
def published_paths(tmp_path_factory):
    """The file in the published site to which each chapter's Colab link leads."""
    site = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(hosts.REPOSITORY_SETTING, REPOSITORY)
        publish_notebooks(site)
        urls = {name: hosts.get_launch_links(name)["Colab"] for name in NAMES}
    return {
        name: site / url.split(f"/{REPOSITORY}/blob/gh-pages/")[1] for name, url in urls.items()
    }


def list_packages(bin_directory):
    return {path.stem.lower() for path in bin_directory.parent.glob("lib/*/*/*.dist-info")}


def read_setup_cell(path):
    return nbformat.read(path, 4).cells[0]


def test_an_export_runs_offline_and_run_all_loads_a_saved_core(bare_colab, tmp_path, monkeypatch):
    monkeypatch.setenv(hosts.REPOSITORY_SETTING, REPOSITORY)  # so that the first cell could install
    packages = list_packages(bare_colab)
    write_notebooks(tmp_path)
    offline = {"PIP_NO_INDEX": 1, **redirect_github_to(tmp_path / "missing")}
    report = execute_notebook(bare_colab, tmp_path / NAMES[0], **offline)
    assert all(Path(file).is_relative_to(tmp_path) for file in report["code"])

    setup = read_setup_cell(tmp_path / NAMES[0])
    print_logits = new_code_cell(
        "from logreg_core import logit\n"
        "from logreg_book import plots, reference_core\n"
        "print(logit(0.5), plots.logit(0.5), reference_core.logit(0.5))"
    )
    save_edit = new_code_cell("%%writefile -a logreg_core.py\n\ndef logit(p): return 7.0")
    cells = [setup, print_logits, save_edit, setup, print_logits]
    cells = execute_cells(bare_colab, tmp_path, cells, **offline)
    assert get_stdout(cells[1]) == "0.0 0.0 0.0\n"
    assert get_stdout(cells[4]) == "7.0 7.0 0.0\n"
    assert list_packages(bare_colab) == packages


def test_a_lone_notebook_with_no_repository_says_what_it_needs(bare_colab, tmp_path, monkeypatch):
    monkeypatch.setattr(hosts, "get_repository", lambda: None)
    write_notebooks(tmp_path / "export")
    with pytest.raises(AssertionError, match=r"ModuleNotFoundError.*notebooks\.zip"):
        execute_cells(bare_colab, tmp_path, [read_setup_cell(tmp_path / "export" / NAMES[0])])


def test_the_first_cell_installs_what_is_missing_once_and_upgrades_nothing(
    bare_colab, github, published_paths, tmp_path
):
    before, setup = list_packages(bare_colab), read_setup_cell(published_paths[NAMES[0]])
    execute_cells(bare_colab, tmp_path, [setup], **github)
    after = list_packages(bare_colab)
    assert before < after
    assert {name.split("-")[0] for name in after - before} == {"python_calamine", "logreg_book"}

    csv = "größe;gut\n1,5;ja\n2,5;nein\n0,5;nein\n3,5;ja\n"
    (tmp_path / "data.csv").write_bytes(csv.encode("cp1252"))
    read_files = new_code_cell(
        "import pandas\n"
        "from logreg_book.datasets import from_file\n"
        "table = pandas.read_csv('data.csv', sep=';', decimal=',', encoding='cp1252')\n"
        "table.to_excel('data.xlsx', index=False)\n"
        "print([float(from_file(name, 'gut').X.sum()) for name in ['data.csv', 'data.xlsx']])"
    )
    no_github = redirect_github_to(tmp_path / "missing")  # a second install would fail
    cells = execute_cells(bare_colab, tmp_path, [setup, read_files], **no_github)
    assert get_stdout(cells[1]).endswith("[8.0, 8.0]\n")


@pytest.mark.parametrize("name", NAMES)
def test_each_notebook_runs_alone(colab, github, published_paths, tmp_path, name):
    report = execute_notebook(colab, Path(shutil.copy(published_paths[name], tmp_path)), **github)
    assert report["ipywidgets"] == "7.7.1"
    assert all(Path(file).is_relative_to(colab.parent) for file in report["code"])


def test_the_penalties_mean_on_colab_what_they_mean_in_the_latest_scikit_learn(colab):
    script = Path(__file__).with_name("fit_penalties.py").read_text(encoding="utf-8")
    old, new = (
        json.loads(run_command(python, "-c", script, cwd=ROOT))
        for python in [colab / "python", sys.executable]
    )
    for name in ["none", "l2", "l1"]:
        assert old[name][1:] == pytest.approx(new[name][1:], rel=1e-3, abs=1e-3)
        assert old[name][0] == pytest.approx(new[name][0], abs=0.01)  # liblinear penalises the bias
    assert old["l2 as C"] == old["l2"]
    assert "alpha or C, not both" in old["both"]
    assert "l1_ratio must be 0 or 1" in old["mixed"]
