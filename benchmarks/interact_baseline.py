"""Run in a chapter's kernel: after `install`, each explorer is displayed through `interact`."""

import functools
import gc
from typing import Any

from IPython import get_ipython
from IPython.display import display
from ipywidgets import interact

from logreg_book.explorer import Explorer, notebook
from logreg_book.explorer.scene import Scene


def display_with_interact(explorer: Explorer, keep_figure: bool) -> None:
    """The same controls, `draw` and `update`; the inline backend draws the figure as a PNG."""
    cache_type = type(functools.cache(print))
    caches: list[Any] = [
        value
        for value in gc.get_objects()
        if type(value) is cache_type and value.__module__ == "__main__"
    ]

    def count_misses() -> int:
        return sum(cache.cache_info().misses for cache in caches)

    def redraw(**values: Any) -> None:
        previous_misses = count_misses()
        scene = explorer.scene
        if not keep_figure:
            scene = Scene(explorer.draw, scene.height)
        sentence = scene.update(**values)
        display(scene.figure)
        print(sentence, "[trained]" if count_misses() > previous_misses else "[cached]")

    inputs = {name: notebook.create_input(control) for name, control in explorer.controls.items()}
    interact(redraw, **inputs)


def install(keep_figure: bool) -> None:
    get_ipython().run_line_magic("matplotlib", "inline")
    Explorer._ipython_display_ = lambda self: display_with_interact(self, keep_figure)
