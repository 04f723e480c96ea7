import base64
import re

import ipywidgets as widgets
import nbclient
import nbformat
import pandas as pd
import pytest

from logreg_book.datasets import penguins_file
from logreg_book.own_data import Picker

MARKUP_FILE = "<b>dose</b> in $ or $,PatientId,sex\n1,7,yes\n2,9,no\n3,4,no\n4,5,yes\n5,1,no\n"
CALLBACK_CELL = """
import pandas as pd
from logreg_book import datasets, own_data
from logreg_book.explorer import Explorer, Slider

def report(data):
    def marker(ax):
        "A point."
        [point] = ax.plot(0, 0, "o")
        def update(x):
            point.set_data([x / 100], [0])
            return f"{data.feature_names[0]} at {x}"
        return update
    weights = pd.DataFrame({"weight": own_data.fit(data)[1:]}, index=data.feature_names)
    return [f"{len(data.y)} rows fitted", weights, Explorer(marker, x=Slider("x", [0, 1, 2]))]

own_data.Picker(datasets.penguins_file(), "sex", report)
"""
CONTRAST_RATIOS = """panel => {
    const getLuminance = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(c => c / 255)
        .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const getBackground = element => {
        const colour = getComputedStyle(element).backgroundColor;
        return colour.startsWith("rgb(") ? colour : getBackground(element.parentElement);
    };
    return [...panel.querySelectorAll(":not(style, option)")]
        .filter(element => element.matches("select, input[type=text]")
            || [...element.childNodes].some(node => node.nodeValue?.trim()))
        .map(element => getLuminance(getComputedStyle(element).color)
            / getLuminance(getBackground(element)))
        .map(ratio => Math.max(ratio, 1 / ratio));
}"""
REPORT_CELL = 'own_data.Picker(datasets.penguins_file(), "sex")'


def create_notebook(*sources):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def summarize_data(data):
    return [f"positive: {data.class_names[1]}", pd.DataFrame(index=data.feature_names)]


def find_widgets(widget, kind):
    if isinstance(widget, kind):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from find_widgets(child, kind)


def get_html(picker):
    return "".join(widget.value for widget in find_widgets(picker.widget(), widgets.HTML))


def click_button(picker, label):
    buttons = find_widgets(picker.widget(), widgets.Button)
    next(button for button in buttons if button.description.startswith(label)).click()


@pytest.fixture
def picker():
    return Picker(penguins_file(), "sex", summarize_data)


def test_it_starts_on_the_default_file(picker):
    for text in ["penguins.csv", "Dropped 11 of 344", "baseline", "positive: male", "from_file("]:
        assert text in get_html(picker)


def test_each_choice_calls_back_once():
    calls = []
    picker = Picker(penguins_file(), "sex", lambda data: calls.append(data) or [])
    picker.inputs["positive"].value = ["female"]
    [table] = find_widgets(picker.widget(), widgets.GridBox)
    next(find_widgets(table, widgets.Dropdown)).value = "omitted"
    results = [(data.class_names[1], data.X.shape[1]) for data in calls]
    assert results == [("male", 6), ("female", 6), ("female", 4)]


def test_a_question_replaces_the_results_until_it_is_answered(picker):
    picker.inputs["target"].value = "species"
    assert "needs 2 values" in get_html(picker) and "positive:" not in get_html(picker)
    assert picker.data is None
    click_button(picker, "Drop the rows with 'Chinstrap'")
    assert "positive: Gentoo" in get_html(picker) and "needs 2 values" not in get_html(picker)


def test_a_new_file_asks_for_its_outcome_and_its_names_stay_text(picker, write_file, tmp_path):
    picker.inputs["path"].value = str(tmp_path / "absent.csv")
    assert "No such file" in get_html(picker) and "species" not in get_html(picker)
    picker.inputs["path"].value = str(write_file(MARKUP_FILE, "<i>.csv"))
    assert "Choose the outcome" in get_html(picker) and picker.data is None
    picker.inputs["target"].value = "sex"
    assert "looks like an id" in get_html(picker) and "&lt;b&gt;dose" in get_html(picker)
    assert "<b>" not in get_html(picker) and "<i>" not in get_html(picker)


def test_the_header_can_be_moved(picker, write_file):
    picker.inputs["path"].value = str(write_file("made by,Ann\nx,y\n1,0\n2,1\n"))
    picker.inputs["header"].value = "two"
    assert "must be the number of rows" in get_html(picker)
    picker.inputs["header"].value = "1"
    assert picker.inputs["target"].options == ("x", "y")


def test_a_wide_file_shows_its_columns_a_page_at_a_time(picker, write_file):
    picker.inputs["path"].value = str(
        write_file(",".join(f"c{j}" for j in range(60)) + "\n1" + ",1" * 59)
    )
    assert ">c24<" in get_html(picker) and ">c25<" not in get_html(picker)
    picker.inputs["page"].value = 50
    assert ">c59<" in get_html(picker)


@pytest.mark.parametrize("error_type", [ValueError, KeyError])
def test_an_error_in_the_callback_is_shown_with_the_notes(error_type):
    def raise_error(data):
        raise error_type("too <few> rows")

    html = get_html(Picker(penguins_file(), "sex", raise_error))
    assert "too &lt;few&gt; rows" in html and "Dropped 11" in html


def test_without_a_callback_it_shows_the_full_report():
    picker = Picker(penguins_file(), "sex")
    assert "5.068" in get_html(picker) and "precision 91%" in get_html(picker)
    next(find_widgets(picker.widget(), widgets.SelectionSlider)).value = 0.75
    assert "precision 97%" in get_html(picker)
    encoded = re.search(r'base64,([^"]+)" download="odds-ratios.csv"', get_html(picker))[1]
    assert "bill_depth_mm,5.06" in base64.b64decode(encoded).decode()


def test_the_site_gets_a_note_and_no_widget(monkeypatch):
    monkeypatch.setenv("LOGREG_BOOK_SITE", "1")
    executed = nbclient.execute(create_notebook(CALLBACK_CELL))
    [output] = executed.cells[0].outputs
    assert "runs in this chapter" in output.data["text/html"]
    assert "widgets" not in executed.metadata


def test_uploads_and_contrast_in_jupyterlab(browser, tmp_path):
    from notebooks.driver import Notebook, start_lab

    nbformat.write(create_notebook(CALLBACK_CELL, REPORT_CELL), tmp_path / "mine.ipynb")
    (tmp_path / "trial.csv").write_text("existing", encoding="utf-8")
    with start_lab(tmp_path) as url, Notebook(browser, url, "mine.ipynb") as lab:
        lab.run_all()
        panel, report = (lab.page.locator(".logreg-picker").nth(index) for index in (0, 1))

        def upload_text(button, text):
            with lab.page.expect_file_chooser() as chooser:
                button.click()
            file = {"name": "trial.csv", "mimeType": "text/csv", "buffer": text.encode()}
            chooser.value.set_files(file)

        panel.get_by_text("333 rows fitted").wait_for()
        for text in [MARKUP_FILE + "6,3,yes\n", MARKUP_FILE]:
            upload_text(panel.get_by_role("button", name="Upload"), text)
            panel.get_by_text("Choose the outcome").wait_for()
            panel.get_by_label("Outcome").select_option("sex")
            panel.get_by_text(f"{text.count(chr(10)) - 1} rows fitted").wait_for()
        panel.locator(".noUi-handle").press("ArrowRight")
        panel.locator(".sentence", has_text="at 1").wait_for()
        assert panel.locator("tbody th").inner_text() == "<b>dose</b> in $ or $"
        assert panel.locator(".sentence").inner_text() == "<b>dose</b> in $ or $ at 1"
        assert panel.locator("b, mjx-container").count() == 0

        upload_text(report.get_by_role("button", name="New rows"), penguins_file().read_text())
        report.get_by_text("Scored 342 of 344 rows").wait_for()
        # VS Code marks a dark theme with this class, but leaves the widgets' own colours light.
        lab.page.evaluate("document.body.classList.add('vscode-dark')")
        ratios = report.evaluate(CONTRAST_RATIOS)
        assert len(ratios) > 150 and min(ratios) >= 4.5
    assert (tmp_path / "trial.csv").read_text(encoding="utf-8") == "existing"
