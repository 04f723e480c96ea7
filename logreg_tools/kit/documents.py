"""What the slides and the PDFs share: templates, assets and printing."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2
from playwright.sync_api import Browser, Page

from logreg_tools.errors import UserError
from logreg_tools.files import write_files
from logreg_tools.kit.built_site import BuiltSite
from logreg_tools.site.assets import build_palette_css
from logreg_tools.site.fonts import write_fonts
from logreg_tools.site.markdown import render_markdown

KIT_DIRECTORY = Path(__file__).parent
MIN_CHROMIUM_VERSION = 131  # the first to support @page margin boxes

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(KIT_DIRECTORY / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
_ENVIRONMENT.tests["block"] = lambda block, type_name: type(block).__name__ == type_name


def render_template(name: str, **context: Any) -> str:
    return _ENVIRONMENT.get_template(name).render(context)


def collect_assets(site: BuiltSite, html: str) -> dict[str, bytes]:
    """Return the styles, scripts, frames and fonts that `html` refers to, by relative path."""
    files = {}
    for name in re.findall(r'"_static/([\w.]+)"', html):
        for path in [site.directory / "_static" / name, KIT_DIRECTORY / "static" / name]:
            if path.is_file():
                files[f"_static/{name}"] = path.read_bytes()
    for name in re.findall(r'data-frames="([^"]+)"', html):
        script = files[f"_frames/{name}"] = (site.directory / "_frames" / name).read_bytes()
        html += script.decode("unicode_escape")  # the font subsets must cover every frame too
    with tempfile.TemporaryDirectory() as font_directory:
        css = write_fonts(Path(font_directory), html) + build_palette_css()
        fonts = {f"_static/{p.name}": p.read_bytes() for p in Path(font_directory).iterdir()}
    return files | fonts | {"_static/basics.css": css.encode()}


def validate_browser_version(browser: Browser) -> None:
    if int(browser.version.partition(".")[0]) < MIN_CHROMIUM_VERSION:
        raise UserError(
            f"Printing page numbers needs Chromium {MIN_CHROMIUM_VERSION} or later, "
            f"got {browser.version}."
        )


@contextmanager
def open_for_printing(browser: Browser, site: BuiltSite, html: str) -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as directory, browser.new_context() as context:
        write_files(Path(directory), collect_assets(site, html) | {"paper.html": html.encode()})
        tab = context.new_page()
        tab.emulate_media(media="print")
        tab.goto(Path(directory, "paper.html").as_uri(), timeout=120_000)
        tab.evaluate("prepareToPrint()")
        yield tab


def print_pdf(tab: Page, *, tagged: bool = True) -> bytes:
    """A `tagged` PDF has the structure that screen readers use."""
    return tab.pdf(prefer_css_page_size=True, print_background=True, tagged=tagged)


def build_handout_pdf(browser: Browser, site: BuiltSite, markdown: str) -> bytes:
    title = re.findall(r"^# (.+)", markdown, re.MULTILINE)[0]
    html = render_template("paper.html", title=title, body=render_markdown(markdown))
    with open_for_printing(browser, site, html) as tab:
        return print_pdf(tab)
