"""Every page, with a screen reader, a keyboard, the dark theme, a phone and no JavaScript."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

WCAG_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# The other rules read only the markup, so one run covers every theme and width.
STYLE_DEPENDENT_RULES = [
    "color-contrast",
    "link-in-text-block",
    "scrollable-region-focusable",
    "target-size",
]
LANDSCAPE = {"width": 740, "height": 360}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
OPEN_DETAILS = "document.querySelectorAll('details').forEach(details => details.open = true)"

# axe does not measure text in SVG. Text in the paper's own colour lies on a filled shape.
LOW_CONTRAST_LABELS = """() => {
    const luminance = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(c => c / 255)
        .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const paper = luminance(getComputedStyle(document.body).backgroundColor);
    return [...document.querySelectorAll("figure text")].filter(text => {
        const ratio = luminance(getComputedStyle(text).fill) / paper;
        return ratio !== 1 && Math.max(ratio, 1 / ratio) < 4.5;
    }).map(text => `${text.closest("figure").id}: ${text.textContent}`);
}"""
SMALL_TARGETS = """all => all.filter(target => {
    const {width, height} = (target.closest("label") ?? target).getBoundingClientRect();
    return target.checkVisibility() && Math.min(width, height) < 43.9;
}).map(target => target.outerHTML.slice(0, 120))"""
UNLABELLED_FIGURES = """figures => figures.filter(figure =>
    !figure.querySelector("figcaption").textContent.trim()
    || figure.querySelector(".panels svg:not([role=img][aria-label])")
    || figure.matches(".explorer") && !figure.querySelector("[aria-live=polite]").textContent.trim()
).map(figure => figure.id)"""
OBSCURED_PANELS = """panels => panels.filter(panel => {
    panel.scrollIntoView();
    const controls = panel.closest("figure").querySelector(".controls").getBoundingClientRect();
    const {top, bottom} = panel.getBoundingClientRect();
    return top < 0 || bottom > controls.top + 1 || controls.bottom > innerHeight + 1;
}).map(panel => panel.closest("figure").id)"""


def list_violations(page, rules=WCAG_TAGS, context=None):
    options = {"runOnly": rules, "resultTypes": ["violations"]}
    violations = Axe().run(page, context, options).response["violations"]
    return [(rule["id"], node["html"][:150]) for rule in violations for node in rule["nodes"]]


def test_page_is_accessible_on_a_phone_and_wide_in_the_dark(visit, served, address):
    # axe fetches the style sheets, which file:// forbids. The query gives the search page results.
    page = visit(f"{address}?q=odds", served, **PHONE)
    assert page.locator("figure.explorer, figure.picture").evaluate_all(UNLABELLED_FIGURES) == []
    for viewport in [LANDSCAPE, PHONE["viewport"]]:
        page.set_viewport_size(viewport)
        assert page.locator(".explorer .panels svg").evaluate_all(OBSCURED_PANELS) == []
    page.evaluate(OPEN_DETAILS)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert list_violations(page) == []
    assert page.evaluate(LOW_CONTRAST_LABELS) == []

    page.get_by_role("button", name="Contents", exact=True).tap()
    expect(page.get_by_role("navigation", name="Contents")).to_be_in_viewport()
    targets = page.locator("button, input, summary, nav a, header a, .run-it a")
    assert targets.evaluate_all(SMALL_TARGETS) == []
    page.keyboard.press("Escape")

    page.set_viewport_size({"width": 1366, "height": 768})
    page.emulate_media(color_scheme="dark")
    assert list_violations(page, STYLE_DEPENDENT_RULES) == []
    assert page.evaluate(LOW_CONTRAST_LABELS) == []


def test_axe_finds_no_violation_in_the_phone_menu(visit, served):
    page = visit("book/index.html", served, **PHONE)
    page.get_by_role("button", name="Contents", exact=True).tap()
    assert list_violations(page) == []


def test_page_reads_without_javascript(visit, address):
    page = visit(address, java_script_enabled=False, **PHONE)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    figures = page.locator("figure.explorer")
    for part in [".panels svg:visible", "[data-layer] > *", ".sentence:visible"]:
        assert figures.filter(has_not=page.locator(part)).count() == 0
    assert figures.get_by_role("button").count() == 0  # they would have no effect
    contents = page.get_by_role("navigation", name="Contents")
    expect(contents).to_be_hidden()
    page.get_by_role("button", name="Contents", exact=True).tap()
    expect(contents).to_be_visible()


def test_first_tab_skips_to_the_text(visit):
    page = visit("book/index.html")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the text")).to_be_in_viewport()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("main :focus")).to_have_count(1)
