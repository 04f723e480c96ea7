"""What a reader downloads: each page before its frames, and each explorer's frames."""

import gzip
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, Route

from benchmarks.built_site import prepare_site, select_pages, serve_isolated
from benchmarks.report import print_table
from logreg_tools.browser import launch_chromium
from logreg_tools.notebooks.chapter import build_chapter_notebooks


def get_transfer_kilobytes(file: Path) -> float:
    """As a server would send it: gzipped, unless it is compressed already."""
    content = file.read_bytes()
    return min(len(content), len(gzip.compress(content, 6))) / 1000


def measure_page(browser: Browser, site: Path, name: str) -> float:
    """Every file of the site that a first visit requests, except the frames."""
    files = set()
    with serve_isolated(site) as url, browser.new_page() as page:

        def record_request(route: Route) -> None:
            if route.request.url.startswith(f"{url}/") and "/_frames/" not in route.request.url:
                files.add(site / unquote(urlsplit(route.request.url).path).lstrip("/"))
                route.continue_()
            else:
                route.abort()

        page.route("**/*", record_request)
        page.goto(f"{url}/{name}.html", wait_until="networkidle")
    return sum(get_transfer_kilobytes(file) for file in files if file.is_file())


def measure_stock_page(browser: Browser, chapter: Path) -> float:
    """The chapter's prose and code, with no outputs, as stock Jupyter Book builds it."""
    with tempfile.TemporaryDirectory() as directory:
        book = Path(directory)
        (book / "page.ipynb").write_bytes(build_chapter_notebooks()[f"{chapter.stem}.ipynb"])
        (book / "_toc.yml").write_text("{format: jb-book, root: page}", "utf-8")
        (book / "_config.yml").write_text("execute: {execute_notebooks: 'off'}", "utf-8")
        command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
        subprocess.run([*command, "build", book], check=True, capture_output=True)
        return measure_page(browser, book / "_build/html", "page")


def main(only: list[str]) -> None:
    with prepare_site(only) as site, launch_chromium() as browser:
        pages = {p: measure_page(browser, site, f"book/{p.stem}") for p in select_pages(only)}
        frames = {
            file.stem.rpartition("-")[0]: get_transfer_kilobytes(file)
            for file in site.glob("_frames/*")
        }
        stock = measure_stock_page(browser, select_pages(["08"])[0])

    heaviest = sorted(pages, key=pages.__getitem__, reverse=True)[:3]
    largest = max(frames, key=frames.__getitem__)
    sizes = {
        "Stock Jupyter Book: chapter 8 without figures or MathJax": stock,
        f"The median of {len(pages)} pages": median(pages.values()),
        **{f"Among the heaviest pages: {page.stem}": pages[page] for page in heaviest},
        f"The median of {len(frames)} explorers' frames": median(frames.values()),
        f"The heaviest frames: `{largest}`": frames[largest],
    }
    rows = [[label, f"{size:.0f} KB"] for label, size in sizes.items()]
    print_table("Weight, gzipped", ["What", "Size"], rows)
