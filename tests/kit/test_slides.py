"""The decks, opened from a directory with the network off, and driven as a teacher would."""

from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from logreg_tools.errors import UserError
from logreg_tools.files import write_files
from logreg_tools.kit.slides import build_slide_files, render_deck
from logreg_tools.source.claims import strip_claims
from logreg_tools.source.pages import ROOT, read_blocks
from logreg_tools.source.quiz import parse_quiz

DECKS = ["class-1.html", "class-2.html"]
MIN_TEXT_SIZE, MIN_LABEL_SIZE = 24, 17  # pixels, of 720

MEASURE_SLIDE = Path(__file__).with_name("measure_slide.js").read_text("utf-8")
READ_SETTING = Path(__file__).with_name("read_setting.js").read_text("utf-8")


@pytest.fixture(scope="module")
def slides(built_site, tmp_path_factory):
    """The decks, beside the site as they are in the kit."""
    directory = tmp_path_factory.mktemp("слайды 1")
    (directory / "site").symlink_to(built_site.directory)
    write_files(directory / "slides", build_slide_files(built_site))
    return directory / "slides"


def go_to_slide(tab, selector):
    tab.wait_for_function("Reveal.isReady()")
    tab.locator(selector).first.evaluate(
        "e => Reveal.slide(Reveal.getSlides().indexOf(e.closest('section')))"
    )
    return tab.locator("section.present")


def get_indices(tab):
    return tab.evaluate("[Reveal.getIndices().h, Reveal.getIndices().f]")


@pytest.mark.parametrize("name", DECKS)
def test_every_step_fits_is_legible_and_shows_its_setting(slides, open_offline, name):
    with open_offline(slides / name) as tab:
        tab.wait_for_function("Reveal.isReady()")
        slide, steps, faults = tab.locator("section.present"), [], []
        while get_indices(tab) not in [step for step, _ in steps]:
            figure, picture = slide.locator("figure.explorer"), None
            if figure.count():
                slide.locator("figure.ready").wait_for()
                step = slide.locator("[data-setting]:is(:not(.fragment), .visible)").last
                expected = dict(parse_qsl(step.get_attribute("data-setting")))
                assert expected.items() <= figure.evaluate(READ_SETTING).items()
                picture = figure.locator(".panels").inner_html()
                assert picture != steps[-1][1]
            metrics = tab.evaluate(MEASURE_SLIDE)
            is_too_small = metrics["words"] < MIN_TEXT_SIZE or metrics["labels"] < MIN_LABEL_SIZE
            if metrics["faults"] or is_too_small:
                faults.append((slide.locator("h2").inner_text(), metrics))
            assert slide.locator("aside.notes").text_content().strip()
            steps.append((get_indices(tab), picture))
            tab.keyboard.press("PageDown")
        assert faults == []
        assert tab.evaluate("Reveal.isLastSlide()")


def test_a_slider_takes_the_mouse_and_the_arrows_but_not_the_clicker(slides, open_offline):
    with open_offline(slides / DECKS[1]) as tab:
        slide = go_to_slide(tab, "#signature")
        slide.locator("figure.ready").wait_for()
        sentence, start = slide.locator(".sentence"), get_indices(tab)
        for move in [
            slide.get_by_label("Epoch", exact=True).click,
            lambda: tab.keyboard.press("ArrowRight"),
            lambda: tab.keyboard.press("ArrowLeft"),
        ]:
            before = sentence.inner_text()
            move()
            expect(sentence).not_to_have_text(before)
            assert get_indices(tab) == start
        tab.keyboard.press("PageDown")
        assert get_indices(tab) == [start[0], 0]

        slide.get_by_label("Epoch", exact=True).click()
        tab.keyboard.press("Escape")
        tab.keyboard.press("ArrowRight")
        assert get_indices(tab) == [start[0], 1]
        assert not tab.evaluate("Reveal.isOverview()")

        slide.get_by_role("button", name="Play").click()
        expect(slide.get_by_role("button", name="Pause")).to_be_visible()


def test_a_vote_shows_the_chapters_answer_on_the_next_key(slides, open_offline):
    texts = [b.text for b in read_blocks(ROOT / "book" / "02-odds.md") if b.kind == "quiz"]
    with open_offline(slides / DECKS[0]) as tab:
        slide = go_to_slide(tab, ".vote")
        question = slide.locator(".ask").inner_text()
        quizzes = [parse_quiz(strip_claims(text)) for text in texts]
        (quiz,) = [item for item in quizzes if item.question.split() == question.split()]
        options = slide.locator(".vote li")
        assert options.all_inner_texts() == [option.text for option in quiz.options]

        def get_border_colours():
            return options.evaluate_all("all => all.map(e => getComputedStyle(e).borderColor)")

        before = get_border_colours()
        assert len(set(before)) == 1
        expect(slide.locator(".verdict")).to_be_hidden()
        tab.keyboard.press("Space")
        expect(slide.locator(".verdict")).to_be_visible()
        is_marked = [new != old for new, old in zip(get_border_colours(), before, strict=True)]
        assert is_marked == [option.is_correct for option in quiz.options]


def test_a_question_asked_alone_comes_just_before_its_figure(slides, open_offline):
    with open_offline(slides / DECKS[0]) as tab:
        slide = go_to_slide(tab, ".is-ask")
        expect(slide.locator(".predict")).to_be_visible()
        expect(slide.locator("figure")).to_have_count(0)
        tab.keyboard.press("PageDown")
        expect(slide.locator("figure.explorer")).to_be_visible()


def test_the_speakers_window_follows_the_deck(slides, open_offline):
    with open_offline(slides / DECKS[0]) as tab:
        tab.wait_for_function("Reveal.isReady()")
        with tab.expect_popup() as popup:
            tab.keyboard.press("s")
        notes = popup.value.locator(".speaker-controls-notes .value")
        expect(notes).to_contain_text("Press S for these notes")
        go_to_slide(tab, "#launch")
        expect(notes).to_contain_text("Challenger")
        preview = popup.value.frame_locator("#current-slide iframe")
        expect(preview.locator("section.present #launch")).to_be_visible()


def test_the_speakers_window_leaves_the_deck_where_it_is(slides, open_offline):
    with open_offline(slides / DECKS[0]) as tab:
        go_to_slide(tab, "#two_stages")
        tab.keyboard.press("PageDown")
        indices = get_indices(tab)
        tab.evaluate("Reveal.on('slidechanged', () => { window.hasMoved = true })")
        with tab.expect_popup() as popup:
            tab.keyboard.press("s")
        preview = popup.value.frame_locator("#current-slide iframe")
        expect(preview.locator("section.present #two_stages")).to_be_visible()
        tab.keyboard.press("PageDown")  # this message is delivered after any from the preview
        expect(preview.locator("section.present .fragment.visible")).to_have_count(2)
        assert get_indices(tab) == [indices[0], indices[1] + 1]
        assert not tab.evaluate("window.hasMoved")


@pytest.mark.parametrize("name", DECKS)
def test_the_playground_slide_takes_a_point_and_then_the_clicker(slides, open_offline, name):
    with open_offline(slides / name) as tab:
        playground = go_to_slide(tab, "iframe").frame_locator("iframe").locator("figure.playground")
        indices, plot = get_indices(tab), playground.locator(".plot")
        for part in [plot, playground.locator(".sentence"), playground.get_by_text("Play").first]:
            expect(part).to_be_in_viewport(ratio=0.99)
        point_count = playground.locator("[data-point]").count()
        assert (point_count == 0) == (name == DECKS[0])
        plot.click(position={"x": 90, "y": 60})
        expect(playground.locator("[data-point]")).to_have_count(point_count + 1)
        tab.keyboard.press("PageDown")
        tab.wait_for_function("index => Reveal.getIndices().h > index", arg=indices[0])


def test_tab_goes_to_the_current_slides_controls(slides, open_offline):
    with open_offline(slides / DECKS[0]) as tab:
        slide = go_to_slide(tab, "#two_stages")
        tab.keyboard.press("Tab")
        expect(slide.locator("input").first).to_be_focused()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("::quiz words that no question has", "got 0"),
        ("::quiz e", r"got [2-9]"),
        ("::predict renamed", "::ask renamed must match one block"),
        ("::ask renamed", "::ask renamed must match one block"),
        ("::ask signature\n::at rate=1", "is not valid here"),
        ("::exercise renamed", "::exercise renamed must match one block"),
        ("::explorer signature\n::at rate=0.0123", "no value '0.0123'"),
        ("::explorer signature\n::at speed=1", "no control 'speed'"),
        ("::explorer signature\n::at rate=1 panels 3", "panels 1 to 2"),
        ("::explorer signature\n\n## Again\n\n::explorer signature", "twice"),
        ("::at rate=1", "is not valid here"),
        ("# 99-gone", "no page named '99-gone'"),
    ],
)
def test_an_invalid_reference_is_rejected(built_site, tmp_path, source, message):
    path = tmp_path / "mine.md"
    path.write_text(f"# 08-sgd\n\n## A slide\n\n{source}\n", encoding="utf-8")
    with pytest.raises(UserError, match=f"mine.md.*{message}"):
        render_deck(built_site, path)


@pytest.mark.parametrize(
    "source",
    ["::explorer signature\nNotes: Hush", "Notes:\nHush\n\n## Next\n::explorer signature"],
)
def test_a_slide_needs_no_blank_lines(built_site, tmp_path, source):
    path = tmp_path / "mine.md"
    path.write_text(f"# 08-sgd\n## A slide\n{source}", encoding="utf-8")
    slides = BeautifulSoup(render_deck(built_site, path), "html.parser")
    assert slides.select_one("figure#signature")
    assert "Hush" in slides.select_one("aside.notes").text
    assert "Notes:" not in slides.text
