"""`logreg-book kit DIR`: two classes and a lab, in directories for students and instructor."""

import argparse
import tempfile
from collections.abc import Mapping
from pathlib import Path

from playwright.sync_api import Browser

from logreg_tools.browser import launch_chromium
from logreg_tools.errors import UserError
from logreg_tools.files import write_files
from logreg_tools.kit.book_pdf import build_book_pdf
from logreg_tools.kit.built_site import BuiltSite
from logreg_tools.kit.documents import build_handout_pdf, render_template, validate_browser_version
from logreg_tools.kit.slides import build_slide_files
from logreg_tools.lab import handouts
from logreg_tools.lab.page import build_lab_page_files
from logreg_tools.lab.worksheet import build_worksheet
from logreg_tools.notebooks.export import build_notebook_files, read_runtime_files
from logreg_tools.notebooks.published import build_zip
from logreg_tools.site.build import ensure_site_built


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "directory", type=Path, metavar="DIR", help="files you changed there are kept"
    )


def run(args: argparse.Namespace) -> None:
    directory = args.directory.expanduser().resolve()
    # The book takes minutes to build, so check the later requirements first.
    with launch_chromium() as browser:
        validate_browser_version(browser)
    _validate_writable(directory)
    site = BuiltSite(ensure_site_built())
    with launch_chromium() as browser:
        files = build_kit_files(browser, site)
    print(write_files(directory, files, prune=lambda name: True).summary())
    print(f"Start with {directory / 'instructor' / 'guide.html'}")
    print(f"Hand out only what is in {directory / 'students'}")


def _validate_writable(directory: Path) -> None:
    try:
        directory.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=directory).close()
    except OSError as error:
        raise UserError(f"Cannot write to the directory {directory}: {error.strerror}.") from error


def build_offline_book(site: BuiltSite) -> dict[str, bytes]:
    """Return the site, the lab page and fresh notebooks, by relative path."""
    files = site.read_files()
    return files | build_lab_page_files(files) | _prefix_paths("notebooks", build_notebook_files())


def build_kit_files(browser: Browser, site: BuiltSite) -> dict[str, bytes]:
    """Return the whole kit, by relative path."""
    offline_book = build_offline_book(site)
    instructor_lab = handouts.build_instructor_files()
    rubric = instructor_lab.pop("rubric.md")

    print("Making the slides", flush=True)
    slides = build_slide_files(site)
    print("Printing the book and the handouts", flush=True)
    students: dict[str, str | bytes] = {
        "README.txt": render_template("README.txt"),
        "logreg-book.zip": build_zip(offline_book, "logreg-book"),
        "logreg-book.pdf": build_book_pdf(browser, site),
        "worksheet.pdf": build_handout_pdf(browser, site, build_worksheet(with_answers=False)),
        **_prefix_paths("lab", handouts.build_student_files() | read_runtime_files()),
    }
    instructor: dict[str, str | bytes] = {
        "guide.html": render_template("guide.html"),
        "worksheet-answers.pdf": build_handout_pdf(
            browser, site, build_worksheet(with_answers=True)
        ),
        "rubric.pdf": build_handout_pdf(browser, site, rubric),
        **_prefix_paths("slides", slides),
        **_prefix_paths("lab", instructor_lab | read_runtime_files()),
        **_prefix_paths("site", offline_book),
    }
    return _prefix_paths("students", students) | _prefix_paths("instructor", instructor)


def _prefix_paths(directory: str, files: Mapping[str, str | bytes]) -> dict[str, bytes]:
    return {
        f"{directory}/{name}": content.encode() if isinstance(content, str) else content
        for name, content in files.items()
    }
