"""A figure's panels, drawn once and then redrawn only where an artist has changed."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from cycler import cycler
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.spines import Spine
from matplotlib.text import Annotation

from logreg_book.explorer.controls import format_minus_signs
from logreg_book.explorer.svg import SvgRenderer
from logreg_book.palette import ACCENT, BLUE, FAINT, GREEN, INK, MUTED, ORANGE, PAPER

PANEL_WIDTH = 340  # in pixels: text is legible when a phone shows the whole panel

STYLE: dict[Any, Any] = {
    "font.size": 12,
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.facecolor": "none",
    "axes.labelcolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=[ACCENT, GREEN, BLUE, ORANGE, MUTED]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlepad": 9,
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "grid.color": FAINT,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "lines.markeredgecolor": PAPER,
    "lines.markeredgewidth": 0.6,
    "lines.solid_capstyle": "round",
    "xtick.color": MUTED,
    "xtick.labelsize": 11,
    "xtick.major.size": 3,
    "xtick.major.width": 0.6,
    "ytick.color": MUTED,
    "ytick.labelsize": 11,
    "ytick.major.size": 3,
    "ytick.major.width": 0.6,
}

# A fragment's position in its panel's drawing order: z-order, then rank within that z-order.
OrderKey = tuple[float, int]


@dataclass(frozen=True)
class Frame:
    """The output for one setting: SVG fragments for each panel, and a sentence."""

    panels: list[dict[OrderKey, str]]
    sentence: str

    @property
    def drawings(self) -> list[str]:
        return ["".join(fragments.values()) for fragments in self.panels]


class Scene:
    """Calls `draw` with one Axes for each of its parameters, and keeps the `update` it returns."""

    width = PANEL_WIDTH

    def __init__(self, draw: Callable[..., Any], height: int) -> None:
        count = len(inspect.signature(draw).parameters)
        self.name, self.height = draw.__name__, height
        self.caption = " ".join((inspect.getdoc(draw) or "").split())
        self.figure = Figure(figsize=(count * self.width / 72, height / 72), dpi=72)
        self._renderer = SvgRenderer(count * self.width, height)
        self._fragment_cache: dict[Artist, tuple[Any, str]] = {}
        with matplotlib.rc_context(STYLE):
            self.panels = [self.figure.add_subplot(1, count, n + 1) for n in range(count)]
            for axes in self.panels:
                axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
            self.update = draw(*self.panels)
            for index, axes in enumerate(self.panels):
                self._position_panel(axes, index)

    def render_frame(self, **values: Any) -> Frame:
        sentence = self.update(**values) if self.update else ""
        if not isinstance(sentence, str):
            raise TypeError(f"update must return a sentence (str), got {type(sentence).__name__}.")
        panels = [self._render_panel(axes, index) for index, axes in enumerate(self.panels)]
        return Frame(panels, format_minus_signs(sentence))

    def get_panel_label(self, index: int) -> str:
        """Return the panel's accessible name."""
        axes = self.panels[index]
        axis_labels = " against ".join(filter(None, [axes.get_ylabel(), axes.get_xlabel()]))
        return ": ".join(filter(None, [axes.get_title("left"), axis_labels])) or self.name

    def has_point_off_plot(self) -> bool:
        """Whether the last frame has a one-point line, such as `plots.dot`, outside the limits.

        A NaN coordinate hides a point on purpose, and does not count.
        """
        for axes in self.panels:
            for line in axes.lines:
                points = np.asarray(line.get_xydata())
                if len(points) == 1 and line.get_visible() and not np.isnan(points).any():
                    x, y = line.get_transform().transform(points)[0]
                    if not axes.bbox.padded(0.5).contains(x, y):
                        return True
        return False

    def _position_panel(self, axes: Axes, index: int) -> None:
        """Use fixed margins, so that panels align, unless the y labels need a wider one."""
        left, bottom, right, top = (46.0, 40, 12, 28) if axes.axison else (6.0, 6, 6, 28)
        if axes.axison:
            axes.xaxis.get_tightbbox(self._renderer)  # creates the ticks while STYLE applies
            if labels := axes.yaxis.get_tightbbox(self._renderer):
                left = min(max(left, labels.width + 4), self.width / 2)
        width, height = self.figure.bbox.size
        origin = (index * self.width + left) / width, bottom / height
        size = (self.width - left - right) / width, 1 - (bottom + top) / height
        axes.set_position((*origin, *size))

    def _render_panel(self, axes: Axes, index: int) -> dict[OrderKey, str]:
        axes.apply_aspect()
        clip_path = self._renderer.set_clip_box(f"{self.name}-panel{index}", axes.bbox.bounds)
        fragments = {(-1e9, 0): clip_path}
        limits = axes.viewLim.bounds
        ranks: dict[float, int] = {}
        for artist in sorted(axes.get_children(), key=lambda artist: artist.zorder):
            if artist is axes.patch or (not axes.axison and isinstance(artist, Axis | Spine)):
                continue
            # Assigning to Annotation.xy does not set `stale`.
            state = limits, tuple(artist.xy) if isinstance(artist, Annotation) else None
            if artist.stale or self._fragment_cache.get(artist, (None,))[0] != state:
                self._renderer.flush()  # discards the partial output of a failed draw
                artist.draw(self._renderer)
                self._fragment_cache[artist] = state, self._renderer.flush()
                artist.stale = False
            rank = ranks[artist.zorder] = ranks.get(artist.zorder, 0) + 1
            fragments[artist.zorder, rank] = self._fragment_cache[artist][1]
        return fragments
