import itertools
import json
import re
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipywidgets import Widget
from matplotlib.figure import Figure
from matplotlib.path import Path

from logreg_book import plots
from logreg_book.explorer import Choice, Explorer, LogSlider, Picture, Slider, Toggle
from logreg_book.explorer.controls import format_minus_signs
from logreg_book.explorer.markup import render_macro
from logreg_book.palette import ACCENT
from logreg_book.threshold_figure import draw_threshold


def waves(left, right):
    """A <caption>."""
    x = np.linspace(0, 6, 50)
    (line,) = left.plot(x, np.sin(x), color=ACCENT)
    left.plot(x, np.cos(x), "o", zorder=3)
    left.set(xlim=(0, 6), ylim=(-1, 1))
    note = right.annotate("here", (0.5, 0.5), (0.1, 0.1), arrowprops={"arrowstyle": "->"})

    def update(speed, shade, limit):
        line.set_ydata(np.sin(speed * x))
        note.xy = (speed / 4, 0.5)
        right.set_ylim(0, limit)
        for old in left.collections:
            old.remove()
        if shade:
            left.fill_between(x, np.sin(speed * x), color=ACCENT, zorder=0)
        return f"<b>Speed</b> {-speed}, {shade}, {limit}."

    return update


def create_waves():
    controls = {"shade": Toggle("Shade"), "limit": Choice("Limit", [1, 2])}
    return Explorer(waves, speed=Slider("Speed", [1, 2, 3], start=2), **controls)


SETTINGS = [
    {"speed": speed, "shade": shade, "limit": limit}
    for speed, shade, limit in itertools.product([1, 2, 3], [False, True], [1, 2])
]


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.lists(st.sampled_from(SETTINGS), min_size=2, max_size=5))
def test_a_frame_does_not_depend_on_the_frames_before_it(sequence):
    explorer = create_waves()
    last = [explorer.render_frame(**setting) for setting in sequence][-1]
    assert last == create_waves().render_frame(**sequence[-1])


def test_encoded_layers_decode_to_the_rendered_frames():
    explorer = create_waves()
    bundle = explorer.build_bundle()
    layers = json.loads(bundle["script"].partition(",")[2].removesuffix(");"))
    for index, setting in enumerate(SETTINGS):
        *fragments, sentence = [x["texts"][sum(x["steps"][: index + 1])] for x in layers]
        remaining = iter(fragments)
        page = re.sub("<g data-layer>.*?</g>", lambda _, f=remaining: next(f), bundle["html"])
        frame = explorer.render_frame(**setting)
        assert render_macro("shared", "panels", explorer.scene, frame.drawings) in page
        assert sentence == frame.sentence


def test_text_is_escaped_and_colours_become_variables():
    html = create_waves().build_bundle()["html"]
    assert "&lt;b&gt;Speed&lt;/b&gt; −2" in html
    assert "A &lt;caption&gt;." in html
    assert "stroke:var(--accent)" in html
    assert not re.search("#[0-9a-f]{6}", html)


def test_fragments_are_ordered_by_zorder():
    drawing = create_waves().render_frame(shade=True).drawings[0]
    offsets = [
        drawing.index(s) for s in ["fill:var(--accent)", "fill:none;stroke:var(--acc", "a3 3"]
    ]
    assert offsets == sorted(offsets)


def test_a_point_is_drawn_where_matplotlib_puts_it():
    def draw_line(ax):
        ax.plot([2, 8], [1, 9], color=ACCENT)
        ax.set(xlim=(0, 10), ylim=(0, 10))

    scene = Picture(draw_line).scene
    outline = re.search(r'accent[^>]* d="M([^"]+)"', scene.render_frame().drawings[0])[1]
    x, y, dx, dy = map(float, re.findall(r"-?[\d.]+", outline))
    expected = scene.panels[0].transData.transform([[2, 1], [8, 9]])
    drawn = np.array([[x, 240 - y], [x + dx, 240 - y - dy]])
    assert drawn == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize("style", ["-", "o"])
@pytest.mark.parametrize(("end", "clipped"), [(9.5, False), (9.99, True), (10.2, True)])
def test_only_overflowing_paths_are_clipped(style, end, clipped):
    def draw_line(ax):
        ax.plot([5, end], [5, 5], style, color=ACCENT)
        ax.set(xlim=(0, 10), ylim=(0, 10))

    element = re.search(
        r"<path[^>]*accent[^>]*>", Picture(draw_line).scene.render_frame().drawings[0]
    )
    assert ("clip-path" in element[0]) == clipped


def test_a_move_in_a_notebook_sends_only_the_picture(monkeypatch):
    *rows, picture, _ = create_waves().create_widget().children
    sent = []
    monkeypatch.setattr(Widget, "_send", lambda widget, *_, **__: sent.append(widget))
    for row, move in zip(rows, [{"index": 0}, {"value": True}, {"index": 1}], strict=True):
        row.children[0].set_state(move)
    assert sent == [picture] * 3


def test_other_artist_types_give_well_formed_svg():
    def draw_mixed_artists(first, second):
        first.imshow(np.eye(3))
        first.scatter([0, 1], [1, 2], c=[0, 1], s=[20, 90], label="a & b")
        first.legend()
        second.semilogy([1, np.nan, 1e300, 2], label="x")
        second.set(title=r"$\sigma(z)$", ylim=(1, 100))

    scene = Picture(draw_mixed_artists).scene
    root = ElementTree.fromstring(
        f"<div>{render_macro('shared', 'panels', scene, scene.render_frame().drawings)}</div>"
    )
    assert {"image", "path", "text"} <= {element.tag for element in root.iter()}


def test_an_oversized_bundle_is_rejected_by_name():
    def random_points(ax):
        (dots,) = ax.plot([0, 1], [0, 1], "o")

        def update(seed):
            dots.set_data(*np.random.default_rng(seed).random((2, 2000)))
            return "Random points."

        return update

    with pytest.raises(ValueError, match=r"random_points is .* bytes gzipped"):
        Explorer(random_points, seed=Slider("Seed", range(30))).build_bundle()


def test_a_stateful_update_is_rejected():
    def counter(ax):
        calls = itertools.count()
        return lambda step: f"Call {next(calls)}."

    with pytest.raises(ValueError, match=r"counter renders .* differently"):
        Explorer(counter, step=Slider("Step", range(3))).build_bundle()


def test_controls_round_and_validate_their_values():
    assert Slider("x", np.arange(-0.2, 0.31, 0.1)).value_labels == [
        "−0.2",
        "−0.1",
        "0",
        "0.1",
        "0.2",
        "0.3",
    ]
    assert LogSlider("x", 0.00001, 0.0001).url_values == ["0.00001", "0.00002", "0.00005", "0.0001"]
    with pytest.raises(ValueError, match=r"start must be one of values .* got 9"):
        Slider("x", range(3), start=9)
    with pytest.raises(ValueError, match="distinct"):
        Choice("x", ["a", "a"])


def test_only_minus_signs_are_replaced():
    assert format_minus_signs("-1, (-0.05), -0.00, L-2, 3-4") == "−1, (−0.05), 0.00, L-2, 3-4"


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(-30, 30), min_size=3, max_size=3))
def test_boundary_bands_match_the_predicted_probabilities(tenths):
    ax = Figure().add_subplot(xlim=(-3, 3), ylim=(-2, 2))
    w = np.array(tenths) / 10
    plots.boundary(ax)(w)
    points = np.random.default_rng(0).uniform([-3, -2], [3, 2], (200, 2))
    p = 1 / (1 + np.exp(-(w[0] + points @ w[1:])))
    expected_masks = [q > level for q in (p, 1 - p) for level in (0.5, 0.75, 0.9)]
    for band, expected in zip(ax.patches, expected_masks, strict=True):
        assert (Path(band.get_xy()).contains_points(points) & band.get_visible() == expected).all()


NOTEBOOK_CELL = """
@cache
def get_total(scale):
    return scale * data.sum()

methods = {"total": lambda scale: get_total(scale)}

def draw(ax):
    return lambda scale: f"{name}: {methods['total'](scale)} from {[int(v) for v in data]}"

explorer = Explorer(draw, scale=Slider("Scale", [1, 2]))
"""


@pytest.mark.parametrize("edit", ["data = np.array([7, 8]); name = 'new'", "data[0] = 9"])
def test_an_explorer_keeps_the_data_from_when_its_cell_ran(edit):
    namespace = {"Explorer": Explorer, "Slider": Slider, "cache": cache, "np": np}
    exec("data = np.array([1, 2]); name = 'old'" + NOTEBOOK_CELL, namespace)
    namespace["get_total"](1)
    exec(edit, namespace)
    assert namespace["explorer"].render_frame(scale=2).sentence == "old: 6 from [1, 2]"
    rerun = Explorer(namespace["draw"], scale=Slider("Scale", [1, 2]))
    assert f": {namespace['data'].sum()} from" in rerun.render_frame().sentence


def test_the_bundle_lists_frames_whose_point_is_off_the_plot():
    def draw_point(ax):
        ax.set(xlim=(0, 1), ylim=(0, 1))
        move = plots.dot(ax)

        def update(x, y):
            move(x, y)
            return f"{x}, {y}"

        return update

    controls = {"x": Slider("x", [1, 1.1]), "y": Choice("y", [-0.1, 0, np.nan, np.inf], start=0)}
    bundle = Explorer(draw_point, **controls).build_bundle()
    assert bundle["off_plot_frames"] == [0, 3, 4, 5, 7]
    assert bundle["start"] == {"x": "1", "y": "0"}


def test_limits_contain_the_finite_values():
    assert plots.get_limits([0, np.inf, np.nan], [[10]], 4, margin=0.1) == (-1, 11)
    assert plots.get_limits([2, 2]) == (1.5, 2.5)


def test_the_threshold_figure_counts_rightly_and_keeps_names_as_text():
    y, p = np.array([0, 0, 0, 1, 1]), np.array([0.1, 0.2, 0.5, 0.4, 0.9])

    def draw_panels(a, b, c, d):
        return draw_threshold([a, b, c, d], y, p, ["<b>", "$1 or $2"])

    explorer = Explorer(draw_panels, threshold=Slider("Threshold", [0.5, 0.95]))
    frame = explorer.render_frame()
    assert "gives 1 TP, 1 FN and 1 FP. Recall is 50%" in frame.sentence
    assert "&lt;b&gt;</text>" in frame.drawings[0]
    assert "$1 or $2</text>" in frame.drawings[0]
    assert "precision undefined" in explorer.render_frame(threshold=0.95).sentence
