"""What the exported notebooks hold, and that a learner's edited_content is never overwritten."""

import html
import inspect
import re
import tempfile
import zipfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logreg_core
from logreg_tools import files as file_writer
from logreg_tools import hosts
from logreg_tools.cli import main
from logreg_tools.files import RECORD_FILE, write_files
from logreg_tools.notebooks.export import build_notebook_files
from logreg_tools.notebooks.published import publish_notebooks
from logreg_tools.source.claims import strip_claims
from logreg_tools.source.pages import list_chapters, read_blocks
from logreg_tools.source.quiz import parse_quiz

NAMES = [f"{page.stem}.ipynb" for page in list_chapters()]


@pytest.fixture(scope="module")
def files():
    return build_notebook_files()


def find_link_targets(notebook):
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.findall(r"\]\(([^)]+)\)", re.sub(r"(?s)```.*?```|`.*?`|\$+.*?\$+", "", prose))


@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_is_clean_and_its_links_resolve(files, name):
    notebook = nbformat.reads(files[name].decode(), 4)
    nbformat.validate(notebook)
    assert set(notebook.metadata) == {"kernelspec", "language_info"}  # so no widget state
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    markdown = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert not re.search(r"```\{|<!--|\.md[)#]|\]\(#", markdown)
    assert all(link in files or link.startswith("https://") for link in find_link_targets(notebook))


def test_the_directory_is_the_same_each_time_and_holds_no_instructors_code(files):
    assert build_notebook_files() == files
    assert "logreg_core.py" in files
    assert not [name for name in files if re.search(r"logreg_tools|lab_|\.pyc", name)]


def test_the_site_holds_the_directory_its_zip_and_colabs_edition(tmp_path, monkeypatch):
    monkeypatch.setenv(hosts.REPOSITORY_SETTING, "ada/book")
    publish_notebooks(tmp_path)
    with zipfile.ZipFile(tmp_path / "notebooks.zip") as archive:
        for name, content in build_notebook_files().items():
            assert archive.read(f"logreg-notebooks/{name}") == content
            assert (tmp_path / "notebooks" / name).read_bytes() == content
    targets = [
        link
        for name in NAMES
        for link in find_link_targets(nbformat.read(tmp_path / "colab" / name, 4))
    ]
    to_chapters = {link for link in targets if link.endswith(".ipynb")}
    assert to_chapters and to_chapters <= {hosts.get_launch_links(name)["Colab"] for name in NAMES}
    for cell in (c for name in NAMES for c in nbformat.read(tmp_path / "colab" / name, 4).cells):
        is_folded = cell.metadata.get("tags") == ["hide-input"]
        assert is_folded == (cell.metadata.get("cellView") == "form")
        assert is_folded == cell.source.startswith("# @title ")


def test_with_no_repository_no_notebook_installs_from_one(tmp_path, monkeypatch):
    monkeypatch.setattr(hosts, "get_repository", lambda: None)
    publish_notebooks(tmp_path)
    assert not (tmp_path / "colab").exists()
    assert "http" not in nbformat.read(tmp_path / "notebooks" / NAMES[0], 4).cells[0].source


def test_the_command_keeps_changed_files_and_says_so(tmp_path, capsys):
    directory = tmp_path / "мои тетради"
    assert main(["notebooks", str(directory)]) == 0
    assert "Kept" not in capsys.readouterr().out
    for name in [NAMES[0], "logreg_core.py", "my notes.txt"]:
        (directory / name).write_bytes(b"mine")
    (directory / NAMES[-1]).unlink()

    assert main(["notebooks", str(directory)]) == 0
    kept = capsys.readouterr().out.partition("Kept")[2]
    assert NAMES[0] in kept and "logreg_core.py" in kept and NAMES[-1] not in kept
    assert (directory / NAMES[-1]).exists()
    for name in [NAMES[0], "logreg_core.py", "my notes.txt"]:
        assert (directory / name).read_bytes() == b"mine"


@pytest.mark.parametrize("command", ["notebooks", "lab"])
def test_an_output_path_that_is_a_file_gets_a_clear_error(tmp_path, capsys, command):
    (tmp_path / "notes").write_bytes(b"mine")
    assert main([command, str(tmp_path / "notes")]) == 1
    assert "is a file" in capsys.readouterr().err
    assert (tmp_path / "notes").read_bytes() == b"mine"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(["release", "release", "edit", "delete"]), max_size=8))
def test_over_any_history_an_untouched_file_is_refreshed_and_a_changed_one_never(events):
    with tempfile.TemporaryDirectory() as directory:
        path, edited_content = Path(directory, "a.ipynb"), None
        for index, event in enumerate(events):
            content = f"{event} {index}".encode()
            if event == "edit":
                path.write_bytes(edited_content := content)
            elif event == "delete":
                path.unlink(missing_ok=True)
                edited_content = None
            else:
                result = write_files(Path(directory), {"a.ipynb": content})
                assert path.read_bytes() == (edited_content or content)
                assert result.kept == (["a.ipynb"] if edited_content else [])


@pytest.mark.parametrize("content", [b"", b"[1]", b"\xff{", b'{"a": null}'])
def test_with_a_corrupt_record_whatever_differs_is_kept(tmp_path, content):
    write_files(tmp_path, {"a": b"old"})
    (tmp_path / RECORD_FILE).write_bytes(content)
    assert write_files(tmp_path, {"a": b"new"}).kept == ["a"]
    assert (tmp_path / "a").read_bytes() == b"old"


def test_a_link_or_a_directory_of_the_learners_is_kept(tmp_path):
    (tmp_path / "a").symlink_to(tmp_path / "on a memory stick")
    (tmp_path / "b").mkdir()
    assert write_files(tmp_path, {"a": b"new", "b": b"new"}).kept == ["a", "b"]
    assert (tmp_path / "a").is_symlink() and not (tmp_path / "on a memory stick").exists()


def test_the_core_is_printed_from_its_real_source(files):
    cells = nbformat.reads(files["08-sgd.ipynb"].decode(), 4).cells
    assert any(inspect.getsource(logreg_core.sgd).strip() in cell.source for cell in cells)


def test_the_source_of_a_quiz_does_not_reveal_its_answer(files):
    for page in list_chapters():
        cells = nbformat.reads(files[f"{page.stem}.ipynb"].decode(), 4).cells
        sources = [cell.source for cell in cells if 'class="quiz"' in cell.source]
        blocks = [block for block in read_blocks(page) if block.kind == "quiz"]
        for source, block in zip(sources, blocks, strict=True):
            assert "Right." not in source and "Not quite" not in source
            assert len(set(re.findall(r"<details[^>]*>", source))) == 1
            cards = html.unescape(source).split("<details")[1:]
            options = parse_quiz(strip_claims(block.text)).options
            assert ["<b>Right." in card for card in cards] == [o.is_correct for o in options]


@pytest.mark.parametrize("write_count", range(5))
def test_files_of_an_interrupted_export_are_refreshed_by_the_next(tmp_path, write_count):
    write_files(tmp_path, {"a": b"1", "b": b"1", "edited": b"1"})
    (tmp_path / "edited").write_bytes(b"mine")
    write_file, remaining_writes = file_writer.write_file_atomically, iter(range(write_count))

    def write_until_interrupted(path, content):
        if next(remaining_writes, None) is None:
            raise KeyboardInterrupt
        write_file(path, content)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(file_writer, "write_file_atomically", write_until_interrupted)
        write_files(tmp_path, dict.fromkeys(["a", "b", "new", "edited"], b"2"))
    result = write_files(tmp_path, dict.fromkeys(["a", "b", "new", "edited"], b"3"))
    assert (result.written, result.kept) == (["a", "b", "new"], ["edited"])
    assert (tmp_path / "edited").read_bytes() == b"mine"


def test_pruning_removes_only_unmodified_files_inside_the_directory(tmp_path):
    directory, elsewhere = tmp_path / "export", tmp_path / "elsewhere"
    write_files(directory, dict.fromkeys(["old/a", "edited", "linked/b"], b"1"))
    (directory / "edited").write_bytes(b"mine")
    (directory / "linked").rename(elsewhere)
    (directory / "linked").symlink_to(elsewhere)
    assert write_files(directory, {}).removed == []
    assert write_files(directory, {}, prune=lambda name: True).removed == ["old/a"]
    assert {path.name for path in directory.iterdir()} == {RECORD_FILE, "edited", "linked"}
    assert (elsewhere / "b").exists()
