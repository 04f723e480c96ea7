"""Every exercise and runnable cell, in the unzipped offline book with the network off."""

import io
import zipfile

import pytest
from page_cards import read_text, submit_text

from logreg_book.exercises import get_exercises
from logreg_tools.kit.built_site import BuiltSite
from logreg_tools.kit.command import build_offline_book
from logreg_tools.notebooks.published import build_zip
from logreg_tools.source.pages import list_chapters, read_blocks

CHAPTERS = {path.stem: read_blocks(path) for path in list_chapters()}


@pytest.fixture(scope="module")
def offline_book(site, tmp_path_factory):
    directory = tmp_path_factory.mktemp("offline") / "My course é"
    content = build_zip(build_offline_book(BuiltSite(site)), "logreg-book")
    zipfile.ZipFile(io.BytesIO(content)).extractall(directory)
    (book_directory,) = directory.iterdir()
    return book_directory


def test_every_exercise_is_in_a_chapter():
    names = [b.argument for blocks in CHAPTERS.values() for b in blocks if b.kind == "exercise"]
    assert sorted(names) == sorted(get_exercises())


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_stubs_wait_solutions_pass_and_cells_print_as_built(open_page, offline_book, chapter):
    """One test for both, so that each chapter starts Python once."""
    page = open_page(chapter, with_python=True, site_directory=offline_book)
    cards = page.locator(".exercise").all()
    expected_names = [block.argument for block in CHAPTERS[chapter] if block.kind == "exercise"]
    assert [card.get_attribute("data-name") for card in cards] == expected_names
    for name, card in zip(expected_names, cards, strict=True):
        status, feedback = submit_text(card)
        assert status == "waiting", (name, feedback)
        solution = card.locator(".solution pre").last.text_content().strip()
        if card.locator("input").count():
            solution = solution.removeprefix(f"{name} = ")
        status, feedback = submit_text(card, solution)
        assert status == "passed", (name, feedback)

    for cell in page.locator(".cell").all():
        if cell.get_attribute("data-runs") == "notebook":
            assert not "01" <= chapter < "10", "every cell of chapters 1 to 9 must run in the page"
            assert cell.get_by_role("link", name="notebook").is_visible()
            continue
        built_output = "".join(cell.locator(".cell_output pre").all_text_contents())
        status, feedback = submit_text(cell)
        assert status == "passed", (read_text(cell), feedback)
        printed = "".join(cell.locator(".printed").all_text_contents())
        assert printed.rstrip("\n") == built_output.rstrip("\n"), read_text(cell)
