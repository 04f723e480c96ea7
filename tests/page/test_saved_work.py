"""Work survives a reload, a second tab, a release, Reset, and a move to another browser."""

import json
import re

import nbformat
import pytest
from page_cards import enter_text, get_exercise_card, read_text, submit_text
from playwright.sync_api import expect

CHAPTER = "04-sigmoid"
CODE = "def my_sigmoid(z):\n    return 'é </script>'"
EDIT = "print('my edit')"


def do_some_work(page):
    enter_text(get_exercise_card(page, "my_sigmoid"), CODE)
    submit_text(get_exercise_card(page, "chance_at_three"), "73%")
    enter_text(page.locator(".cell").last, EDIT)
    page.locator(".quiz .right summary").first.click()


def assert_work_is_shown(page):
    expect(page.locator(".contents [aria-current]").get_by_role("img")).to_have_accessible_name(
        "2 of 6 solved"
    )
    expect(page.locator(".quiz [open]")).to_have_class(["option right"])
    by_hand = get_exercise_card(page, "chance_at_three")
    expect(by_hand.locator(".result")).to_have_attribute("data-status", "passed")
    assert read_text(by_hand) == "73%"
    assert read_text(get_exercise_card(page, "my_sigmoid")) == CODE
    assert read_text(page.locator(".cell").last) == EDIT


def open_dialog(page):
    page.get_by_role("button", name="Your work", exact=True).click()
    return page.get_by_role("dialog")


def download_file(button):
    with button.page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def import_file(dialog, content):
    with dialog.page.expect_file_chooser() as chooser:
        dialog.get_by_role("button", name="Import a file").click()
    chooser.value.set_files({"name": "work.json", "mimeType": "text/plain", "buffer": content})
    return dialog.get_by_role("status")


def serve_release(page, edit_html):
    """Reload `page` as a release in which its HTML differs."""
    with open(page.url.removeprefix("file://"), encoding="utf-8") as file:
        html = file.read()
    assert edit_html(html) != html
    page.route(
        page.url, lambda route: route.fulfill(body=edit_html(html), content_type="text/html")
    )
    page.reload()


def test_work_survives_a_reload_and_two_tabs_keep_each_others(open_page):
    first, second = open_page(CHAPTER), open_page(CHAPTER)
    do_some_work(first)
    assert_work_is_shown(second)
    enter_text(get_exercise_card(second, "feature_for"), "from_second_tab")
    expect(get_exercise_card(first, "feature_for")).to_contain_text("from_second_tab")
    first.reload()
    assert_work_is_shown(first)
    expect(open_page("index").get_by_role("link", name="2 of 6 solved")).to_contain_text("sigmoid")


def test_editing_a_passed_answer_withdraws_its_pass(open_page):
    page = open_page(CHAPTER)
    card = get_exercise_card(page, "chance_at_three")
    submit_text(card, "0.73")
    expect(page.locator(".contents .progress")).to_have_count(1)
    enter_text(card, "0.5")
    expect(page.locator(".contents .progress, .result[data-status]")).to_have_count(0)


def test_reset_can_be_undone_even_after_a_reload(open_page):
    page = open_page(CHAPTER)
    cards = [page.locator(".cell").last, *page.locator(".exercise").all()[:2]]
    originals = list(map(read_text, cards))
    do_some_work(page)
    for card in cards:
        card.get_by_role("button", name="Reset").click()
    assert list(map(read_text, cards)) == originals
    page.reload()
    assert list(map(read_text, cards)) == originals
    for card in cards:
        card.get_by_role("button", name="Undo reset").click()
    assert_work_is_shown(page)


def test_work_survives_a_release_that_moves_and_changes_cells_and_quizzes(open_page):
    page = open_page(CHAPTER)
    do_some_work(page)
    new_cell = '<div class="cell" data-runs="page"><div class="cell_input">'
    new_cell += '<div class="highlight"><pre>new = 1</pre></div></div></div>'
    serve_release(
        page,
        lambda html: (
            html.replace("</h1>", f"</h1>{new_cell}")
            .replace("w0, w1 = ", "bias, w1 = ")
            .replace("What is its decision", "Where is its decision")
            .replace("The single point", "Only the point")
        ),
    )
    assert_work_is_shown(page)
    assert read_text(page.locator(".cell").first) == "new = 1"
    expect(page.locator(".cell").last).to_contain_class("outdated")
    page.locator(".cell").last.get_by_role("button", name="Reset").click()
    assert read_text(page.locator(".cell").last).startswith("bias, w1 = ")


def test_work_follows_a_renamed_page(open_page):
    page = open_page(CHAPTER)
    do_some_work(page)
    serve_release(page, lambda html: html.replace(f'data-page="{CHAPTER}"', 'data-page="renamed"'))
    assert read_text(page.locator(".cell").last) == EDIT
    expect(page.locator(".quiz [open]")).to_have_count(1)


def test_edit_to_a_removed_cell_stays_readable(open_page):
    page = open_page(CHAPTER)
    do_some_work(page)
    serve_release(page, lambda html: 'class="removed" x'.join(html.rsplit('class="cell"', 1)))
    expect(page.locator(".unmatched-edits pre")).to_have_text(EDIT)
    assert EDIT not in map(read_text, page.locator(".cell").all())


def test_export_and_import_move_all_work_and_lose_nothing_newer(open_page):
    page = open_page(CHAPTER)
    do_some_work(page)
    _, content = download_file(open_dialog(page).get_by_role("button", name="Export"))
    assert json.loads(content)["version"] == 1
    page.evaluate("localStorage.clear()")
    page.reload()
    card = get_exercise_card(page, "my_sigmoid")
    enter_text(card, "newer")

    dialog = open_dialog(page)
    expect(import_file(dialog, b"\xef\xbb\xbf" + content)).to_contain_text("3 items. Kept 1 item")
    assert read_text(card) == "newer"
    dialog.get_by_role("button", name="Use the file’s instead").click()
    assert read_text(card) == CODE
    dialog.get_by_role("button", name="Undo the import").click()
    assert (read_text(card), page.locator(".quiz [open]").count()) == ("newer", 0)

    page.keyboard.press("Escape")
    card.get_by_role("button", name="Reset").click()
    expect(import_file(open_dialog(page), content)).to_have_text("Imported 4 items.")
    page.reload()
    assert_work_is_shown(page)


def test_first_version_of_the_file_opens_and_invalid_files_change_nothing(open_page):
    page = open_page(CHAPTER)
    dialog = open_dialog(page)
    items = {"exercise/my_sigmoid": {"text": CODE, "savedAt": 1}}
    work = {"format": "logreg-book-work", "version": 1, "items": items}
    for content, phrase in [
        (b"\x89PNG", "not a file of saved work"),
        (work | {"version": 2}, "newer edition"),
        (b"null", "not a file of saved work"),
        (work | {"items": items | {"exercise/a": {"text": 1, "savedAt": 1}}}, "damaged"),
        (b" " * 10_000_001, "over 10 MB"),
        (work | {"items": None}, "damaged"),
    ]:
        encoded = content if isinstance(content, bytes) else json.dumps(content).encode()
        expect(import_file(dialog, encoded)).to_contain_text(phrase)
    assert page.evaluate("localStorage.length") == 0
    expect(import_file(dialog, json.dumps(work).encode())).to_have_text("Imported 1 item.")
    assert read_text(get_exercise_card(page, "my_sigmoid")) == CODE


def test_downloaded_notebook_contains_the_answers_and_edits(open_page, site):
    page = open_page(CHAPTER)
    do_some_work(page)
    filename, content = download_file(page.locator(".run-it").get_by_role("button"))
    notebook = nbformat.reads(content.decode(), 4)
    nbformat.validate(notebook)
    published = nbformat.read(site / "notebooks" / filename, 4)
    pairs = zip(notebook.cells, published.cells, strict=True)
    assert [cell.source for cell, original in pairs if cell != original] == [
        EDIT,
        'chance_at_three = 0.73\n\n\ncheck("chance_at_three", chance_at_three)',
        f'{CODE}\n\n\ncheck("my_sigmoid", my_sigmoid)',
    ]


BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Access is denied.", "SecurityError"); }})"""
FILL_STORAGE = """for (let size = 2 ** 23; size >= 1; size /= 2) {
    try { localStorage[size] = "x".repeat(size); } catch {} }"""


@pytest.mark.parametrize(("script", "cause"), [(BLOCK_STORAGE, "blocking"), (FILL_STORAGE, "full")])
def test_unsaved_work_is_reported_and_can_be_exported(context, open_page, script, cause):
    context.add_init_script(script)
    page = open_page(CHAPTER)
    do_some_work(page)
    assert_work_is_shown(page)
    expect(page.get_by_role("alert")).to_have_text(re.compile(f"{cause}.* not being saved"))
    _, content = download_file(page.get_by_role("button", name="Export your work"))
    assert len(json.loads(content)["items"]) == 4


def test_unsaved_work_is_saved_once_there_is_space(open_page):
    page = open_page(CHAPTER)
    page.evaluate(FILL_STORAGE)
    do_some_work(page)
    page.evaluate("localStorage.clear()")
    enter_text(get_exercise_card(page, "feature_for"), "one more")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.reload()
    assert_work_is_shown(page)
