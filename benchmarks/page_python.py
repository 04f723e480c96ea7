"""Checking an exercise in the page, beside stock Pyodide with NumPy's wheel."""

import gzip
import shutil
import tempfile
import zipfile
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from benchmarks.built_site import serve_isolated
from benchmarks.report import format_milliseconds, format_ratio, print_progress, print_table
from logreg_book.exercises import get_exercises
from logreg_tools.browser import launch_chromium
from logreg_tools.notebooks.export import read_runtime_files
from logreg_tools.web.assets import write_web_assets
from logreg_tools.web.downloads import download_wheels, install_node_modules

EXERCISE = "my_gradient"
IMPORTS = "import numpy as np\nfrom logreg_core import sigmoid\n"
REPEAT_COUNT = 3
BROWSER_SETTLE_MS = 2000  # Chromium's own start-up work would compete for the CPU


def write_site(directory: Path) -> str:
    """Write both runtimes, and return the name of NumPy's wheel."""
    write_web_assets(directory)
    (directory / "index.html").touch()
    shutil.copytree(install_node_modules() / "pyodide", directory / "pyodide")
    shutil.copy(Path(__file__).with_name("stock_pyodide.js"), directory)
    with zipfile.ZipFile(directory / "book.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in read_runtime_files().items():
            archive.writestr(name, content)
    [wheel] = download_wheels().glob("numpy-*")
    shutil.copy(wheel, directory)
    return wheel.name


def measure_checks(url: str, options: dict[str, Any], paths: set[str]) -> dict[str, float]:
    """Use a new browser, so that every cache is empty. Add the requested paths to `paths`."""
    with launch_chromium() as browser, browser.new_page() as page:
        page.goto(url)
        page.wait_for_timeout(BROWSER_SETTLE_MS)
        page.context.on("request", lambda request: paths.add(urlsplit(request.url).path[1:]))
        if not options["isStock"]:
            page.add_script_tag(url="_static/app/python.js")
        return page.evaluate(Path(__file__).with_suffix(".js").read_text("utf-8"), options)


def measure_megabytes(directory: Path, paths: set[str]) -> float:
    files = [directory / path for path in paths if len(path) < 255]  # not data: URLs
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file()) / 1e6


def main() -> None:
    source = IMPORTS + get_exercises()[EXERCISE].answer(EXERCISE)
    runs: dict[bool, list[dict[str, float]]] = {True: [], False: []}
    paths: dict[bool, set[str]] = {True: set(), False: set()}
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        serve_isolated(Path(temporary_directory)) as url,
    ):
        directory = Path(temporary_directory)
        options = {
            "wheelName": write_site(directory),
            "target": "logreg_book.page.chapter:check_exercise",
            "keywordArguments": {"name": EXERCISE, "source": source, "earlier": []},
        }
        for is_stock in [True, False] * REPEAT_COUNT:
            timings = measure_checks(url, options | {"isStock": is_stock}, paths[is_stock])
            runs[is_stock].append(timings)
            print_progress(f"{'Stock' if is_stock else 'Book'}: {timings['first']:.0f} ms")
        stock_size, size = (measure_megabytes(directory, paths[key]) for key in (True, False))

    rows = []
    labels = {
        "first": "First check, cold",
        "later": "A later check",
        "restart": "A check after Stop",
    }
    for name, label in labels.items():
        stock, book = (median(run[name] for run in runs[key]) for key in (True, False))
        rows.append([label, *map(format_milliseconds, (stock, book)), format_ratio(stock / book)])
    sizes = [f"{stock_size:.2f} MB", f"{size:.2f} MB", format_ratio(stock_size / size)]
    print_table(
        f"Python in the page: `{EXERCISE}` in Chromium, over loopback",
        ["What", "Stock Pyodide", "This book", "Ratio"],
        [*rows, ["Download, gzipped", *sizes]],
    )
