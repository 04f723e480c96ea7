"""What every page holds and weighs, and the parts around the text."""

import gzip
import json
import re
import statistics
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from figures_on_page import wait_until_ready
from playwright.sync_api import expect

from logreg_book import palette
from logreg_tools.source.pages import list_chapters, list_pages, read_title

RESULTS = "article math, .equation, .output pre, .output .scrolls"
LIST_CLIPPED = """elements => elements.filter(element => {
    const {left, right} = element.getBoundingClientRect();
    const scrolls = element.tagName !== "math" && element.scrollWidth > element.clientWidth + 1;
    const box = (element.closest(".scrolls") ?? document.body).getBoundingClientRect();
    return element.checkVisibility() && (scrolls || left < box.left - 1 || right > box.right + 1);
}).map(element => `${element.scrollWidth} px: ${element.textContent.trim().slice(0, 80)}`)"""


@cache
def parse_page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def get_gzipped_size(path):
    return len(gzip.compress(path.read_bytes(), 6))


def list_elements_in_fallback_fonts(page):
    devtools = page.context.new_cdp_session(page)
    devtools.send("DOM.enable")
    devtools.send("CSS.enable")
    root = devtools.send("DOM.getDocument")["root"]["nodeId"]
    # One element for each distinct symbol is enough.
    page.evaluate("""() => new Map([...document.querySelectorAll("mi, mo, mn, mtext, figure text")]
        .map(each => [each.tagName + each.textContent.replace(/\\d/g, ""), each]))
        .forEach(each => each.dataset.sampled = "")""")
    query = {"nodeId": root, "selector": "[data-sampled]"}
    return [
        devtools.send("DOM.getOuterHTML", {"nodeId": node})["outerHTML"]
        for node in devtools.send("DOM.querySelectorAll", query)["nodeIds"]
        for font in devtools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
        if not font["isCustomFont"]
    ]


def test_ids_are_unique(site, address):
    ids = Counter(element["id"] for element in parse_page(site / address).select("[id]"))
    assert [name for name, count in ids.items() if count > 1] == []


def test_links_and_anchors_resolve(site, address):
    page, broken = site / address, []
    for element in parse_page(page).select("[href], [src]"):
        link = urlsplit(element.get("href") or element["src"])
        assert "&amp;" not in link.geturl()
        if link.scheme:
            continue
        target = (page.parent / unquote(link.path)).resolve() if link.path else page
        anchor = unquote(link.fragment).partition("?")[0]
        anchor = "" if "=" in anchor else anchor  # an app's own fragment
        if not target.is_file() or (anchor and not parse_page(target).find(id=anchor)):
            broken.append(link.geturl())
    assert broken == []


def test_no_source_markup_is_left_in_the_prose(site, address):
    texts = parse_page(site / address).article.find_all(string=True)
    prose = [text for text in texts if not text.find_parent(["pre", "code", "figure", "math"])]
    assert [text for text in prose if re.search(r"\\[a-z]+|\$[^\d\s]|```|\*\*|\]\(", text)] == []


def test_page_is_light_fits_a_phone_and_uses_the_books_fonts(visit, served, site, address):
    page = visit(address, served, viewport={"width": 360, "height": 640})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.evaluate("document.body.offsetHeight, document.fonts.ready")
    urls = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    names = {address, *(urlsplit(url.removeprefix(f"{served}/")).path for url in urls)}
    assert any(name.endswith(".woff2") for name in names)
    sizes = {name: get_gzipped_size(site / name) for name in names if "_frames/" not in name}
    is_chapter = address in [f"book/{chapter.stem}.html" for chapter in list_chapters()]
    assert sum(sizes.values()) <= (145_000 if is_chapter else 230_000), sizes

    assert page.locator(RESULTS).evaluate_all(LIST_CLIPPED) == []

    for figure in page.locator("figure.explorer").all():  # its frames replace its labels
        wait_until_ready(figure)
    assert list_elements_in_fallback_fonts(page) == []


def test_frames_weigh_at_most_150_kb_and_40_in_the_median(site):
    weights = [get_gzipped_size(file) for file in (site / "_frames").iterdir()]
    assert max(weights) <= 150_000
    assert statistics.median(weights) <= 40_000


def test_frames_are_not_loaded_until_their_figure_is_near(visit, site):
    path = max(site.glob("book/*.html"), key=lambda file: len(parse_page(file).select(".explorer")))
    page = visit(f"book/{path.name}")
    first, *_, last = page.locator("figure.explorer").all()
    wait_until_ready(first)
    assert page.locator(f"script[src$='{last.get_attribute('data-frames')}']").count() == 0
    wait_until_ready(last)


@pytest.mark.parametrize("is_served", [False, True])
def test_chapter_offers_its_notebook(visit, served, site, is_served):
    for chapter in list_chapters():
        html = parse_page(site / f"book/{chapter.stem}.html")
        assert html.select(f".run-it a[download][href$='/{chapter.stem}.ipynb']")
    page = visit(f"book/{chapter.stem}.html", served if is_served else None)
    with page.expect_download() as download:
        page.get_by_role("link", name="Notebook", exact=True).click()
    assert download.value.suggested_filename == f"{chapter.stem}.ipynb"
    expected = json.loads((site / f"notebooks/{chapter.stem}.ipynb").read_bytes())
    assert json.loads(download.value.path().read_bytes()) == expected
    assert read_title(chapter) in str(expected["cells"])


def test_theme_follows_the_system_until_the_reader_chooses(visit, served):
    paper = "getComputedStyle(document.body).getPropertyValue('--paper')"
    page = visit("book/index.html", served, color_scheme="dark")
    assert page.evaluate(paper) == palette.DARK["paper"]
    page.get_by_role("button", name="Dark theme", pressed=True).click()
    page.locator("[rel=next]").click()
    page.wait_for_load_state()
    assert page.evaluate(paper) == palette.LIGHT["paper"]


@pytest.mark.parametrize("is_touch", [False, True])
def test_copy_button_copies_the_code(visit, served, is_touch):
    permissions = ["clipboard-read", "clipboard-write"]
    address = f"book/{list_chapters()[1].stem}.html"
    page = visit(address, served, permissions=permissions, has_touch=is_touch, is_mobile=is_touch)
    listing = page.locator(".core .highlight").first
    button = listing.get_by_role("button")
    expect(button).to_have_css("opacity", "1" if is_touch else "0")
    (button.tap if is_touch else button.click)()
    expect(button).to_have_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.splitlines() == listing.locator("pre").text_content().rstrip().splitlines()


def test_root_redirect_keeps_the_setting_and_needs_no_script(visit, served):
    page = visit("#signature?rate=1", served)
    page.wait_for_url(f"{served}/book/index.html#signature?rate=1")
    visit("index.html", java_script_enabled=False).wait_for_url("**/book/index.html")


def test_next_leads_through_the_whole_book(site):
    names = [f"{path.stem}.html" for path in list_pages()]
    links = [parse_page(site / "book" / name).select_one("a[rel=next]") for name in names]
    assert [link and link["href"] for link in links] == [*names[1:], None]
