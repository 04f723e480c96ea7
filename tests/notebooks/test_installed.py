"""The book without its checkout: on Binder, from a wheel, from git, and on a JupyterHub."""

import re
import shutil
import subprocess
import sys
import zipfile
from functools import partial
from importlib.resources import files
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from urllib.request import urlopen

import pytest
from notebooks.driver import Notebook, start_lab, start_server
from notebooks.environments import (
    REPOSITORY,
    build_environment,
    clone_checkout,
    create_virtualenv,
    execute_notebook,
    find_error_outputs,
    redirect_github_to,
    run_command,
)

from logreg_tools import hosts
from logreg_tools.notebooks.published import publish_notebooks
from logreg_tools.site.book import compile_book
from logreg_tools.site.paths import get_cache_directory
from logreg_tools.source.pages import ROOT, list_chapters, list_pages, read_title
from logreg_tools.web.assets import build_web_assets

NOTEBOOKS = [f"{page.stem}.ipynb" for page in list_chapters()]
SERVER_OUTPUT = r"(?s).*http://127\.0\.0\.1:\d+/"


@pytest.fixture(scope="module")
def bin_directory(tmp_path_factory):
    """The pinned packages and nothing else. Each test installs the book in its own way."""
    return create_virtualenv(tmp_path_factory.mktemp("pinned"), "-r", ROOT / "requirements.txt")


@pytest.fixture(scope="module")
def distributions(bin_directory, tmp_path_factory):
    """A wheel, and a directory installed from a git URL. Their checkout has been deleted."""
    directory = tmp_path_factory.mktemp("distributions")
    checkout = clone_checkout(directory / "checkout")
    pip = bin_directory / "pip"
    from_git = ["--no-compile", "--target", directory / "git", f"git+{checkout.as_uri()}"]
    run_command(pip, "install", "--no-deps", *from_git)
    (checkout / "web/node_modules").mkdir()
    (checkout / "web/node_modules/left-by-make-test.js").touch()
    run_command(pip, "wheel", "--no-deps", "--wheel-dir", directory, checkout)
    shutil.rmtree(checkout)
    return next(directory.glob("*.whl")), directory / "git"


@pytest.fixture
def pip(bin_directory):
    """Runs pip in the environment, from which any earlier installation has been removed."""
    run_command(bin_directory / "pip", "uninstall", "--yes", "logreg-book")
    return partial(run_command, bin_directory / "pip")


def get_modification_times(directory):
    paths = [path for path in directory.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    return {path: path.stat().st_mtime_ns for path in paths}


def download(url):
    with urlopen(url) as response:
        return response.read()


def test_binder_needs_no_node_and_has_every_linked_notebook(
    bin_directory, pip, tmp_path, monkeypatch
):
    checkout = clone_checkout(tmp_path / "checkout")
    user = ["--user-id=1000", "--user-name=jovyan"]
    dockerfile = run_command(sys.executable, "-m", "repo2docker", "--no-build", *user, checkout)
    assert "environment-2epy-2d3-2e14-" in dockerfile  # environment.py-3.14-, escaped for Docker
    steps = re.findall(r"^RUN (.+)", dockerfile.partition(" src/ ${REPO_DIR}/\n")[2], re.MULTILINE)
    assert "requirements.txt" in steps[0] and steps[1].endswith(" .") and steps[-1] == "./postBuild"

    # The image's own notebook package accepts only the JupyterLab release that came with it.
    lock = files("repo2docker") / "buildpacks/conda/environment.py-3.14-linux-64.lock"
    version = re.search(r"/notebook-([\d.]+)-", lock.read_text("utf-8"))[1]
    pip("install", "--no-deps", "--no-compile", f"notebook=={version}")
    environment = build_environment(
        KERNEL_PYTHON_PREFIX=bin_directory.parent,
        PATH=f"{bin_directory}:/usr/bin:/bin",
        XDG_CACHE_HOME=tmp_path / "cache",
    )
    for step in steps:
        run_command("sh", "-c", step, cwd=checkout, env=environment)
    pip("check")
    assert not list(tmp_path.glob("cache/logreg-book/npm-*"))

    monkeypatch.setenv(hosts.REPOSITORY_SETTING, REPOSITORY)
    queries = [urlsplit(hosts.get_launch_links(name)["Binder"]).query for name in NOTEBOOKS]
    paths = [checkout / parse_qs(q)["urlpath"][0].removeprefix("lab/tree/") for q in queries]
    assert all(path.is_file() for path in paths)
    # The build runs every chapter on these pins, and test_colab.py runs every notebook.
    report = execute_notebook(bin_directory, paths[0])
    assert all(Path(file).is_relative_to(paths[0].parent) for file in report["code"])


def test_a_git_url_installs_the_same_files_as_the_wheel(distributions):
    wheel, git_directory = distributions
    with zipfile.ZipFile(wheel) as archive:
        expected = {n: archive.read(n) for n in archive.namelist() if ".dist-info/" not in n}
    assert {name: (git_directory / name).read_bytes() for name in expected} == expected


def test_an_installed_wheel_builds_and_serves_the_site(bin_directory, pip, distributions, tmp_path):
    pip("install", "--no-deps", distributions[0])
    installed_files = get_modification_times(bin_directory.parent / "lib")
    environment = build_environment(XDG_CACHE_HOME=tmp_path / "cache")
    options = {"cwd": tmp_path, "env": environment}
    command = bin_directory / "logreg-book"

    # With the checkout's outputs, only one chapter has to be executed.
    code = "from logreg_tools.site.paths import get_cache_directory; print(get_cache_directory())"
    cache = Path(run_command(bin_directory / "python", "-c", code, **options).strip())
    assert cache.is_relative_to(tmp_path)
    compile_book([])
    chapter = list_chapters()[0]
    ignore = shutil.ignore_patterns(f"{chapter.stem}.*")
    shutil.copytree(get_cache_directory(), cache, ignore=ignore)

    without_npm = subprocess.run(
        [command, "build", "draft", "--only", chapter.stem],
        env=environment | {"PATH": str(bin_directory)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert without_npm.returncode == 0 and f"{chapter.name}: " in without_npm.stdout
    assert without_npm.stderr.count("npm was not found") == 1
    assert "_static/app/" not in (tmp_path / f"draft/book/{chapter.stem}.html").read_text("utf-8")

    serve = [command, "serve", "--port=0"]
    with start_server(serve, SERVER_OUTPUT, timeout_seconds=900, **options) as output:
        url = output.split()[-1]
        for page in list_pages():
            longest_word = max(re.findall(r"\w+", read_title(page)), key=len)
            assert longest_word in download(f"{url}book/{page.stem}.html").decode()
        # These were built from an empty cache, so this also shows that they are reproducible.
        assets = build_web_assets()
        assert [name for name in assets if download(url + name) != assets[name]] == []

    built_files = get_modification_times(cache.parent)
    with start_server(serve, SERVER_OUTPUT, **options) as output:
        assert "Building" not in output
        notebook = download(f"{output.split()[-1]}notebooks/{NOTEBOOKS[0]}")
    assert get_modification_times(cache.parent) == built_files

    with start_lab(command=[command, "lab"], cwd=tmp_path, env=build_environment(HOME=tmp_path)):
        assert (tmp_path / "logreg-notebooks" / NOTEBOOKS[0]).read_bytes() == notebook
    assert get_modification_times(bin_directory.parent / "lib") == installed_files


def test_a_hub_link_pulls_the_published_branch_and_opens_its_chapter(
    bin_directory, pip, browser, tmp_path, monkeypatch
):
    github, site, home = tmp_path / "github", tmp_path / "site", tmp_path / "home"
    monkeypatch.setenv(hosts.REPOSITORY_SETTING, REPOSITORY)
    monkeypatch.setenv(hosts.HUB_SETTING, "https://hub.example.edu")
    site.mkdir()
    publish_notebooks(site)
    (site / "index.html").touch()
    checkout = clone_checkout(tmp_path / "checkout")
    run_command("git", "clone", "--bare", checkout, github)
    run_command("git", "remote", "add", "origin", github, cwd=checkout)
    run_command("sh", ".github/publish", site, cwd=checkout)

    pip("install", "--no-deps", "nbgitpuller==1.3.0")
    home.mkdir()
    # A hub forwards the path after "user-redirect/" to the student's own server.
    link = hosts.get_launch_links(NOTEBOOKS[0])["JupyterHub"].partition("/hub/user-redirect/")[2]
    command = [bin_directory / "jupyter-lab", "--ip=127.0.0.1", "--allow-root"]
    environment = build_environment(**redirect_github_to(github))
    with (
        start_lab(command=command, env=environment, cwd=home) as url,
        Notebook(browser, url, f"a-fork/notebooks/{NOTEBOOKS[0]}", link=link) as notebook,
    ):
        notebook.run_all()
        assert find_error_outputs(notebook.get_cells()) == []
        assert "<svg" in next(notebook.iter_explorers()).get_frame()[0]
