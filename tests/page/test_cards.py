"""The editor, running code in it, and recovery from each fault."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from page_cards import (
    enter_text,
    get_exercise_card,
    get_field,
    read_text,
    submit_text,
    wait_for_result,
)
from playwright.sync_api import expect

from logreg_book.checking.report import format_verdict
from logreg_book.exercises import get_exercise

SOLUTION = "def my_sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
ENDLESS_LOOP = "def my_sigmoid(z):\n    while True:\n        pass"


@pytest.fixture(scope="module")
def python_page(browser, site):
    """Shared, so that Python starts once."""
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((site / "book/04-sigmoid.html").as_uri())
        yield page


@pytest.fixture
def card(python_page):
    return get_exercise_card(python_page, "my_sigmoid")


def test_shift_enter_gives_the_notebooks_feedback_and_the_printed_output(card):
    source = "print('<img src=x>')\ndef my_sigmoid(z):\n    return 1 / (1 + 2.0**-z)"
    enter_text(card, source)
    get_field(card).press("Shift+Enter")
    assert wait_for_result(card)[0] == "wrong"
    verdict = get_exercise("my_sigmoid").judge(lambda z: 1 / (1 + 2.0**-z))
    assert card.locator(".feedback").inner_text().split() == format_verdict(verdict).split()[1:]
    assert card.locator(".printed").text_content() == "<img src=x>\n"
    assert read_text(card) == source


def test_answer_may_use_the_chapters_names_and_earlier_answers(python_page, card):
    submit_text(get_exercise_card(python_page, "chance_at_three"), "3/4")
    assert submit_text(card, SOLUTION)[0] == "passed"
    later = get_exercise_card(python_page, "feature_for")
    submit_text(later, "print(my_sigmoid(logit(0.5)), chance_at_three, len(radius))")
    assert later.locator(".printed").text_content() == "0.5 0.75 569\n"


def test_answer_may_use_a_function_that_passed_in_another_chapter(python_page, card):
    item = {"text": "", "passedText": "def twice(x):\n    return 2 * x", "original": "def twice"}
    python_page.evaluate(
        "item => localStorage['logreg-book:v1:exercise/twice'] = JSON.stringify(item)",
        item | {"savedAt": 1},
    )
    submit_text(card, "print(twice(4))")
    assert card.locator(".printed").text_content() == "8\n"


def test_cell_runs_with_the_edits_to_earlier_cells_and_resets(python_page):
    _, data_cell, later_cell = python_page.locator(".cell").all()
    enter_text(data_cell, "radius = np.array([1, 2])")
    assert submit_text(later_cell, "len(radius)") == ("passed", "2\n")
    expect(later_cell.locator(".cell_output")).to_be_hidden()
    data_cell.get_by_role("button", name="Reset").click()
    expect(later_cell.locator(".result")).to_be_empty()
    assert submit_text(later_cell, "len(radius)") == ("passed", "569\n")
    later_cell.get_by_role("button", name="Reset").click()
    expect(later_cell.locator(".cell_output")).to_be_visible()
    expect(later_cell.locator(".result")).to_be_empty()


@pytest.mark.parametrize(
    ("body", "phrase", "has_line"),
    [
        ("return (z", "SyntaxError", True),
        ("return z.absent", "line 2: return z.absent", True),
        ("return input()", "input() does not work", True),
        ("import pandas", "pandas", True),
        ("while True: print(z, 'a' * 999)", "far too much", True),
        ("return np.ones(2 * 10**8)", "out of memory", True),
        ("while True: pass", "too long", False),
    ],
)
def test_fault_has_a_message_and_the_next_check_works(card, body, phrase, has_line):
    status, feedback = submit_text(card, f"def my_sigmoid(z):\n    {body}")
    assert status == "error" and phrase in feedback
    expect(card.locator(".error-line")).to_have_text([body] if has_line else [])
    assert submit_text(card, SOLUTION)[0] == "passed"


def test_stop_ends_a_loop_and_so_does_checking_new_code(card):
    enter_text(card, ENDLESS_LOOP)
    card.get_by_role("button", name="Check").click()
    card.get_by_role("button", name="Stop").click()
    assert wait_for_result(card) == ("error", "Stopped.")
    expect(card.get_by_role("button", name="Check")).to_be_focused()
    card.get_by_role("button", name="Check").click()
    assert submit_text(card, SOLUTION)[0] == "passed"


def test_focus_shows_progress_and_a_failed_download_is_retried(open_page):
    page = open_page("04-sigmoid")
    card = get_exercise_card(page, "my_sigmoid")
    status, feedback = submit_text(card)
    assert status == "error" and "could not be loaded" in feedback
    expect(card.get_by_role("progressbar")).to_be_hidden()
    page.unroute_all()
    pending_routes = []
    page.route("**/_static/python/**", lambda route: pending_routes.append(route))
    get_field(card).focus()
    expect(card.get_by_role("progressbar", name="Loading Python")).to_be_visible()
    page.unroute_all()  # which lets the pending requests continue
    assert submit_text(card, SOLUTION)[0] == "passed"
    expect(card.get_by_role("progressbar")).to_be_hidden()


def test_editor_works_if_codemirror_cannot_load(open_page):
    page = open_page("04-sigmoid")
    page.route("**/codemirror.js*", lambda route: route.abort())
    card = get_exercise_card(page, "my_sigmoid")
    card.locator("textarea").fill(SOLUTION)
    page.reload()
    assert card.locator("textarea").input_value() == SOLUTION


def test_click_keeps_its_caret_and_nothing_moves_when_codemirror_loads(open_page):
    cell = open_page("04-sigmoid").locator(".cell").first
    cell.scroll_into_view_if_needed()
    box = cell.locator(".editor").bounding_box()
    cell.locator("textarea").click(position={"x": 450, "y": 24})
    expect(cell.locator(".cm-content")).to_be_focused()
    assert cell.locator(".editor").bounding_box() == pytest.approx(box, abs=1)
    cell.page.keyboard.type("  # it’s")
    assert read_text(cell).splitlines()[0] == "from logreg_core import logit, sigmoid  # it's"


def test_tab_indents_but_never_traps(open_page):
    page = open_page("04-sigmoid")
    card = get_exercise_card(page, "my_sigmoid")
    check_button = card.get_by_role("button", name="Check")
    enter_text(card, "if a:\n")
    page.keyboard.press("End")
    page.keyboard.press("Tab")
    assert read_text(card) == "if a:\n    "
    page.keyboard.press("Tab")
    expect(check_button).to_be_focused()
    for _ in range(2):  # passing through changes nothing
        page.keyboard.press("Shift+Tab")
    expect(card.locator(":focus")).to_have_count(0)
    assert read_text(card) == "if a:\n    "


def test_phone_keyboards_do_not_correct_code(open_page):
    page = open_page("04-sigmoid")
    enter_text(get_exercise_card(page, "my_sigmoid"), "")
    fields = page.locator("article").get_by_role("textbox").all()
    assert len(fields) == 6
    for field in fields:
        attributes = [
            field.get_attribute(a) for a in ["autocorrect", "autocapitalize", "spellcheck"]
        ]
        assert attributes == ["off", "off", "false"]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_violation_in_cards_in_use(python_page, card, scheme, width):
    python_page.emulate_media(color_scheme=scheme)
    python_page.set_viewport_size({"width": width, "height": 720})
    submit_text(get_exercise_card(python_page, "chance_at_three"), "0.73")
    submit_text(card, f"print('a\\n' * 99)\ndef my_sigmoid(z):\n    return 'b' + 1  # {'c' * 120}")
    submit_text(python_page.locator(".cell").first)
    # preload fetches the style sheets, which file:// forbids.
    options = {"runOnly": ["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"], "preload": False}
    assert Axe().run(python_page, ".exercise, .cell", options).response["violations"] == []
    assert python_page.evaluate("document.documentElement.scrollWidth") == width
    python_page.locator("[data-work-action=open-work]").dispatch_event("click")
    assert Axe().run(python_page, "dialog", options).response["violations"] == []
    python_page.keyboard.press("Escape")


@pytest.mark.parametrize("has_javascript", [True, False])
def test_quiz_hint_and_solution_hide_their_answers_until_opened(browser, site, has_javascript):
    with browser.new_page(java_script_enabled=has_javascript) as page:
        page.goto((site / "book/04-sigmoid.html").as_uri())
        styles = page.locator(".option > summary").evaluate_all(
            """all => all.map(each => [getComputedStyle(each.parentNode).borderColor,
                getComputedStyle(each, "::before").backgroundColor].join())"""
        )
        assert len(styles) > len(set(styles)) == 1
        for selector in [".option.wrong", ".option.right", ".hint", ".solution"]:
            details = page.locator(selector).first
            answer = details.locator("> :not(summary)").first
            expect(answer).to_be_hidden()
            details.locator("summary").press("Enter")
            expect(answer).to_be_visible()


def test_without_javascript_a_card_is_its_stub_hint_and_solution(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((site / "book/04-sigmoid.html").as_uri())
        expect(page.get_by_text("chance_at_three = ...")).to_be_visible()
        expect(page.locator("main").get_by_role("button")).to_have_count(0)
        expect(page.locator("main").get_by_role("textbox")).to_have_count(0)
        expect(page.get_by_role("button", name="Your work")).to_have_count(0)
