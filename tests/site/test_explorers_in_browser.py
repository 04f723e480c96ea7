"""The explorers on the built site, in a browser."""

import random
import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
from chapter_figures import read_cells, run_cells
from figures_on_page import wait_until_ready
from playwright.sync_api import expect

from logreg_book.explorer import Explorer
from logreg_tools.source.pages import list_chapters

PAGE = "book/08-sgd.html"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SWEEP_EXPLORERS = Path(__file__).with_name("sweep_explorers.js").read_text("utf-8")
NORMALIZE_SVG = """drawings => drawings.map(drawing => {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    svg.innerHTML = drawing;
    return svg.innerHTML;
})"""
READ_STATE = """figure => [
    [...figure.querySelectorAll(".panels svg")].map(svg => svg.innerHTML),
    figure.querySelector(".sentence").textContent,
]"""
LIST_PARTS_OUTSIDE_VIEWPORT = """async figure => {
    await figure.requestFullscreen();
    const parts = [...figure.querySelectorAll(".panels svg, .sentence, .control, .actions")];
    const outside = parts.filter(part => {
        const {left, top, right, bottom} = part.getBoundingClientRect();
        return Math.min(left, top, innerWidth - right, innerHeight - bottom) < -1;
    });
    await document.exitFullscreen();
    return outside.map(part => `${figure.id}: ${part.outerHTML.slice(0, 40)}`);
}"""


def read_state(figure):
    panels, sentence = figure.evaluate(READ_STATE)
    return [re.sub(r'<g data-layer="">|</g>', "", panel) for panel in panels], sentence


def open_fragment(page, fragment):
    page.evaluate(
        """fragment => new Promise(resolve => {
            history.replaceState(null, "", "#");
            addEventListener("hashchange", () => setTimeout(resolve), {once: true});
            location.hash = fragment;
        })""",
        fragment,
    )


@pytest.mark.parametrize("chapter", list_chapters(), ids=lambda path: path.stem)
def test_each_explorer_responds_matches_python_and_fits_full_screen(visit, chapter):
    figures = run_cells(read_cells(chapter))
    explorers = {name: item for name, item in figures.items() if isinstance(item, Explorer)}
    page = visit(f"book/{chapter.stem}.html", viewport={"width": 1280, "height": 720})
    ids = page.locator("figure.explorer").evaluate_all("all => all.map(figure => figure.id)")
    assert ids == list(explorers)
    assert page.evaluate(SWEEP_EXPLORERS) == []

    for name, explorer in explorers.items():
        figure, controls = page.locator(f"figure#{name}"), explorer.controls
        for select_index in [min, max, *[random.Random(0).choice] * 3]:
            indices = {key: select_index(range(len(c.values))) for key, c in controls.items()}
            frame = explorer.render_frame(**{k: controls[k].values[i] for k, i in indices.items()})
            query = urlencode({key: controls[key].url_values[i] for key, i in indices.items()})
            open_fragment(page, f"{name}?{query}")
            expected = page.evaluate(NORMALIZE_SVG, frame.drawings), frame.sentence
            assert read_state(figure) == expected
        assert figure.evaluate(LIST_PARTS_OUTSIDE_VIEWPORT) == []


@pytest.mark.parametrize("kind", ["slider", "choice", "toggle"])
def test_each_kind_of_control_takes_real_input_under_a_subpath(visit, served, kind):
    page = visit("book/01-straight-line.html" if kind == "toggle" else PAGE, served)
    figure = wait_until_ready(page.locator(f"figure.explorer:has(.{kind})").first)
    start_state = read_state(figure)
    field = figure.locator(f".{kind} input:not(:checked)").first
    if kind == "slider":
        field.press("ArrowLeft")
    else:
        field.click()
    assert read_state(figure) != start_state
    figure.get_by_role("button", name="Reset").click()
    assert read_state(figure) == start_state


def get_playable(page):
    """Return chapter 8's main figure, and the slider that Play moves."""
    figure = wait_until_ready(page.locator("figure#signature"))
    return figure, figure.locator("[data-play] input")


def test_copied_link_opens_the_same_setting(visit, served):
    page = visit(PAGE, served, permissions=["clipboard-read", "clipboard-write"])
    figure, _ = get_playable(page)
    start = read_state(figure)
    for slider in figure.get_by_role("slider").all():
        slider.press("End")
        slider.press("ArrowLeft")
    figure.get_by_role("button", name="Copy link").click()
    expect(figure.get_by_role("button", name="Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")

    linked_figure, _ = get_playable(visit(link.removeprefix(f"{served}/"), served))
    assert read_state(linked_figure) == read_state(figure) != start


def test_an_invalid_link_opens_the_start_values(visit):
    figure, _ = get_playable(visit(PAGE))
    control = figure.locator(".control").first.get_attribute("data-name")
    fragment = f"{figure.get_attribute('id')}?{control}=<b>%&unknown=1"
    assert read_state(get_playable(visit(f"{PAGE}#{fragment}"))[0]) == read_state(figure)


def start_playing(page):
    page.clock.install(time=0)
    figure, slider = get_playable(page)
    slider.press("Home")
    page.clock.pause_at(3600)
    figure.get_by_role("button", name="Play").click()
    return figure, slider


def test_play_runs_to_the_end_and_is_announced_only_then(visit):
    page = visit(PAGE)
    figure, slider = start_playing(page)
    page.clock.run_for(1100)
    assert int(slider.input_value()) >= 2
    assert figure.locator(".sentence").get_attribute("aria-live") == "off"
    page.clock.run_for(60_000)
    assert slider.input_value() == slider.get_attribute("max")
    assert figure.locator(".sentence").get_attribute("aria-live") == "polite"
    expect(figure.get_by_role("button", name="Play")).to_be_visible()


def test_pause_keeps_the_frame(visit):
    page = visit(PAGE)
    figure, _ = start_playing(page)
    page.clock.run_for(1100)
    figure.get_by_role("button", name="Pause").click()
    paused_state = read_state(figure)
    page.clock.run_for(5000)
    assert read_state(figure) == paused_state


def test_play_advances_once_a_second_under_reduced_motion(visit):
    page = visit(PAGE, reduced_motion="reduce")
    _, slider = start_playing(page)
    page.clock.run_for(900)
    assert slider.input_value() == "0"
    page.clock.run_for(200)
    assert slider.input_value() != "0"


def test_a_link_resets_other_controls_unless_it_starts_with_an_ampersand(visit):
    page = visit(f"{PAGE}#signature?epoch=7")
    figure, _ = get_playable(page)
    open_fragment(page, "signature?&rate=1")
    assert figure.locator(".value").all_inner_texts() == ["1", "7"]
    open_fragment(page, "signature?rate=1")
    assert figure.locator(".value").all_inner_texts() == ["1", "40"]


def test_no_picture_contradicts_its_controls_while_frames_load(browser, served):
    with browser.new_page() as page:
        requests = []
        page.route("**/_frames/signature-*", lambda route: requests.append(route))
        page.goto(f"{served}/{PAGE}#signature?rate=1", wait_until="domcontentloaded")
        figure = page.locator("figure#signature")
        sentence, panel = figure.locator(".sentence"), figure.locator("svg").first
        expect(sentence).to_contain_text("Loading")
        expect(panel).to_be_hidden()
        figure.get_by_role("button", name="Reset").click()
        expect(sentence).to_contain_text("0.01")
        expect(panel).to_be_visible()

        figure.get_by_role("button", name="Play").click()
        expect(figure.get_by_role("button", name="Loading")).to_be_visible()
        requests.pop().abort()
        expect(sentence).to_contain_text("could not load")
        expect(figure.get_by_role("button", name="Play")).to_be_visible()
        expect(panel).to_be_hidden()

        page.unroute_all()
        figure.get_by_role("slider").first.press("End")
        expect(panel).to_be_visible()
        expect(sentence).to_contain_text("epoch 0")


def swipe(page, x, y, dx, dy):
    session = page.context.new_cdp_session(page)
    step_count = 10 if dx or dy else 0
    for step in range(step_count + 1):
        points = [{"x": x + dx * step / 10, "y": y + dy * step / 10}]
        event_type = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize(
    ("dx", "dy", "is_scroll"), [(3, -150, True), (60, 3, False), (0, 0, False)]
)
def test_a_drag_or_a_tap_moves_a_slider_and_a_scroll_does_not(visit, dx, dy, is_scroll):
    page = visit(PAGE, **PHONE)
    figure, slider = get_playable(page)
    slider.scroll_into_view_if_needed()
    box, start_state, start_y = slider.bounding_box(), read_state(figure), page.evaluate("scrollY")
    swipe(page, box["x"] + 20, box["y"] + box["height"] / 2, dx, dy)
    if is_scroll:
        page.wait_for_function("y => scrollY > y", arg=start_y)
        assert (slider.input_value(), read_state(figure)) == ("40", start_state)
    else:
        expect(slider).not_to_have_value("40")
        expect(figure.locator(".sentence")).to_contain_text(f"epoch {slider.input_value()} ")


def test_leaving_full_screen_returns_to_the_figure(visit):
    page = visit(PAGE, **PHONE)
    figure, _ = get_playable(page)
    figure.get_by_role("button", name="Full screen").tap()
    expect(page.locator("figure:fullscreen")).to_have_count(1)
    page.evaluate("scrollBy(0, 1000)")
    figure.get_by_role("button", name="Leave full screen").tap()
    expect(figure.get_by_role("button", name="Full screen", exact=True)).to_be_in_viewport()
