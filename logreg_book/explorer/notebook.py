"""The Jupyter host: ipywidgets controls that call `update` and replace one HTML widget."""

import traceback
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from traitlets import Bool, Int

from logreg_book.explorer.controls import Control, Slider, Toggle
from logreg_book.explorer.markup import render_macro
from logreg_book.explorer.scene import Scene

RUN_INSTRUCTION = "To bring this figure back, choose Run All Cells from the Run menu."
_WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def display_widget(widget: widgets.Widget) -> None:
    """Display `widget`, with `RUN_INSTRUCTION` as the fallback wherever it cannot be rendered."""
    style = render_macro("notebook", "stale_widget_style", RUN_INSTRUCTION)
    display({"text/html": style}, raw=True)
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display({_WIDGET_MIME_TYPE: view, "text/plain": RUN_INSTRUCTION}, raw=True)


def add_styles(html: str) -> str:
    """Wrap trusted `html` in the figures' style sheet and palette."""
    return render_macro("notebook", "styled", html)


def render_picture(scene: Scene) -> str:
    drawings = scene.render_frame().drawings
    return add_styles(render_macro("notebook", "picture", scene, drawings, RUN_INSTRUCTION))


def create_widget(scene: Scene, controls: dict[str, Control], stacked: bool) -> widgets.VBox:
    inputs = {name: create_input(control) for name, control in controls.items()}
    output = widgets.HTML()
    drawings: list[str] = []

    def redraw(_change: Any = None) -> None:
        nonlocal drawings
        sentence = message = ""
        try:
            frame = scene.render_frame(**{name: widget.value for name, widget in inputs.items()})
            drawings, sentence = frame.drawings, frame.sentence
        except Exception as error:  # ipywidgets would only log it
            message = _format_error(error)
        output.value = render_macro(
            "notebook", "frame", scene, drawings, stacked, sentence, message
        )

    def reset_inputs(_button: widgets.Button) -> None:
        for name, control in controls.items():
            inputs[name].value = control.start_value

    rows = []
    for name, widget in inputs.items():
        widget.observe(redraw, names="value")
        rows.append([widget, _create_play_button(widget)] if controls[name].play else [widget])
    rows[-1].append(widgets.Button(description="Reset").add_class("reset"))
    rows[-1][-1].on_click(reset_inputs)
    redraw()
    caption = widgets.HTML(add_styles(render_macro("notebook", "caption", scene)))
    boxes = [widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
    return widgets.VBox([*boxes, output, caption]).add_class("logreg-explorer")


# By default the kernel echoes each change to the browser, which delays the frame's message.
class _Checkbox(widgets.Checkbox):
    value = Bool().tag(sync=True, echo_update=False)


class _Slider(widgets.SelectionSlider):
    index = Int().tag(sync=True, echo_update=False)


class _Buttons(widgets.ToggleButtons):
    index = Int(None, allow_none=True).tag(sync=True, echo_update=False)


def create_input(control: Control) -> Any:
    arguments = {"description": control.label, "value": control.start_value}
    if isinstance(control, Toggle):
        return _Checkbox(**arguments, indent=False)
    options = list(zip(control.value_labels, control.values, strict=True))
    if isinstance(control, Slider):
        return _Slider(**arguments, options=options)
    return _Buttons(**arguments, options=options, style={"button_width": "auto"})


def _create_play_button(slider: widgets.SelectionSlider) -> widgets.Play:
    last_index = len(slider.options) - 1
    play = widgets.Play(value=slider.index, max=last_index, interval=150, show_repeat=False)
    widgets.jslink((play, "value"), (slider, "index"))
    return play


def _format_error(error: Exception) -> str:
    """Return the error's message and the line of `update` in its traceback."""
    calls = traceback.extract_tb(error.__traceback__)
    lines = [f"\nin update, line {c.lineno}: {c.line}" for c in calls if c.name == "update"]
    return f"{type(error).__name__}: {error}{''.join(lines[:1])}"
