"""A matplotlib renderer that writes small SVG fragments.

matplotlib's own SVG renderer shares definitions between artists and writes six decimals. Here each
artist's fragment is self-contained, so that it can be replaced, and colours are CSS variables.
"""

import base64
import io
import math
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.image import imsave
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import NDArray

from logreg_book.explorer.controls import format_minus_signs
from logreg_book.explorer.path_data import format_path_data, get_bounds
from logreg_book.palette import LIGHT

_VARIABLES = {colour: f"var(--{name})" for name, colour in LIGHT.items()}
_VARIABLES["#000000"] = "var(--ink)"
_FLIP_Y = np.diag([1.0, -1, 1])
_ANCHORS = {"center": ("middle", 0.5), "right": ("end", 1.0)}
_MEAN_CHARACTER_WIDTH = 0.5  # in ems; only for layout, since the browser renders the text


class SvgRenderer(RendererBase):
    """Buffers what artists draw, at one pixel per point, until `flush` returns it."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height = width, height
        self._flip = Affine2D().scale(1, -1).translate(0, height).get_matrix()
        self._clip_id, self._clip_box = "", (0.0, 0.0, width, height)
        self._parts: list[str] = []
        self._open_style = ""

    def set_clip_box(self, name: str, bounds: tuple[float, float, float, float]) -> str:
        """Clip later drawing to `bounds`, and return the clipPath element with the id `name`."""
        x, bottom, width, height = bounds
        y = self.height - bottom - height
        self._clip_id, self._clip_box = name, (x, y, x + width, y + height)
        return (
            f'<clipPath id="{name}"><rect x="{x:.1f}" y="{y:.1f}" '
            f'width="{width:.1f}" height="{height:.1f}"/></clipPath>'
        )

    def flush(self) -> str:
        self._close_path()
        fragment, self._parts = "".join(self._parts), []
        return fragment

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        # Clipping a line to the canvas keeps a diverging run's coordinates small.
        canvas = (-9, -9, self.width + 9, self.height + 9) if rgbFace is None else None
        path = path.cleaned(
            Affine2D(self._flip @ transform.get_matrix()),
            remove_nans=True,
            clip=canvas,
            simplify=rgbFace is None and path.codes is None,
            curves=True,
        )
        if path_data := format_path_data(path):
            self._add_path(gc, rgbFace, path_data, get_bounds(path))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        marker = marker_path.cleaned(Affine2D(_FLIP_Y @ marker_trans.get_matrix()), curves=True)
        positions = trans.transform(path.vertices) * (1, -1) + (0, self.height)
        positions = positions[(np.abs(positions) < self.width + self.height).all(axis=1)]
        if len(positions) and (path_data := format_path_data(marker, relative=True)):
            markers = "".join([f"M{x:g} {y:g}{path_data}" for x, y in positions.round(1).tolist()])
            bounds = get_bounds(marker) + np.concatenate(
                [positions.min(axis=0), positions.max(axis=0)]
            )
            self._add_path(gc, rgbFace, markers, bounds)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath:  # drawn as outlines, since a browser cannot set mathtext
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        anchor, fraction = _ANCHORS.get(mtext.get_ha() if mtext else "left", ("", 0.0))
        offset = fraction * self.get_text_width_height_descent(s, prop, False)[0]
        x, y = (
            x + offset * math.cos(math.radians(angle)),
            y - offset * math.sin(math.radians(angle)),
        )
        colour = _format_colour(*gc.get_rgb()[:3])
        style = f"fill:{colour};font-size:{prop.get_size_in_points():g}px"
        style += ";font-weight:600" if prop.get_weight() not in ("normal", 400) else ""
        style += ";stroke:none" if colour == "var(--paper)" else ""  # no halo
        attributes = f'x="{x:.1f}" y="{y:.1f}"'
        attributes += f' text-anchor="{anchor}"' if anchor else ""
        attributes += f' transform="rotate({-angle:g} {x:.1f} {y:.1f})"' if angle else ""
        self._close_path()
        text = escape(format_minus_signs(s))
        self._parts.append(
            f'<text {attributes} style="{style}"{self._format_clip(gc)}>{text}</text>'
        )

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        png = io.BytesIO()
        imsave(png, np.ascontiguousarray(im[::-1]), format="png")
        self._close_path()
        self._parts.append(
            f'<image x="{x:g}" y="{self.height - y - len(im):g}"{self._format_clip(gc)} '
            f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
        )

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        if ismath:
            return super().get_text_width_height_descent(s, prop, ismath)
        size = prop.get_size_in_points()
        return _MEAN_CHARACTER_WIDTH * size * len(s), 0.92 * size, 0.22 * size

    def _format_clip(self, gc: GraphicsContextBase) -> str:
        return "" if gc.get_clip_rectangle() is None else f' clip-path="url(#{self._clip_id})"'

    def _add_path(
        self, gc: GraphicsContextBase, face: Any, path_data: str, bounds: NDArray
    ) -> None:
        """Merge consecutive paths of the same style into one element."""
        style = _format_style(gc, face)
        # Each clipped element slows the browser's every repaint, so clip only what overflows.
        (left, top, right, bottom), (x0, y0, x1, y1) = self._clip_box, bounds.tolist()
        if min(x0 - left, y0 - top, right - x1, bottom - y1) < gc.get_linewidth() / 2 - 0.05:
            style += self._format_clip(gc)
        if style != self._open_style:
            self._close_path()
            self._parts.append(f'<path {style} d="')
            self._open_style = style
        self._parts.append(path_data)

    def _close_path(self) -> None:
        if self._open_style:
            self._parts.append('"/>')
            self._open_style = ""


@lru_cache(maxsize=256)
def _format_colour(red: float, green: float, blue: float) -> str:
    colour = to_hex((red, green, blue))
    return _VARIABLES.get(colour, colour)


def _format_style(gc: GraphicsContextBase, face: Any) -> str:
    rules = []
    if face is None or (len(face) == 4 and face[3] == 0):
        rules.append("fill:none")
    else:
        rules.append(f"fill:{_format_colour(*face[:3])}")
        opacity = gc.get_alpha() if gc.get_forced_alpha() else (*face, 1)[3]
        if opacity < 1:
            rules.append(f"fill-opacity:{opacity:.2g}")
    stroke = gc.get_rgb()
    if gc.get_linewidth() and stroke[3]:
        rules.append(f"stroke:{_format_colour(*stroke[:3])};stroke-width:{gc.get_linewidth():.2g}")
        if stroke[3] < 1:
            rules.append(f"stroke-opacity:{stroke[3]:.2g}")
        if (dashes := gc.get_dashes()[1]) is not None:
            rules.append("stroke-dasharray:" + " ".join(f"{dash:.2g}" for dash in np.ravel(dashes)))
        elif gc.get_capstyle() == "round":
            rules.append("stroke-linecap:round")
    return f'style="{";".join(rules)}"'
