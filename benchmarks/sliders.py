"""A move of each explorer's controls: in JupyterLab, through `interact`, and on the site."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook
from numpy.typing import ArrayLike
from playwright.sync_api import Browser, Locator, Page

from benchmarks.built_site import get_page_url, prepare_site, select_pages, serve_isolated
from benchmarks.report import format_milliseconds, format_ratio, print_progress, print_table
from logreg_tools.browser import launch_chromium
from logreg_tools.source.notebook import KERNEL
from logreg_tools.source.pages import list_chapters
from tests.notebooks.driver import Notebook, start_lab

TIMING_SCRIPT = Path(__file__).with_name("moves.js").read_text(encoding="utf-8")
JUPYTER_MOVE_COUNT = 3
SITE_MOVE_COUNT = 40
CPU_THROTTLING_RATE = 4
VIEWPORT = {"width": 1280, "height": 900}
FRAME_MILLISECONDS = 1000 / 60
BARE_WIDGET = """\
from ipywidgets import HTML, SelectionSlider, VBox, dlink

slider, label = SelectionSlider(options=range(21)), HTML()
dlink((slider, "value"), (label, "value"), '<p class="panels">{}</p>'.format)
VBox([slider, label]).add_class("bare")"""
BARE_PAGE = """<figure><input type="range" max="20" oninput="label.textContent = value">
<p class="panels" id="label">"""


@dataclass
class Timings:
    """Milliseconds for each move of one explorer."""

    name: str
    in_dom: list[float]
    painted: list[float]
    throttled_in_dom: list[float]
    throttled: list[float]
    jupyter: list[float] = field(default_factory=list)
    interact: list[float] = field(default_factory=list)
    kept_figure: list[float] = field(default_factory=list)
    trained: list[bool] = field(default_factory=list)

    def get_medians(self, trained: bool) -> list[float]:
        """The book's and each baseline's median, over the moves whose `trained` flag matches."""
        moves = np.array([self.jupyter, self.interact, self.kept_figure])
        return list(np.median(moves[:, np.array(self.trained) == trained], axis=1))


def time_figure(figure: Locator, name: str) -> Timings:
    devtools = figure.page.context.new_cdp_session(figure.page)
    runs = []
    for rate in (CPU_THROTTLING_RATE, 1):  # throttled first, with cold caches
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": rate})
        runs.append(figure.evaluate("(figure, n) => timeOnSite(figure, n)", SITE_MOVE_COUNT))
    throttled, unthrottled = runs
    return Timings(
        name=name,
        in_dom=[move["inDom"] for move in unthrottled],
        painted=[move["painted"] for move in unthrottled],
        throttled_in_dom=[move["inDom"] for move in throttled],
        throttled=[move["painted"] for move in throttled],
    )


def time_site_page(page: Page, address: str) -> list[Timings]:
    page.goto(address)
    page.evaluate(TIMING_SCRIPT)
    results = []
    for figure in page.locator("figure.explorer").all():
        figure.scroll_into_view_if_needed()
        figure.and_(page.locator(".ready")).wait_for()
        results.append(
            time_figure(figure, f"{Path(address).stem[:2]} `{figure.get_attribute('id')}`")
        )
    return results


def time_notebook_moves(notebook: Notebook, selector: str) -> list[list[dict]]:
    notebook.run_all()
    results = []
    for index, cell in enumerate(notebook.get_cells()):
        if any(output["output_type"] == "error" for output in cell.get("outputs", [])):
            raise RuntimeError(f"A cell failed: {cell['outputs']}")
        if "Explorer(" in cell["source"] and cell["cell_type"] == "code":
            box = notebook.get_cell(index).locator(selector)
            box.locator(".panels, img").wait_for()
            box.scroll_into_view_if_needed()
            results.append(box.evaluate("(box, n) => timeInJupyter(box, n)", JUPYTER_MOVE_COUNT))
    return results


def add_jupyter_timings(browser: Browser, lab: str, name: str, explorers: list[Timings]) -> None:
    with Notebook(browser, lab, name) as notebook:
        notebook.page.evaluate(TIMING_SCRIPT)
        book_times = time_notebook_moves(notebook, ".logreg-explorer")
        baseline = Path(__file__).with_name("interact_baseline.py").read_text(encoding="utf-8")
        baseline_times = []
        for keep_figure in (False, True):
            code = f"{baseline}\ninstall({keep_figure})"
            notebook.page.evaluate("code => runInKernel(code)", f"exec({code!r}, {{}})")
            # Running the cells again makes new functions, so their caches start empty here too.
            baseline_times.append(time_notebook_moves(notebook, ".widget-interact"))
    for explorer, *runs in zip(explorers, book_times, *baseline_times, strict=True):
        for book_move, redrawn, kept in zip(*runs, strict=True):
            explorer.jupyter.append(book_move["time"])
            explorer.interact.append(redrawn["time"])
            explorer.kept_figure.append(kept["time"])
            explorer.trained.append(kept["trained"])


def time_bare_widget(browser: Browser, lab: str, directory: Path) -> float:
    """Time a slider that only sets a label: the lower bound for a kernel round trip."""
    bare = new_notebook(cells=[new_code_cell(BARE_WIDGET)], metadata={"kernelspec": KERNEL})
    nbformat.write(bare, directory / "bare.ipynb")
    with Notebook(browser, lab, "bare.ipynb") as notebook:
        notebook.page.evaluate(TIMING_SCRIPT)
        notebook.run_all()
        moves = notebook.get_cell(0).locator(".bare").evaluate("box => timeInJupyter(box, 20)")
    return median(move["time"] for move in moves)


def time_bare_page(browser: Browser) -> Timings:
    """Time a slider that only sets a label: the lower bound for a paint."""
    with browser.new_page(viewport=VIEWPORT) as page:
        page.set_content(BARE_PAGE)
        page.evaluate(TIMING_SCRIPT)
        return time_figure(page.locator("figure"), "")


def time_explorers(browser: Browser, lab: str, only: list[str]) -> list[Timings]:
    explorers = []
    with prepare_site(only) as directory, serve_isolated(directory) as site:
        for chapter in [page for page in select_pages(only) if page in list_chapters()]:
            print_progress(f"sliders, {chapter.stem}")
            with browser.new_page(viewport=VIEWPORT) as page:
                results = time_site_page(page, get_page_url(site, chapter))
            if results:
                add_jupyter_timings(browser, lab, f"{chapter.stem}.ipynb", results)
            explorers += results
    return explorers


def format_speedups(
    names: list[str], book_times: ArrayLike, baseline_times: ArrayLike
) -> list[str]:
    """Return a baseline's median time, and the book's median and minimum speed-up."""
    speedups = np.divide(baseline_times, book_times)
    minimum = f"{format_ratio(speedups.min())} ({names[speedups.argmin()]})"
    return [format_milliseconds(np.median(baseline_times)), format_ratio(median(speedups)), minimum]


def print_comparison(heading: str, medians: dict[str, list[float]]) -> None:
    """`medians` maps each explorer to its time in the book and in the two baselines."""
    if not medians:
        return
    for name, values in medians.items():
        print_progress(f"{heading}, {name}: {', '.join(map(format_milliseconds, values))}")
    book_times, redrawn, kept = np.transpose(list(medians.values()))
    rows = [
        ["The book", format_milliseconds(median(book_times)), "", ""],
        ["`interact`, redrawing the figure", *format_speedups(list(medians), book_times, redrawn)],
        ["`interact`, keeping the figure", *format_speedups(list(medians), book_times, kept)],
    ]
    columns = [f"{len(medians)} explorers", "Median", "The book is faster by", "At least"]
    print_table(heading, columns, rows)


def print_paint_table(explorers: list[Timings], bare: Timings) -> None:
    rows, timings, throttled_label = (
        [],
        [bare, *explorers],
        f"p95, CPU slowed {CPU_THROTTLING_RATE}×",
    )
    for name, (bare_time, *values) in [
        ("Median, until painted", [median(item.painted) for item in timings]),
        (
            f"{throttled_label}, until swapped",
            [np.percentile(item.throttled_in_dom, 95) for item in timings],
        ),
        (
            f"{throttled_label}, until painted",
            [np.percentile(item.throttled, 95) for item in timings],
        ),
    ]:
        slowest = f"{format_milliseconds(max(values))} ({explorers[np.argmax(values)].name})"
        within_frame = f"{np.sum(np.less_equal(values, FRAME_MILLISECONDS))} of {len(values)}"
        rows.append(
            [
                name,
                format_milliseconds(bare_time),
                format_milliseconds(median(values)),
                slowest,
                within_frame,
            ]
        )
    columns = ["", "A bare slider", "Median explorer", "Slowest explorer", "Within one 60 Hz frame"]
    print_table("A move on the site, against a frame", columns, rows)


def main(only: Sequence[str] = ()) -> None:
    with (
        launch_chromium() as browser,
        tempfile.TemporaryDirectory() as directory,
        start_lab(directory) as lab,
    ):
        bare_time = time_bare_widget(browser, lab, Path(directory))
        bare = time_bare_page(browser)
        explorers = time_explorers(browser, lab, list(only))
        version = browser.version
    cached = {item.name: item.get_medians(False) for item in explorers if False in item.trained}
    training = {item.name: item.get_medians(True) for item in explorers if True in item.trained}
    swapped = {item.name: median(item.in_dom) for item in explorers}
    print_comparison("A move in JupyterLab", cached)
    print(f"A slider that only sets a label takes {format_milliseconds(bare_time)}.")
    print(f"Chromium {version}.\n")
    print_comparison("A first visit that has to train, in JupyterLab", training)
    on_site = {n: [swapped[n], *cached[n][1:]] for n in cached}
    print_comparison("A move on the site", on_site)
    print_paint_table(explorers, bare)
