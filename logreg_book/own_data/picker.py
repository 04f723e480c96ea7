"""The notebook's panel: ipywidgets controls around an `Analysis`."""

import base64
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd
from IPython.display import HTML, display

from logreg_book.dataset import Dataset
from logreg_book.explorer.figures import is_building_site
from logreg_book.explorer.notebook import add_styles, display_widget
from logreg_book.own_data import markup
from logreg_book.own_data.analysis import (
    FILE_TYPES,
    ROLES,
    SETTINGS,
    Analysis,
    View,
    describe_error,
    describe_finding,
)
from logreg_book.own_data.arguments import Arguments
from logreg_book.own_data.markup import Markup, create_element
from logreg_book.own_data.read import Budget, read_bytes
from logreg_book.own_data.report import THRESHOLDS, Report, build_report
from logreg_book.own_data.scoring import FileDataset

_SITE_NOTE = "The panel for choosing your own file runs in this chapter's notebook."
_HINT = (
    "Upload a CSV file or a workbook, or type its path and press Enter. Some servers drop an "
    "upload over 10 MB."
)
_COLUMNS_PER_PAGE = 25


class Picker:
    """Shows the panel, and under it the results for each valid choice.

    `on_choice(data)`, if given, replaces those results with a list of strings, DataFrames and
    explorers. `data` is the Dataset that the panel now describes, or None.
    """

    def __init__(
        self,
        default_path: str | Path,
        default_target: str,
        on_choice: Callable[[Dataset], Iterable[Any]] | None = None,
    ) -> None:
        self.data: Dataset | None = None
        if is_building_site():  # a widget would load scripts from a CDN, and have no kernel
            return
        self._default_path, self._default_target = default_path, default_target
        self._on_choice, self._is_updating = on_choice, False
        self._analysis = Analysis("", b"", Budget())
        self._columns: list[View] = []
        self.inputs = _create_inputs()
        self._status, self._table = widgets.HTML(), widgets.GridBox()
        self._table.layout.grid_template_columns = "3fr 2fr 3fr 2fr 2fr"
        self._findings, self._results = widgets.VBox(), widgets.VBox()
        self._box = self._create_layout()

        self._observe(self.inputs["path"], lambda _: self._open_path())
        self._observe(self.inputs["upload"], lambda _: self._open_upload())
        self._observe(self.inputs["target"], lambda name: {"role": [name, "outcome"]})
        self._observe(self.inputs["positive"], lambda labels: {"positive": list(labels)})
        for name in SETTINGS:
            self._observe(self.inputs[name], lambda text, name=name: {"setting": [name, text]})
        self.inputs["page"].observe(lambda _: self._show_columns(), "value")
        self._update(self._open_path)

    def widget(self) -> widgets.VBox:
        return self._box

    def _ipython_display_(self) -> None:
        if is_building_site():
            display(HTML(create_element("p", create_element("em", _SITE_NOTE))))
        else:
            display_widget(self._box)

    def _create_layout(self) -> widgets.VBox:
        paths = [Path(__file__).with_name(name) for name in ("report.css", "picker.css")]
        style = create_element("style", *(Markup(p.read_text(encoding="utf-8")) for p in paths))
        inputs = self.inputs
        settings = _create_row(*(inputs[name] for name in SETTINGS))
        settings.layout.display = "none"
        toggle = widgets.Checkbox(description="Set how the file is written", indent=False)
        toggle.observe(
            lambda change: setattr(settings.layout, "display", None if change["new"] else "none"),
            "value",
        )
        box = widgets.VBox(
            [
                widgets.HTML(add_styles(style + create_element("p.hint", _HINT))),
                _create_row(inputs["path"], inputs["upload"]),
                toggle,
                settings,
                _create_row(inputs["target"], inputs["positive"]),
                *(self._status, self._findings, inputs["page"], self._table, self._results),
            ]
        )
        # The last two keep MathJax from typesetting the dollar signs in a name.
        for name in [
            "logreg-picker",
            "logreg-figure",
            "own-report",
            "tex2jax_ignore",
            "mathjax_ignore",
        ]:
            box.add_class(name)
        return box

    def _observe(self, control: Any, get_changes: Callable[..., Arguments]) -> Any:
        control.observe(lambda change: self._update(lambda: get_changes(change["new"])), "value")
        return control

    def _open_path(self) -> Arguments:
        text = self.inputs["path"].value.strip().strip('"')
        self._open_content(text or str(self._default_path), b"")
        self._open_content(self._analysis.name, read_bytes(self._analysis.name))
        return {} if text else {"target": self._default_target}

    def _open_upload(self) -> Arguments:
        self.inputs["path"].value = ""
        self._open_content(*_take_upload(self.inputs["upload"]))
        return {}

    def _open_content(self, name: str, content: bytes) -> None:
        def show_progress(fraction: float) -> None:
            if self._is_updating:
                self._status.value = create_element("p", f"Reading… {fraction:.0%}")

        self._analysis = Analysis(name, content, Budget(on_progress=show_progress))
        self._columns, self.inputs["target"].options = [], []

    def _update(self, get_changes: Callable[[], Arguments]) -> None:
        if self._is_updating:  # the panel is setting its own controls
            return
        self._is_updating, self.data = True, None
        self._status.value, status = create_element("p", "Working…"), []
        _replace_children(self._results, [])
        _replace_children(self._findings, [])
        try:
            changes = get_changes()  # may replace self._analysis
            view = self._analysis.update(changes)
            self.data = self._analysis.data
            self._show_view(view)
            status += [create_element("p", view["prompt"])] if view["prompt"] else []
            if view["error"]:
                raise ValueError(view["error"])
            if self.data is not None:
                _replace_children(self._results, self._create_results(self.data, view["call"]))
        except Exception as error:  # otherwise it would go to a log that nobody opens
            prefix = "" if isinstance(error, ValueError | OSError) else f"{type(error).__name__}: "
            status.append(create_element("p.problem", f"{prefix}{error}", role="alert"))
        finally:
            self._show_columns()
            self._status.value = create_element("h4", Path(self._analysis.name).name) + "".join(
                status
            )
            self._is_updating = False

    def _show_view(self, view: View) -> None:
        self._columns, inputs = view["columns"], self.inputs
        outcome: View = next((c for c in self._columns if c["role"] == "outcome"), {})
        inputs["target"].options = [column["name"] for column in self._columns]
        inputs["target"].value = outcome.get("name")
        inputs["positive"].options = outcome.get("labels", [])
        inputs["positive"].value = outcome.get("selected_labels", [])
        starts = range(0, len(self._columns), _COLUMNS_PER_PAGE)
        if len(starts) != len(inputs["page"].options):
            inputs["page"].options = [(f"from {start + 1}", start) for start in starts]
            inputs["page"].value = 0 if starts else None
        for name, value in view["settings"].items():
            inputs[name].value = value
        questions = [self._create_finding(finding, "p.problem") for finding in view["questions"]]
        notes = [self._create_finding(finding, "p") for finding in view["notes"]]
        _replace_children(self._findings, questions + notes)

    def _show_columns(self) -> None:
        start = self.inputs["page"].value or 0
        self.inputs["page"].layout.display = (
            "none" if len(self._columns) <= _COLUMNS_PER_PAGE else None
        )
        headings = (
            ["Column", "Use as", "Values", "Baseline", "Treat as missing"] if self._columns else []
        )
        cells = [_create_html("p.hint", heading) for heading in headings]
        for column in self._columns[start : start + _COLUMNS_PER_PAGE]:
            cells += self._create_column_cells(column)
        _replace_children(self._table, cells)

    def _create_column_cells(self, column: View) -> list[widgets.Widget]:
        name, baseline = column["name"], widgets.HTML()
        role = widgets.Dropdown(options=[(v, k) for k, v in ROLES.items()], value=column["role"])
        if column["role"] == "category" and column["labels"]:
            baseline = widgets.Dropdown(
                options=column["labels"], value=column["selected_labels"][0]
            )
            self._observe(baseline, lambda label: {"baselines": {name: label}})
        missing = widgets.Text(column["missing_text"], continuous_update=False)
        gaps = f" ({column['missing_count']:,} missing)" if column["missing_count"] else ""
        return [
            _create_html("p", name),
            self._observe(role, lambda value: {"role": [name, value]}),
            _create_html("p.hint", column["summary"] + gaps),
            baseline,
            self._observe(missing, lambda text: {"missing_text": [name, text]}),
        ]

    def _create_finding(self, finding: View, selector: str) -> widgets.HBox:
        buttons = [widgets.Button(description=action["label"]) for action in finding["actions"]]
        for button, action in zip(buttons, finding["actions"], strict=True):
            button.on_click(lambda _, action=action: self._update(lambda: action["changes"]))
        return _create_row(_create_html(selector, finding["text"]), *buttons)

    def _create_results(self, data: FileDataset, call: str) -> list[widgets.Widget]:
        reproduction = [
            _create_html("h4", "The same in Python"),
            _create_html("pre", f"data = {call}"),
        ]
        if self._on_choice:
            return [*map(_create_output, self._on_choice(data)), *reproduction]
        report = build_report(data)
        results = [_create_html("h4", "Odds ratios")]
        if report.failure:
            results.append(self._create_finding(describe_finding(report.failure), "p.problem"))
        scale = widgets.Dropdown(
            description="Scale", options=[(v, k) for k, v in markup.SCALES.items()]
        )
        results += [scale, _bind_html(scale, lambda value: markup.render_odds(report, value))]
        results += [
            _create_html("h4", "Does it predict?"),
            widgets.HTML(markup.render_metrics(report)),
        ]
        threshold = widgets.SelectionSlider(
            description="Threshold", options=THRESHOLDS.tolist(), value=0.5
        )
        if report.scores is not None:
            results += [threshold, _create_threshold_figure(report, threshold)]
        links = [_render_link(*item) for item in report.format_downloads().items()]
        results += [
            _create_html("h4", "Score another file"),
            *self._create_scorer(report, threshold),
        ]
        return [*results, _create_html("h4", "Downloads"), _create_html("p", *links), *reproduction]

    def _create_scorer(
        self, report: Report, threshold: widgets.SelectionSlider
    ) -> list[widgets.Widget]:
        upload, output = (
            widgets.FileUpload(accept=FILE_TYPES, description="New rows"),
            widgets.HTML(),
        )
        contents: list[bytes] = []

        def show_scores(_change: Any) -> None:
            if upload.value:
                contents[:] = [_take_upload(upload)[1]]
            try:
                for content in contents:
                    scored = self._analysis.score_file(report, content, threshold.value)
                    summary = create_element(
                        "p", scored["summary"], " ", _render_link("predictions.csv", scored["csv"])
                    )
                    output.value = summary + scored["preview"]
            except ValueError as error:
                output.value = create_element("p.problem", describe_error(error), role="alert")

        upload.observe(show_scores, "value")
        threshold.observe(show_scores, "value")
        return [_create_row(upload), output]


def _create_inputs() -> dict[str, Any]:
    def create_text(label: str, example: str, width: str) -> widgets.Text:
        layout = {"width": width, "max_width": "98%"}
        return widgets.Text(
            description=label,
            placeholder=example,
            continuous_update=False,
            style={"description_width": "initial"},
            layout=layout,
        )

    return {
        "path": create_text("File", "my_data.csv", "32em"),
        "upload": widgets.FileUpload(accept=FILE_TYPES),
        "target": widgets.Dropdown(description="Outcome"),
        "positive": widgets.SelectMultiple(description="Positive", rows=3),
        "page": widgets.Dropdown(description="Columns"),
        **{name: create_text(*texts, "24em") for name, texts in SETTINGS.items()},
    }


def _create_row(*children: widgets.Widget) -> widgets.HBox:
    return widgets.HBox(children, layout={"flex_flow": "row wrap", "align_items": "center"})


def _create_html(selector: str, *children: str) -> widgets.HTML:
    return widgets.HTML(create_element(selector, *children))


def _bind_html(control: Any, render: Callable[[Any], str]) -> widgets.HTML:
    output = widgets.HTML(render(control.value))
    control.observe(lambda change: setattr(output, "value", render(change["new"])), "value")
    return output


def _create_threshold_figure(report: Report, slider: widgets.SelectionSlider) -> widgets.HTML:
    histogram, frames = markup.render_histogram(report), list(markup.render_matrices(report))

    def render_frame(threshold: float) -> str:
        matrix, sentence = frames[slider.options.index(threshold)]
        parts = [histogram, matrix, create_element("p", sentence, aria_live="polite")]
        return create_element("div", *parts, style=f"--threshold:{threshold}")

    return _bind_html(slider, render_frame)


def _render_link(name: str, text: str) -> Markup:
    url = f"data:text/csv;base64,{base64.b64encode(text.encode()).decode()}"
    return create_element("a", name, href=url, download=name)


def _take_upload(upload: widgets.FileUpload) -> tuple[str, bytes]:
    """The name and content. The widget is emptied, so that the same file can be sent again."""
    if isinstance(upload.value, dict):  # ipywidgets 7
        name, file = upload.value.popitem()
        return name, file["content"]
    file, upload.value = upload.value[0], ()
    return file["name"], bytes(file["content"])


def _create_output(item: Any) -> widgets.Widget:
    if isinstance(item, pd.DataFrame):
        return _create_html("div.scroller", Markup(item.to_html(escape=True)))
    return _create_html("p", item) if isinstance(item, str) else item.create_widget()


def _replace_children(box: widgets.Box, children: list[widgets.Widget]) -> None:
    previous, box.children = box.children, children
    for child in previous:
        if isinstance(child, widgets.Box):
            _replace_children(child, [])
        child.close()
