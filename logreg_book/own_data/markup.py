"""A report as HTML, for both the notebook's panel and the page. `report.css` styles it."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np

from logreg_book.own_data.report import THRESHOLDS, Report, describe_threshold, format_number
from logreg_book.reference_core import sigmoid

SCALES = {"unit": "Per unit", "deviation": "Per standard deviation"}
_TICK_RATIOS = np.array([1.01, 1.1, 1.5, 2, 5, 10, 100])
_AXIS_TICK_SPAN = 2.4  # from the centre to either end
_BIN_EDGES = np.linspace(0, 1, 26)
_OUTCOMES = [("TN", "cleared"), ("FP", "false alarms"), ("FN", "missed"), ("TP", "caught")]


class Markup(str):
    """Text that is already HTML."""


def create_element(selector: str, *children: Any, **attributes: Any) -> Markup:
    """An element from a selector such as "p.hint". Children that are not Markup are escaped."""
    tag, *classes = selector.split(".")
    attributes |= {"class": " ".join(filter(None, classes))} if classes else {}
    pairs = (f' {k.replace("_", "-")}="{escape(str(v))}"' for k, v in attributes.items())
    content = (child if isinstance(child, Markup) else escape(str(child)) for child in children)
    return Markup(f"<{tag}{''.join(pairs)}>{''.join(content)}</{tag}>")


_el = create_element


def render_table(caption: str, table: Sequence[Sequence[Any]], kind: str) -> Markup:
    """A header and rows. The first cell of each row labels it."""
    header, *rows = table
    body = (
        _el("tr", _el("th", row[0], scope="row"), *(_el("td", c) for c in row[1:])) for row in rows
    )
    head = _el("tr", *(_el("th", name, scope="col") for name in header))
    element = _el(f"table.{kind}", _el("thead", head), _el("tbody", *body), aria_label=caption)
    return _el("div.scroller", element, tabindex=0, role="group", aria_label=caption)


def render_odds(report: Report, scale: str) -> Markup:
    """The odds ratios as a table with a forest plot in it, on a logarithmic axis."""
    logs, steps = (
        report.get_log_odds_ratios(scale == "deviation"),
        report.get_steps(scale == "deviation"),
    )
    spacings = np.log(_TICK_RATIOS)
    fitting = spacings[spacings * _AXIS_TICK_SPAN >= np.abs(logs).max()]
    spacing = fitting.min(initial=spacings[-1])

    def format_position(value: float) -> str:
        return f"{50 + 50 * np.clip(value / spacing / _AXIS_TICK_SPAN, -1, 1):.2f}%"

    ticks = (
        _el(
            f"span.tick{abs(k)}",
            f"{np.exp(k * spacing):.3g}".replace("1e+04", "10,000"),
            style=f"left:{format_position(k * spacing)}",
        )
        for k in range(-2, 3)
    )
    negative, positive = report.data.class_names
    sides = _el(
        "div.sides", _el("span.negative", f"← {negative}"), _el("span.positive", f"{positive} →")
    )
    axis = _el("div.axis", sides, _el("div.ticks", *ticks), aria_hidden="true")
    interval = [] if report.failure else [" ", _el("small", "95% interval")]
    heading = _el("span.ratio", _el("strong", "Odds ratio"), *interval)
    rows: list[list[Any]] = [["Feature", Markup(_el("span.unseen", "Plot") + axis), heading]]
    for name, row, step in zip(report.data.feature_names, logs, steps, strict=True):
        with np.errstate(over="ignore"):
            ratio, *ends = map(format_number, np.exp(row))
        side = "positive" if row.min() > 0 else "negative" if row.max() < 0 else "unsure"
        style = ";".join(
            f"--{k}:{format_position(v)}"
            for k, v in zip(["at", "low", "high"], [row[0], row.min(), row.max()], strict=True)
        )
        plot = _el(f"div.forest.{side}", _el("i"), _el("b"), style=style, aria_hidden="true")
        label = _el(
            "span", name, *([" ", _el("small", f"per {format_number(step)}")] if step != 1 else [])
        )
        value = _el(
            "span.ratio",
            _el("strong", ratio),
            *([" ", _el("small", " to ".join(ends))] if ends else []),
        )
        rows.append([label, plot, value])
    caption = report.get_odds_caption()
    table = render_table(caption, rows, "odds")
    notes = (_el("p.caption", text) for text in describe_odds(report, logs[0, 0], steps[0]))
    return _el("div", _el("p.caption", caption), table, *notes)


def describe_odds(report: Report, log_ratio: float, step: float) -> Iterable[str]:
    """The plot's key, the first feature's odds ratio in words, and any small-sample warning."""
    data, name = report.data, report.data.feature_names[0]
    if not report.failure:
        yield "A filled dot's interval excludes 1. A hollow dot's includes 1, or no effect."
    change = f"raising {name!r} by {format_number(step)}"
    if name in data.indicators:
        column, label = data.indicators[name]
        change = f"changing {column!r} from {data.labels[column][0]!r} to {label!r}"
    with np.errstate(over="ignore"):
        ratio = format_number(np.exp(log_ratio))
    yield (
        f"In this model, with any other features fixed, {change} multiplies the odds of "
        f"{data.class_names[1]!r} by {ratio}."
    )
    row_count, minimum = np.bincount(data.y).min(), 10 * len(data.feature_names)
    if row_count < minimum:
        yield (
            f"Treat these results as rough: the rarer outcome is in {row_count:,} of the rows. "
            f"A common rule asks for ten for each feature, here {minimum:,}."
        )


def render_metrics(report: Report) -> Markup:
    caption = _el("p.caption", report.get_metrics_caption())
    if not (table := report.get_metrics_table()):
        return caption
    rows = [
        table[0],
        *([name, *(f"{value:.3f}" for value in values)] for name, *values in table[1:]),
    ]
    return _el("div", caption, render_table("Cross-validated metrics", rows, "metrics"))


def render_histogram(report: Report) -> Markup:
    """Class 1 above the axis and class 0 below it. An ancestor's --threshold moves the line."""
    assert report.scores is not None
    p, y = sigmoid(report.scores), report.data.y
    shares = [np.histogram(p[y == label], _BIN_EDGES)[0] / np.sum(y == label) for label in (0, 1)]

    def render_class(label: int, marker: str, side: str) -> Markup:
        bars = (_el("i", style=f"height:{share / np.max(shares):.1%}") for share in shares[label])
        return _el(
            f"div.bars.{side}", *bars, _el("span", f"{marker} {report.data.class_names[label]}")
        )

    classes = [render_class(1, "▲", "positive"), render_class(0, "●", "negative")]
    label = "Histograms of the cross-validated probabilities, one for each outcome"
    return _el("div.histogram", _el("div.flagged"), *classes, role="img", aria_label=label)


def render_matrices(report: Report) -> Iterable[tuple[Markup, str]]:
    """For each threshold, the confusion matrix in scikit-learn's layout, and a sentence."""
    names = report.data.class_names
    head = _el(
        "tr", _el("td"), *(_el("th", _el("small", "predicted"), " ", n, scope="col") for n in names)
    )
    for threshold, counts in zip(THRESHOLDS, report.count_predictions().tolist(), strict=True):
        rows = []
        for label, side in enumerate(["negative", "positive"]):
            cells = [_el("th", _el("small", "truly"), " ", names[label], scope="row")]
            for index in (2 * label, 2 * label + 1):
                share = counts[index] / sum(counts[2 * label : 2 * label + 2])
                parts = [_el("strong", f"{counts[index]:,}"), " ", " · ".join(_OUTCOMES[index])]
                cells.append(_el(f"td.{side}", *parts, style=f"--share:{share:.2f}"))
            rows.append(_el("tr", *cells))
        table = _el(
            "table.matrix", _el("thead", head), _el("tbody", *rows), aria_label="Confusion matrix"
        )
        yield table, describe_threshold(threshold, counts, names[1])
