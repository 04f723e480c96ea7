"""The lab's page, opened from `file://` with the network off."""

import shutil

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from lab_files import grade_notebook
from playwright.sync_api import expect

from logreg_tools.lab.handouts import build_lab_notebook, get_questions
from logreg_tools.lab.page import build_lab_page_files
from logreg_tools.lab.tasks import TASKS

WRITTEN_ANSWER = "A first rate of 1, since <b>it</b> is “best”.\n\nDecay helps."


@pytest.fixture(scope="module")
def lab_path(site, tmp_path_factory):
    directory = tmp_path_factory.mktemp("book")
    shutil.copytree(site / "_static", directory / "_static")
    names = [path.relative_to(directory).as_posix() for path in directory.rglob("*")]
    (directory / "lab.html").write_bytes(build_lab_page_files(names)["lab.html"])
    return directory / "lab.html"


@pytest.fixture
def page(browser, lab_path):
    errors = []
    with browser.new_context(offline=True) as context:
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("requestfailed", lambda request: errors.append(request.url))
        page = context.new_page()
        page.goto(lab_path.as_uri())
        yield page
    assert errors == []


def check_answer(page, name, source):
    card = page.locator(f".exercise[data-name={name}]")
    card.locator(".editor").click()
    card.locator(".cm-content").fill(source)
    card.locator("[data-action=check]").click()
    return card.locator(".result")


def run_cell(page, index):
    cell = page.locator(".cell").nth(index)
    cell.locator("[data-action=run]").click()
    result = cell.locator(".result[data-status]")
    assert result.get_attribute("data-status", timeout=150_000) == "passed", result.inner_text()
    return cell


def save_notebook(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save lab.ipynb").click()
    assert download.value.suggested_filename == "lab.ipynb"
    download.value.save_as(path)
    return nbformat.read(path, as_version=4)


def test_a_lab_done_in_the_page_gets_full_marks(page, tmp_path):
    expect(run_cell(page, -1)).to_contain_text("Waiting for these to pass")
    result = check_answer(page, "best_rate", "def best_rate(rates, losses): return rates[0]")
    expect(result).to_have_attribute("data-status", "wrong")

    # One answer calls an earlier one, and one uses a name that the old lab's cells reassigned.
    answers = {name: task.answer(name) for name, task in TASKS.items()}
    answers["weighted_loss"] += (
        "\n\ndef rates(first, decay, t):\n    return first / (1 + decay * t)"
    )
    answers["decaying_sgd"] = (
        "def decaying_sgd(X, y, c, batches, first_rate, decay):\n"
        "    w = np.zeros(X.shape[1])\n"
        "    for t, i in enumerate(batches):\n"
        "        w -= rates(first_rate, decay, t) * weighted_gradient(X[i], y[i], c[i], w)\n"
        "    return w"
    )
    for name, source in answers.items():
        expect(check_answer(page, name, source)).to_have_attribute("data-status", "passed")
    plot_cell = run_cell(page, -2)
    expect(plot_cell).to_contain_text("decay 0.02: best rate 1.0, loss 0.560")
    expect(plot_cell.get_by_role("img", name="0.560 at 1")).to_have_js_property("naturalWidth", 576)
    expect(run_cell(page, -1)).to_contain_text("94 of 1957 test loans")
    for name in get_questions():
        page.locator(f"#{name} textarea").fill(WRITTEN_ANSWER)

    page.reload()
    expect(page.locator(".hand-in")).to_contain_text("passed: 6 of 6. Questions answered: 3 of 3")
    notebook = save_notebook(page, tmp_path / "lab.ipynb")
    nbformat.validate(notebook)
    question_cells = [c for c in notebook.cells if "question" in c.metadata.get("logreg_book", {})]
    assert [cell.source for cell in question_cells] == [WRITTEN_ANSWER] * 3
    assert grade_notebook(tmp_path / "lab.ipynb", tmp_path) == "20"


def test_saving_gives_the_handed_out_notebook_and_checks_each_task_again(page, tmp_path):
    assert save_notebook(page, tmp_path / "lab.ipynb") == build_lab_notebook(solved=False)
    expect(page.locator(".result[data-status=waiting]")).to_have_count(len(TASKS))

    check_answer(page, "row_weights", "find_lowest = np.nanargmin")
    source = "def best_rate(rates, losses): return rates[find_lowest(losses)]"
    check_answer(page, "best_rate", source)
    expect(page.locator(".hand-in")).to_contain_text("Tasks passed: 1 of 6")
    check_answer(page, "row_weights", "find_lowest = np.argmin")
    save_notebook(page, tmp_path / "lab.ipynb")
    expect(page.locator(".hand-in")).to_contain_text("Tasks passed: 0 of 6")


def test_the_page_fits_a_phone_and_has_no_axe_violation(page):
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    # `preload` would fetch the style sheets, which file:// forbids.
    options = {"runOnly": ["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"], "preload": False}
    violations = Axe().run(page, options=options).response["violations"]
    assert [(rule["id"], node["html"]) for rule in violations for node in rule["nodes"]] == []


def test_the_public_site_has_no_part_of_the_lab(site):
    for path in site.rglob("*"):
        assert path.name not in ("lab.html", "lab.ipynb", "lab_cases.json")
        if path.suffix in (".html", ".js", ".json", ".py", ".ipynb"):
            assert b"decaying_sgd" not in path.read_bytes(), path


def test_a_book_without_the_pages_python_gets_no_lab_page():
    assert build_lab_page_files(["index.html"]) == {}
