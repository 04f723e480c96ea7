"""The classes that chapters use: `Explorer`, and the static `Picture` in the same style."""

import os
from collections.abc import Callable
from typing import Any

from IPython.display import display

from logreg_book.explorer import notebook, precomputed
from logreg_book.explorer.controls import Control
from logreg_book.explorer.scene import Frame, Scene
from logreg_book.explorer.snapshot import snapshot_function


def is_building_site() -> bool:
    return os.environ.get("LOGREG_BOOK_SITE") == "1"


class Picture:
    """A figure with no controls.

    `draw` gets one matplotlib Axes for each of its parameters. Its docstring is the caption.
    """

    def __init__(self, draw: Callable[..., Any], *, height: int = 240) -> None:
        self.draw = snapshot_function(draw)
        self.scene = Scene(self.draw, height)
        self.name, self.caption = self.scene.name, self.scene.caption

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        if is_building_site():
            return {precomputed.MIME_TYPE: precomputed.build_picture_bundle(self.scene)}
        html = notebook.render_picture(self.scene)
        return {"text/html": html, "text/plain": notebook.RUN_INSTRUCTION}


class Explorer(Picture):
    """A figure with controls.

    `draw` draws the static artists and returns `update`. That takes one argument for each control,
    updates the other artists, and returns a sentence that describes the frame. With `stacked`, the
    panels are laid out vertically even on a wide screen.
    """

    def __init__(
        self,
        draw: Callable[..., Callable[..., str]],
        *,
        height: int = 240,
        stacked: bool = False,
        **controls: Control,
    ) -> None:
        super().__init__(draw, height=height)
        if not callable(self.scene.update):
            raise TypeError(f"{self.name} must end with `return update`.")
        self.stacked = stacked
        self.controls = controls

    def render_frame(self, **values: Any) -> Frame:
        """Render the frame for `values`. An omitted control takes its start value."""
        start_values = {name: control.start_value for name, control in self.controls.items()}
        return self.scene.render_frame(**start_values | values)

    def create_widget(self) -> Any:
        """Return the explorer as an ipywidgets box."""
        return notebook.create_widget(self.scene, self.controls, self.stacked)

    def build_bundle(self) -> dict[str, Any]:
        """Precompute every frame for the site."""
        return precomputed.build_bundle(self.scene, self.controls, self.stacked)

    def _ipython_display_(self) -> None:
        if is_building_site():
            display({precomputed.MIME_TYPE: self.build_bundle()}, raw=True)
        else:
            notebook.display_widget(self.create_widget())
