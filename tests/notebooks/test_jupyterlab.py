"""The notebooks in real JupyterLab, started by `logreg-book lab`.

It runs in a non-UTF-8 locale, in a directory with a space and Cyrillic in its name.
"""

import os
import re
from urllib.error import HTTPError
from urllib.request import urlopen

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from notebooks.driver import Notebook, start_lab
from notebooks.environments import find_error_outputs
from playwright.sync_api import expect

from logreg_tools.source.notebook import create_notebook
from logreg_tools.source.pages import list_chapters

NAMES = [f"{page.stem}.ipynb" for page in list_chapters()]
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
MATH = r"\$\S.*\$"
RAW_MARKUP = rf"```|:::|:tags:|<!--|\*\*|&#|</?(?:details|summary|div)|\\[a-z]{{3,}}|{MATH}"

# A reader's own explorer. It is slow enough for a queue to form, and fails at one setting.
SLOW_EXPLORER = '''
import time
from logreg_book.explorer import Explorer, Slider

def slow_line(ax):
    """A line."""
    (line,) = ax.plot([0, 30], [0, 30])

    def update(end):
        log.calls.append(end)
        time.sleep(0.25)
        line.set_ydata([0, end + 0 / (end - 1)])
        return f"It ends at {end}." + " More words." * end

    return update

Explorer(slow_line, end=Slider("End", range(31), start=2))
'''


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("lab") / "мои тетради"


@pytest.fixture(scope="module")
def url(directory):
    variables = dict(ASCII_LOCALE)
    if python_path := os.environ.get("PYTHONPATH"):  # it would shadow the exported code
        variables["PYTHONPATH"] = f".{os.pathsep}{python_path}"
    with start_lab(directory, env=os.environ | variables) as lab_url:
        yield lab_url


@pytest.fixture
def slow_notebook(browser, url, directory):
    # An explorer copies the lists that it reads, but not a module.
    create_log = "import types; log = types.ModuleType('log'); log.calls = []"
    cells = map(new_code_cell, [create_log, SLOW_EXPLORER, "print(*log.calls); log.calls.clear()"])
    write_notebook(directory / "slow.ipynb", cells)
    with Notebook(browser, url, "slow.ipynb") as notebook:
        notebook.run_all()
        yield notebook


def write_notebook(path, cells):
    nbformat.write(create_notebook(list(cells)), path)


def pop_update_calls(slow_notebook):
    """Return the arguments of `update` since the last call of this function."""
    slow_notebook.run_cell(2)
    return [
        int(value)
        for value in "".join(o["text"] for o in slow_notebook.get_cells()[2]["outputs"]).split()
    ]


def list_moves(explorer):
    """For each control, yield its row and the actions that move it, largest first."""
    for row in explorer.box.locator("> .widget-hbox").all():
        if (handle := row.locator(".noUi-handle")).count():
            keys = ["Home", "End", "ArrowLeft"]
            yield row, [lambda key=key, handle=handle: handle.press(key) for key in keys]
        else:
            inputs = row.locator(".widget-toggle-buttons button, input[type=checkbox]").all()
            yield row, [each.click for each in reversed(inputs)]


def get_control_value(row):
    return row.evaluate("""row => row.querySelector('.widget-readout, .mod-active')?.textContent
        ?? row.querySelector('input').checked""")


def check_controls(explorer):
    start = explorer.get_frame()
    assert "<svg" in start[0] and start[1]

    def has_changed(frame):
        return frame[0] != start[0] and frame[1] != start[1]

    def reset_controls():
        explorer.box.get_by_role("button", name="Reset").click()
        assert explorer.wait_for_frame(lambda frame: frame == start) == start

    for row, moves in list_moves(explorer):
        start_value = get_control_value(row)
        for move in moves:
            move()
            if get_control_value(row) != start_value:
                break
        assert has_changed(explorer.wait_for_frame(has_changed)), (
            f"{row.inner_text()} does nothing: {start[1]}"
        )
        assert not explorer.box.locator(".error").count(), explorer.get_frame()[1]
        reset_controls()
        if (play := row.locator(".widget-play button").first).count():
            play.click()
            assert has_changed(explorer.wait_for_frame(has_changed)), (
                f"Play does nothing: {start[1]}"
            )
            row.locator(".widget-play button").nth(1).click()  # stop, and rewind
            expect(row.locator(".noUi-handle")).to_have_attribute("aria-valuenow", "0.0")
            reset_controls()


def test_a_chapter_runs_and_answers_every_control(browser, url):
    """One chapter, the richest in controls. test_colab.py runs them all, with no browser."""
    with Notebook(browser, url, "08-sgd.ipynb") as notebook:
        notebook.run_all()
        cells = [cell for cell in notebook.get_cells() if cell["cell_type"] == "code"]
        assert find_error_outputs(cells) == []
        assert all(cell["execution_count"] for cell in cells)
        explorer_count = 0
        for explorer in notebook.iter_explorers():
            check_controls(explorer)
            explorer_count += 1
        assert explorer_count == sum("\nExplorer(" in cell["source"] for cell in cells)
        assert "Error displaying widget" not in notebook.page.locator("body").text_content()


def test_every_chapters_prose_renders(browser, url, directory):
    sources = [
        "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        for notebook in (nbformat.read(directory / name, 4) for name in NAMES)
    ]
    write_notebook(directory / "prose.ipynb", map(new_markdown_cell, sources))
    with Notebook(browser, url, "prose.ipynb") as notebook:
        for index, (name, source) in enumerate(zip(NAMES, sources, strict=True)):
            rendered = notebook.get_cell(index).locator(".jp-RenderedMarkdown")
            if re.search(MATH, source):
                rendered.locator("mjx-container").first.wait_for(state="attached")
            text = rendered.evaluate("""rendered => {
                const copy = rendered.cloneNode(true);
                copy.querySelectorAll('pre, code, mjx-container').forEach(each => each.remove());
                return copy.textContent;
            }""")
            assert re.findall(RAW_MARKUP, text) == [], name
            assert rendered.locator("details[open], mjx-merror").count() == 0, name
            assert rendered.locator("details > summary").count() == source.count("<details"), name
            assert text.count("Right.") == source.count('class="quiz"'), name


def test_run_all_loads_a_saved_change_to_the_core(browser, url, directory):
    setup = nbformat.read(directory / NAMES[0], 4).cells[0]
    cell = new_code_cell("from logreg_core import sigmoid\nprint(sigmoid(0))")
    write_notebook(directory / "edit.ipynb", [setup, cell])
    core = directory / "logreg_core.py"
    original = core.read_bytes()
    with Notebook(browser, url, "edit.ipynb") as notebook:
        edits = {b"": "0.5\n", b"sigmoid = lambda z: 7": "7\n"}
        try:
            for edit, expected in edits.items():
                core.write_bytes(original + edit)
                notebook.run_all()
                assert notebook.get_cells()[1]["outputs"][0]["text"] == expected
        finally:
            core.write_bytes(original)


def test_the_server_asks_for_its_token(url):
    with pytest.raises(HTTPError, match="403"):
        urlopen(url.partition("/lab")[0] + "/api/contents")


def test_a_link_opens_the_other_chapter_and_a_solution_unfolds(browser, url, directory):
    name = next(name for name in NAMES if b".ipynb)" in (directory / name).read_bytes())
    with Notebook(browser, url, name) as notebook:
        sources = [cell["source"] for cell in notebook.get_cells()]
        cell = notebook.get_cell(next(i for i, text in enumerate(sources) if ">Solution<" in text))
        expect(cell.locator("details pre").last).to_be_hidden()
        cell.get_by_text("Solution", exact=True).click()
        expect(cell.locator("details pre").last).to_be_visible()

        index = next(i for i, text in enumerate(sources) if ".ipynb)" in text)
        label, target = re.search(r"\[([^\[\]]+)\]\(([\w-]+\.ipynb)\)", sources[index]).groups()
        notebook.get_cell(index).get_by_role("link", name=label).first.click()
        notebook.wait_until_ready(target)


def test_run_all_restart_run_all_then_reopen_with_a_new_kernel(browser, url, directory):
    (directory / "again.ipynb").write_bytes((directory / NAMES[0]).read_bytes())
    with Notebook(browser, url, "again.ipynb") as notebook:
        notebook.run_all()
        first = [explorer.get_frame() for explorer in notebook.iter_explorers()]
        notebook.restart()
        notebook.run_all()
        assert [explorer.get_frame() for explorer in notebook.iter_explorers()] == first != []
        check_controls(next(notebook.iter_explorers()))
        assert "Error displaying widget" not in notebook.page.locator("body").text_content()
        notebook.execute_command("docmanager:save")

    with Notebook(browser, url, "again.ipynb") as notebook:
        index = next(
            i for i, cell in enumerate(notebook.get_cells()) if "Explorer(" in cell["source"]
        )
        stale_widget = notebook.get_cell(index).locator(".jp-OutputArea-output.jupyter-widgets")
        expect(stale_widget).to_have_css("font-size", "0px")
        assert "Run All" in stale_widget.evaluate(
            "stale_widget => getComputedStyle(stale_widget, '::after').content"
        )
        notebook.run_all()
        assert [explorer.get_frame() for explorer in notebook.iter_explorers()] == first


def test_a_move_does_not_reload_the_favicon(slow_notebook):
    (explorer,) = slow_notebook.iter_explorers()
    slow_notebook.page.evaluate("""() => {
        window.iconChanges = 0;
        new MutationObserver(() => iconChanges++)
            .observe(document.querySelector("link.busy.favicon"), {attributes: true});
    }""")
    explorer.sliders[0].press("End")
    assert "ends at 30." in explorer.wait_for_frame(lambda frame: "ends at 30." in frame[1])[1]
    assert slow_notebook.page.evaluate("iconChanges") == 0


def test_a_fast_drag_keeps_one_steady_figure_and_builds_no_queue(slow_notebook):
    (explorer,) = slow_notebook.iter_explorers()
    explorer.sliders[0].press("Home")
    explorer.wait_for_frame(lambda frame: frame[1] == "It ends at 0.")
    pop_update_calls(slow_notebook)
    slow_notebook.get_cell(1)
    explorer.box.evaluate("""box => {
        window.seen = new Set();
        new MutationObserver(() => seen.add(
            `${box.querySelectorAll('svg').length} figure, ${box.offsetHeight} px`
        )).observe(box, {childList: true, subtree: true});
    }""")
    height = explorer.box.evaluate("box => box.offsetHeight")
    explorer.sliders[0].hover()
    track = explorer.box.locator(".noUi-base").bounding_box()
    slow_notebook.page.mouse.down()
    slow_notebook.page.mouse.move(track["x"] + track["width"], track["y"], steps=30)
    slow_notebook.page.mouse.up()

    assert "ends at 30." in explorer.wait_for_frame(lambda frame: "ends at 30." in frame[1])[1]
    assert slow_notebook.page.evaluate("[...seen]") == [f"1 figure, {height} px"]
    rendered_values = pop_update_calls(slow_notebook)
    assert rendered_values == sorted(rendered_values) and rendered_values[-1] == 30
    assert (
        1 < len(rendered_values) < 25
    )  # settings that were passed while it was busy are never rendered


def test_a_cell_run_three_times_has_one_figure_and_one_callback(slow_notebook):
    slow_notebook.run_cell(1)
    slow_notebook.run_cell(1)
    pop_update_calls(slow_notebook)
    (explorer,) = slow_notebook.iter_explorers()
    explorer.sliders[0].press("ArrowRight")
    explorer.wait_for_frame(lambda frame: "ends at 3." in frame[1])
    assert slow_notebook.get_cell(1).locator(".panels svg").count() == 1
    assert pop_update_calls(slow_notebook) == [3]


def test_an_error_in_update_shows_under_the_figure_until_it_passes(slow_notebook):
    (explorer,) = slow_notebook.iter_explorers()
    picture, _ = explorer.get_frame()
    explorer.sliders[0].press("ArrowLeft")
    error = explorer.box.get_by_role("alert")
    expect(error).to_contain_text("ZeroDivisionError")
    expect(error).to_contain_text("0 / (end - 1)")
    expect(error).to_be_visible()
    assert explorer.get_frame()[0] == picture

    explorer.sliders[0].press("ArrowLeft")
    expect(explorer.box.locator(".sentence")).to_have_text("It ends at 0.")
