"""The playground in Chromium, from file:// with no network."""

import json
import re

import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import logreg_core as core
from logreg_book.datasets import penguins_file
from logreg_tools.site.apps.playground import build_starter_code

ADDRESS = "book/playground.html"
CODE = build_starter_code()
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
READ_POINTS = """points => points.map(point =>
    [point.x.baseVal.value, 0 - point.y.baseVal.value, +point.href.baseVal.at(-1)])"""


def read_points(page):
    return page.locator("[data-point]").evaluate_all(READ_POINTS)


def read_weights(page):
    figure = page.locator("figure.playground[data-weights]:not([aria-busy])")
    return json.loads(figure.get_attribute("data-weights"))


def read_loss(page):
    read_weights(page)
    return float(re.search(r"loss is ([\d.]+)", page.inner_text(".playground .sentence"))[1])


def read_design_matrix(page):
    points = np.array(read_points(page))
    return core.add_bias(points[:, :2] / 100), points[:, 2]


def get_center(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click_action(page, action):
    page.click(f".playground [data-action={action}]")


def run_code(page, source):
    page.locator(".training-code").get_by_role("textbox").focus()
    page.locator(".training-code .cm-content").fill(source)
    click_action(page, "run")
    return page.locator(".training-code .result[data-status]")


def copy_link(page):
    click_action(page, "share")
    return ADDRESS + "#" + page.input_value("[name=link]").partition("#")[2]


def test_the_boundary_follows_a_drag_and_the_weights_are_newtons(visit):
    page = visit(f"{ADDRESS}#v=1&data=outlier&method=newton")
    original_points, original_weights = read_points(page), read_weights(page)
    x, y = get_center(page, "[data-point='40']")
    page.mouse.move(x, y)
    page.mouse.down()
    for offset in (30, 60):  # the button is still held
        page.mouse.move(x + offset, y - offset / 2, steps=5)
        expected = core.newton(*read_design_matrix(page)).weights[-1]
        assert_allclose(read_weights(page), expected, atol=1e-7)
    assert not np.allclose(expected, original_weights, atol=0.01)
    page.mouse.move(x + 260, y - 260)
    page.mouse.up()
    expect(page.locator(".sentence")).to_contain_text("separable")
    expect(page.locator("[data-challenge=runaway]")).to_have_attribute("data-status", "passed")

    moved_points = read_points(page)
    page.reload()
    assert read_points(page) == moved_points
    expect(page.locator("[data-challenge=runaway] .met")).to_be_visible()
    click_action(page, "undo-points")
    assert read_points(page) == original_points


def test_a_reader_loads_no_python_and_edits_points_by_keyboard(visit):
    page = visit(ADDRESS)
    assert page.workers == []
    assert page.get_attribute("[data-path=boundary]", "d")
    points = read_points(page)
    page.focus(".plot")
    for key in ["n", "ArrowRight", "Shift+ArrowUp", "l", "a"]:
        page.keyboard.press(key)
    x, y, label = points[0]
    edited = [[x + 10, y + 50, 1 - label], *points[1:]]
    assert read_points(page) == [*edited, [0, 0, 0]]
    page.keyboard.press("Delete")
    assert read_points(page) == edited
    for _ in range(5):
        page.keyboard.press("Control+z")
    assert read_points(page) == points

    X, y = read_design_matrix(page)
    expected = core.sgd(X, y, learning_rate=0.2, epochs=40, batch_size=25).weights
    assert_allclose(read_weights(page), expected[40])
    click_action(page, "rewind")
    assert read_weights(page) == [0, 0, 0]
    click_action(page, "step")
    assert_allclose(read_weights(page), expected[1])
    click_action(page, "play")
    expect(page.locator(".sentence")).to_contain_text(re.compile(r"epoch \d\d"))
    click_action(page, "play")
    expect(page.locator("[data-action=play]")).to_have_text("Play")
    page.fill("[name=rate]", "1.3")
    expect(page.locator(".sentence")).to_contain_text("overshoot")


def test_a_finger_adds_and_drags_points_and_otherwise_scrolls(visit):
    page = visit(f"{ADDRESS}#v=1&data=blank", **PHONE)
    x, y = get_center(page, ".plot")
    page.touchscreen.tap(x, y)
    (point,) = read_points(page)
    devtools = page.context.new_cdp_session(page)

    def swipe_up(x, y):
        for event, offset in [("touchStart", 0), ("touchMove", 30), ("touchMove", 60)]:
            touch = {"type": event, "touchPoints": [{"x": x, "y": y - offset}]}
            devtools.send("Input.dispatchTouchEvent", touch)
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    scroll_position = page.evaluate("scrollY")
    swipe_up(x, y)
    expect(page.locator("[data-point]")).not_to_have_attribute("y", str(-point[1]))
    assert page.evaluate("scrollY") == scroll_position
    swipe_up(x + 80, y + 80)
    page.wait_for_function("start => scrollY > start", arg=scroll_position)
    assert len(read_points(page)) == 1


def test_the_readers_code_trains_and_its_faults_lose_nothing(visit):
    page = visit(ADDRESS)
    points, (X, y) = read_points(page), read_design_matrix(page)
    result = run_code(page, CODE.replace("errors / y.size", "errors / y.size / 20"))
    expect(result).to_have_attribute("data-status", "passed")
    expected = core.sgd(X, y, learning_rate=0.01, epochs=40, batch_size=25)
    assert_allclose(read_weights(page), expected.weights[-1])
    assert read_loss(page) == round(expected.losses[-1], 3)

    expect(run_code(page, CODE.replace("- y", "- z"))).to_contain_text("line 6")
    endless = CODE.replace("    return w", "    while True: pass")
    expect(run_code(page, endless)).to_contain_text("loop")
    assert read_loss(page) == 0.552
    page.reload()
    assert read_points(page) == points
    expect(page.locator(".training-code")).to_contain_text("while True")

    flipped = run_code(page, CODE.replace("w - learning_rate", "w + learning_rate"))
    expect(flipped).to_have_attribute("data-status", "passed")
    assert read_loss(page) > 5
    assert page.get_attribute("[data-path=reference]", "d")
    assert "learning_rate" not in copy_link(page)
    click_action(page, "use-book-code")
    assert read_loss(page) == 0.552


def test_one_press_brings_in_the_readers_answers(visit):
    page = visit(ADDRESS)
    click_action(page, "answers")
    expect(page.locator(".training-code .result")).to_contain_text("not yet written my_sigmoid")
    answers = {
        "my_sigmoid": "def my_sigmoid(z):\n    return 1 / (1 + np.exp(-2 * z))",
        "my_gradient": "def my_gradient(X, y, w):\n    return X.T @ (sigmoid(X @ w) - y) / len(y)",
        "one_epoch": "def one_epoch(X, y, w, rate, size):\n"
        "    return w - rate * binary_cross_entropy_grad(X, y, w)",
    }
    for name, text in answers.items():
        item = [f"logreg-book:v1:exercise/{name}", json.dumps({"text": text, "savedAt": 1})]
        page.evaluate("item => localStorage.setItem(...item)", item)
    click_action(page, "answers")
    click_action(page, "run")
    expect(page.locator(".training-code .result")).to_have_attribute("data-status", "passed")
    # Doubling the score is the same as doubling the rate and halving the weights.
    expected = core.sgd(*read_design_matrix(page), learning_rate=0.4, epochs=40, batch_size=100)
    assert_allclose(read_weights(page), expected.weights[-1] / 2)


def test_a_files_points_enter_a_link_only_by_consent(visit):
    page = visit(ADDRESS)
    page.click(".own-file summary")
    page.set_input_files(".own-file [type=file]", penguins_file())
    page.select_option("[name=target]", "sex")
    expect(page.locator("[data-point]")).to_have_count(333)
    page.fill("[name=degree]", "2")
    private_link = copy_link(page)
    assert "data=blank" in private_link and "points" not in private_link
    assert "name" not in private_link and "=" not in page.url
    page.check("[name=share-file]")
    other_page = visit(copy_link(page))
    assert read_points(other_page) == read_points(page)
    assert other_page.input_value("[name=degree]") == "2"


def test_a_version_1_link_opens_and_a_damaged_one_changes_nothing(visit):
    link = "v=1&data=blank&method=newton&rate=0.2&batch=0&l2=0.1&n=2&points=009g0iwc81"
    page = visit(f"{ADDRESS}#{link}")
    points = [[-340, 0, 0], [340, 100, 1]]
    assert read_points(page) == points
    for fragment, message in [
        (link[:-3], "cut short"),
        (link.replace("v=1", "v=2"), "newer edition"),
        (link.replace("iw", "zz"), "damaged"),
        (link.replace("0.2", "NaN"), "“rate”"),
        (link.replace("blank", "constructor"), "does not have"),
        ("v=1&n=2001&points=" + "00000" * 2001, "limit of 2000"),
        ("v=1&n=9&points=" + "0" * 50_000, "too long"),
    ]:
        page.evaluate("fragment => { location.hash = fragment }", fragment)
        expect(page.locator(".message")).to_contain_text(message)
        assert read_points(page) == points


def test_a_challenge_is_set_up_with_its_task_and_the_plot_stays_in_view_on_a_phone(visit):
    page = visit(ADDRESS, **PHONE)
    page.tap("[data-challenge=xor] a")
    expect(page.locator(".active-task")).to_contain_text("XOR")
    page.locator("[name=degree]").evaluate("slider => slider.scrollIntoView({block: 'end'})")
    expect(page.locator(".plot")).to_be_in_viewport(ratio=0.99)
    page.fill("[name=degree]", "2")
    expect(page.locator("[data-challenge=xor]")).to_have_attribute("data-status", "passed")


def test_a_second_tab_or_a_link_never_loses_points(visit):
    page = visit(ADDRESS)
    page.press(".plot", "a")
    points = read_points(page)
    second_tab = page.context.new_page()
    second_tab.goto(f"{page.url.rstrip('#')}#v=1&data=separable")
    expect(page.locator("[data-point]")).to_have_count(40)
    click_action(second_tab, "undo-points")
    assert read_points(second_tab) == points
