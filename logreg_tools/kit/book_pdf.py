"""The book as a PDF: the manifest's pages in one document, with the answers in appendices."""

import io
import tomllib
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from playwright.sync_api import Browser
from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit

from logreg_tools.errors import UserError
from logreg_tools.kit.built_site import BuiltSite
from logreg_tools.kit.documents import KIT_DIRECTORY, open_for_printing, print_pdf, render_template
from logreg_tools.site.manifest import Block, Figure, Heading, Page
from logreg_tools.source.pages import split_chapter_number

GUIDE_PAGE = "teaching"  # pages whose names start with this are not printed
MAX_UNBROKEN_CODE_LINES = 24
APPENDICES = {"answers": "Answers to the quizzes", "hints": "Hints", "solutions": "Solutions"}

Bookmarks = dict[str, tuple[str, str]]  # anchor: (title, the parent's anchor or "")


def build_book_pdf(browser: Browser, site: BuiltSite) -> bytes:
    pages = [page for page in site.pages.values() if not page.name.startswith(GUIDE_PAGE)]
    bookmarks = _list_bookmarks(pages)
    html = render_template(
        "book.html",
        title=pages[0].title,
        pages=pages,
        appendices=APPENDICES,
        bookmarks=bookmarks,
        settings=select_print_settings(site),
        split_sections=_split_sections,
        split_chapter_number=split_chapter_number,
    )
    with open_for_printing(browser, site, _adapt_to_paper(html)) as tab:
        # Chromium has no target-counter(), so a first pass finds the page numbers. Each has a
        # fixed-width box, and filling it in does not change the layout.
        tab.evaluate("fillInPageNumbers", _get_page_numbers(print_pdf(tab, tagged=False)))
        return _add_bookmarks(print_pdf(tab), bookmarks)


def select_print_settings(site: BuiltSite) -> dict[str, str]:
    """Return each explorer's query: from `print_settings.toml`, or else the first link to it.

    The teaching guide's links come first. The start values are a poor choice, because they must
    not reveal the answer to the prediction.
    """
    settings = tomllib.loads((KIT_DIRECTORY / "print_settings.toml").read_text(encoding="utf-8"))
    figures = {f.name: f for page in site.pages.values() for f in page.get_blocks(Figure)}
    for name, query in settings.items():
        if name not in figures:
            raise UserError(f"print_settings.toml: the book has no explorer named '{name}'.")
        figures[name].validate_setting(query)
    for page in [site.get_page(GUIDE_PAGE), *site.pages.values()]:
        for link in page.links:
            name, _, query = urlsplit(link).fragment.partition("?")
            if query:
                settings.setdefault(name, query)
    return settings


def _split_sections(page: Page) -> list[list[Block]]:
    """Split the blocks before each heading of level 2. Every section starts with its heading."""
    sections: list[list[Block]] = []
    for block in page.blocks:
        if isinstance(block, Heading) and block.level <= 2:
            sections.append([])
        sections[-1].append(block)
    return sections


def _adapt_to_paper(html: str) -> str:
    """Mark the listings that may break across pages, and rewrite the links in each `data-page`."""
    document = BeautifulSoup(html, "html.parser")
    for listing in document.select("div.highlight"):
        if listing.get_text().count("\n") > MAX_UNBROKEN_CODE_LINES:
            listing["data-long"] = ""
    anchors = {element["id"] for element in document.find_all(id=True)}
    for container in document.select("[data-page]"):
        for link in container.select("a[href]:not(.label a)"):
            url = urlsplit(str(link["href"]))
            page_name = url.path.removesuffix(".html") or container["data-page"]
            fragment = unquote(url.fragment).partition("?")[0]
            anchor = f"{page_name}--{fragment}" if fragment else page_name
            if url.scheme in ("http", "https"):
                address = unquote(url.geturl().partition("://")[2]).rstrip("/")
                if address not in link.get_text():
                    link["data-address"] = address
            elif page_name == container["data-page"] and "?" in url.fragment:
                link.name, link.attrs = "strong", {}  # a printed figure cannot change its setting
            elif anchor in anchors:
                link["href"] = f"#{anchor}"
            else:
                link.unwrap()
    return str(document)


def _list_bookmarks(pages: list[Page]) -> Bookmarks:
    bookmarks = {"contents": ("Contents", "")}
    for page in pages:
        bookmarks[page.name] = page.title, ""
        for heading in page.get_blocks(Heading):
            if heading.level == 2:
                bookmarks[f"{page.name}--{heading.anchor}"] = heading.text, page.name
    return bookmarks | {anchor: (title, "") for anchor, title in APPENDICES.items()}


def _add_bookmarks(pdf: bytes, bookmarks: Bookmarks) -> bytes:
    """Chromium's own outline repeats the text of a heading that starts a page."""
    reader = PdfReader(io.BytesIO(pdf))
    writer, destinations = PdfWriter(clone_from=reader), reader.named_destinations
    outline_items: dict[str, Any] = {"": None}
    for anchor, (title, parent) in bookmarks.items():
        destination = destinations[f"/{anchor}"]
        outline_items[anchor] = writer.add_outline_item(
            title=title,
            page_number=reader.get_destination_page_number(destination),
            parent=outline_items[parent],
            fit=Fit.xyz(top=destination.top),
            is_open=False,
        )
    writer.page_mode = "/UseOutlines"
    writer.write(result := io.BytesIO())
    return result.getvalue()


def _get_page_numbers(pdf: bytes) -> dict[str, int]:
    reader = PdfReader(io.BytesIO(pdf))
    return {
        name.removeprefix("/"): (reader.get_destination_page_number(destination) or 0) + 1
        for name, destination in reader.named_destinations.items()
    }
