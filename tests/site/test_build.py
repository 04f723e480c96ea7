"""The build itself, on a copy of the packages with a three-page book beside them."""

import os
import re
import shutil
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from logreg_tools.errors import UserError
from logreg_tools.site import paths
from logreg_tools.site.book import compile_book
from logreg_tools.site.manifest import Figure, Prediction, Quiz, read_manifest
from logreg_tools.site.render import render_page
from logreg_tools.source import pages
from logreg_tools.source.pages import ROOT

LOGREG_BOOK = [sys.executable, "-m", "logreg_tools"]
JUPYTER_BOOK = [
    sys.executable,
    "-c",
    "from jupyter_book.cli.main import main; main()",
    "build",
    ".",
]


def run_command(book, *command, **variables):
    return subprocess.run(
        command,
        cwd=book,
        env=os.environ | {"PYTHONPATH": str(book)} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def build_book(book, *arguments, **variables):
    """Build, require success, and return the pages that were executed."""
    result = run_command(book, *LOGREG_BOOK, "build", *arguments, **variables)
    assert result.returncode == 0, result.stdout
    assert "WARNING" not in result.stdout
    return sorted(re.findall(r"\] (\S+)\.md:", result.stdout))


def replace_text(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def read_page(book, name):
    return (book / f"_build/html/book/{name}.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = tmp_path_factory.mktemp("sample") / "моя книга"
    shutil.copytree(Path(__file__).with_name("sample"), book)
    for name in ("logreg_book", "logreg_tools", "web"):
        shutil.copytree(ROOT / name, book / name, ignore=shutil.ignore_patterns("node_modules"))
    for name in ["_config.yml", "logreg_core.py"]:
        shutil.copy(ROOT / name, book)
    # A user's own "python3" kernel may be any Python, or broken.
    kernel = book.parent / "kernels/python3/kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text('{"argv": ["false"], "display_name": "Broken", "language": "python"}')
    assert build_book(book, JUPYTER_PATH=str(book.parent), LC_ALL="C") == ["01-lines", "02-sums"]
    return book


@pytest.fixture
def book(built, tmp_path):
    """A copy to change, with its outputs already cached."""
    return shutil.copytree(built, tmp_path / "book")


@pytest.fixture
def compile_sample(built, tmp_path, monkeypatch):
    """Compiles a copy of the sample in this process, after adding text to `02-sums.md`."""
    shutil.copytree(Path(__file__).with_name("sample"), tmp_path, dirs_exist_ok=True)
    shutil.copytree(built / "_build/cache", tmp_path / "_build/cache")
    monkeypatch.setattr(pages, "ROOT", tmp_path)
    monkeypatch.setattr(paths, "ROOT", tmp_path)
    original = (tmp_path / "book/02-sums.md").read_text("utf-8")

    def compile_with(text):
        (tmp_path / "book/02-sums.md").write_text(f"{original}\n{text}\n", "utf-8")
        book = compile_book([])
        if book.warnings:
            raise UserError("\n".join(book.warnings))
        with pages.attribute_errors_to(Path("02-sums.md")):
            return render_page(book.pages["02-sums"])

    return compile_with


def test_plain_jupyter_book_gives_the_same_site(built, book):
    def read_files(site):
        paths = [path for path in site.rglob("*") if path.is_file() and path.name[0] != "."]
        return {path.relative_to(site): path.read_bytes() for path in paths}

    for name in ["html", ".doctrees", "cache/outputs"]:
        shutil.rmtree(book / "_build" / name)
    result = run_command(book, *JUPYTER_BOOK)
    assert result.returncode == 0, result.stdout
    expected, actual = read_files(built / "_build/html"), read_files(book / "_build/html")
    assert [name for name in expected | actual if expected.get(name) != actual.get(name)] == []


def test_explorer_is_embedded_and_its_settings_are_linked(built):
    assert '<figure class="explorer" id="line"' in read_page(built, "index")
    assert 'href="01-lines.html#line?slope=-2&amp;colour=green"' in read_page(built, "index")
    assert 'href="#line?slope=0"' in read_page(built, "01-lines")


def test_manifest_holds_each_block_and_resolved_links(built):
    manifest = read_manifest(built / "_build/html")
    assert list(manifest) == ["index", "01-lines", "02-sums"]
    lines = manifest["01-lines"]
    (prediction,), (figure,), (quiz,) = map(lines.get_blocks, [Prediction, Figure, Quiz])
    assert prediction.figure_name == figure.name == "line"
    assert figure.controls["colour"] == ["blue", "green"]
    assert (built / "_build/html/_frames" / figure.frames_file).is_file()
    assert manifest["index"].get_blocks(Figure)[0].is_embedded
    assert quiz.question == "Is a flat line a line?"
    assert [option.html for option in quiz.options if option.is_correct] == ["<p>Yes</p>\n"]
    assert 'href="#newton-s-line"' in quiz.question_html
    assert 'id="newton-s-line"' in read_page(built, "01-lines")


def test_notebook_only_cell_is_only_in_the_notebook(built):
    assert "only in the notebook" not in read_page(built, "01-lines")
    assert b"only in the notebook" in (built / "_build/html/notebooks/01-lines.ipynb").read_bytes()


def test_an_edit_reaches_every_page_that_shows_it_and_runs_no_other(book):
    replace_text(book / "book/02-sums.md", "# 2. Sums", "# 2. Sums\n\nNew prose.")
    replace_text(book / "book/01-lines.md", "A line through", "One line through")
    assert build_book(book) == ["01-lines"]
    assert "New prose." in read_page(book, "02-sums")
    assert "One line through" in read_page(book, "index")

    replace_text(book / "logreg_book/explorer/scene.py", "WIDTH = 340", "WIDTH = 341")
    assert build_book(book) == ["01-lines"]
    assert 'width="341"' in read_page(book, "01-lines")


def test_a_reworded_number_is_verified_without_a_kernel(compile_sample, capsys):
    compile_sample("It is 0.73<!--= core.sigmoid(1) -->.")
    assert "02-sums.md" in capsys.readouterr().out
    with pytest.raises(UserError, match=r"02-sums.md: (?s:.*)but core.sigmoid\(1\) is 0.731"):
        compile_sample("It is 0.74<!--= core.sigmoid(1) -->.")
    assert "It is 0.731." in compile_sample("It is 0.731<!--= core.sigmoid(1) -->.")
    assert capsys.readouterr().out == ""


def test_outputs_before_an_edit_are_kept_and_those_after_it_are_new(compile_sample):
    token = "```{code-cell}\nimport uuid\nf'token {uuid.uuid4()}'\n```\n\n"
    (first, last), (first_again, last_again) = (
        re.findall(
            r"token [\w-]{36}", compile_sample(f"{token}```{{code-cell}}\n{n}\n```\n{token}")
        )
        for n in [1, 2]
    )
    assert first_again == first
    assert last_again != last


def test_renamed_heading_breaks_the_link_from_an_unchanged_page(book):
    replace_text(book / "book/01-lines.md", "A flat one", "A level one")
    for command in [
        [*LOGREG_BOOK, "build"],
        JUPYTER_BOOK,
    ]:  # the second must not reuse the failed build
        result = run_command(book, *command)
        assert result.returncode != 0
        assert "index.md" in result.stdout and "a-flat-one" in result.stdout


def test_change_to_the_core_or_the_data_reaches_the_page(book):
    count = "from logreg_book import datasets\nprint('Flights:', len(datasets.challenger().y))"
    replace_text(book / "book/02-sums.md", "import logreg_core", f"import logreg_core\n{count}")
    build_book(book)
    assert "Flights: 23" in read_page(book, "02-sums")

    flights = book / "logreg_book/datasets/data/challenger.csv"
    flights.write_bytes(b"".join(flights.read_bytes().splitlines(keepends=True)[:-1]))
    build_book(book)
    assert "Flights: 22" in read_page(book, "02-sums")

    with (book / "logreg_core.py").open("a", encoding="utf-8") as core:
        core.write("\nsigmoid = lambda z: 0.25\n")
    build_book(book)
    assert "zero is 0.25" in read_page(book, "02-sums")


def test_a_change_to_the_browser_code_makes_the_site_outdated(book, monkeypatch):
    monkeypatch.setattr(paths, "ROOT", book)
    source_hash = paths.hash_site_sources()
    (book / "web/src/entries/new.ts").write_text("export {};", "utf-8")
    assert paths.hash_site_sources() != source_hash


def test_app_is_rendered_with_its_context_and_links_its_script(book):
    tools = book / "logreg_tools/site"
    (tools / "templates/apps/demo.html").write_text("<p id=demo>{{ text }}</p>", "utf-8")
    (tools / "apps/demo.py").write_text("def get_context(): return {'text': 'a < b'}", "utf-8")
    (book / "web/src/entries/demo.ts").write_text("console.log(1);", "utf-8")
    replace_text(book / "book/02-sums.md", "# 2. Sums", "# 2. Sums\n\n```{app} demo\n```")
    replace_text(book / "book/index.md", "Try", "[Demo](02-sums.md#v=1&a=2). Try")
    build_book(book, LOGREG_BOOK_REPOSITORY="teacher/fork")
    assert "<p id=demo>a &lt; b</p>" in read_page(book, "02-sums")
    assert 'src="../_static/app/demo.js"' in read_page(book, "02-sums")
    assert "demo.css" not in read_page(book, "02-sums")
    assert 'href="02-sums.html#v=1&amp;a=2"' in read_page(book, "index")
    assert b"demo" not in (book / "_build/html/notebooks/02-sums.ipynb").read_bytes()
    assert 'href="https://mybinder.org/v2/gh/teacher/fork/' in read_page(book, "01-lines")


FAULTS = {
    "failing cell": ("```{code-cell}\n1 / 0\n```", "ZeroDivisionError"),
    "warning": ("```{code-cell}\nimport numpy\nnumpy.log(0)\n```", "divide by zero"),
    "unchecked number": ("It is 0.74.", "nothing checks this number"),
    "broken link": ("[gone](gone.md)", "gone.md"),
    "bad maths": (r"$\nonsense$", "Cannot typeset"),
    "unknown explorer": ("```{explorer} curve\n```", "explorer called 'curve'"),
    "unknown function": ("```{core} sigmod\n```", "function called 'sigmod'"),
    "unknown exercise": ("```{exercise} typo\nA\nB\nHint: C\nSolution: D\n```", "called 'typo'"),
    "quiz with no answer": ("```{quiz}\nWhy?\n- [ ] So\n  No.\n```", "A quiz needs one"),
    "unknown control": ("[a](01-lines.md#line?tilt=1)", "no control 'tilt'"),
    "unknown value": ("[a](01-lines.md#line?slope=9)", "no value '9'"),
    "wrong page": ("[a](#line?slope=1)", "02-sums.md has no explorer called 'line'"),
    "point off the plot": ("[a](01-lines.md#line?slope=2&dashed=on)", "outside its axes"),
    "link in a quiz": ("```{quiz}\n[A](#gone)?\n- [x] So\n  Yes.\n```", "called 'gone'"),
    "repeated heading": ("## Sums", "anchor 'sums'"),
    "unknown app": ("```{app} gone\n```", "app 'gone' has no template"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_stops_the_build_and_names_its_page(compile_sample, fault):
    text, message = FAULTS[fault]
    with pytest.raises(UserError, match=f"(?s)^02-sums.md: .*{re.escape(message)}"):
        compile_sample(text)


def test_draft_leaves_out_a_broken_page(book, tmp_path):
    replace_text(book / "book/02-sums.md", "import logreg_core", "1 / 0")
    build_book(book, str(tmp_path / "draft"), "--only", "01")
    assert "figure" in (tmp_path / "draft/book/01-lines.html").read_text(encoding="utf-8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["book", "draft"]


def test_there_are_no_launch_buttons_without_a_repository(built):
    assert "Binder" not in read_page(built, "01-lines")


def test_a_directory_that_is_not_a_site_is_left_unchanged(built, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    for target in [tmp_path, tmp_path / "index.html"]:
        result = run_command(built, *LOGREG_BOOK, "build", str(target))
        assert result.returncode == 1
        assert "Name a new or empty directory" in result.stdout
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("index.html", "mine")
    ]


def test_serve_starts_without_building_again(built):
    command = [*LOGREG_BOOK, "serve", "--port", "0"]
    options = {"cwd": built, "env": os.environ | {"PYTHONPATH": str(built)}, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with opener.open(f"{url}book/02-sums.html") as response:
                assert b"The sigmoid of zero is 0.5" in response.read()
        finally:
            server.terminate()


def test_busy_port_gets_a_plain_message(built):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = run_command(built, *LOGREG_BOOK, "serve", "--port", str(busy.getsockname()[1]))
    assert result.returncode == 1
    assert "is in use" in result.stdout
    assert "Traceback" not in result.stdout


@pytest.mark.parametrize(("python", "message"), [("no-such-python", "No "), ("false", "or later")])
def test_make_explains_a_missing_or_unsupported_python(tmp_path, python, message):
    for name in ["Makefile", "requirements.txt", "pyproject.toml"]:
        shutil.copy(ROOT / name, tmp_path)
    result = run_command(tmp_path, "make", "book", f"PYTHON={python}")
    assert result.returncode != 0
    assert message in result.stdout
    assert not (tmp_path / ".venv").exists()
