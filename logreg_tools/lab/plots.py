"""Draw the lab's plot as SVG, for both the notebook and the page, which has no matplotlib."""

import html
import sys
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from logreg_book import palette
from logreg_book.page.bridge import send_message

_WIDTH, _HEIGHT = 480, 330
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 470, 60, 280
_COLOURS = ["muted", "accent", "green", "blue", "orange"]
_Y_LABEL = "weighted loss on the validation rows"


def plot_losses(
    rates: ArrayLike, curves: Mapping[str, ArrayLike], limits: tuple[float, float]
) -> None:
    """Show each of `curves` against `rates` on a log scale, with the loss axis at `limits`."""
    rates = np.asarray(rates, dtype=float)
    svg = _draw_losses(rates, curves, limits)
    description = f"A plot of the {_Y_LABEL} against the first rate. " + " ".join(
        f"With {name}: {', '.join(map('{1:.3f} at {0:g}'.format, rates, np.ravel(losses)))}."
        for name, losses in curves.items()
    )
    if sys.platform == "emscripten":
        send_message({"svg": svg, "description": description})
    else:
        from IPython.display import display

        display({"image/svg+xml": svg, "text/plain": description}, raw=True)


def _draw_losses(
    rates: np.ndarray, curves: Mapping[str, ArrayLike], limits: tuple[float, float]
) -> str:
    low, high = limits
    log_rates = np.log(rates)
    xs = np.interp(log_rates, [log_rates.min(), log_rates.max()], [_LEFT + 4, _RIGHT - 4])

    def scale_loss(loss: ArrayLike) -> np.ndarray:
        fraction = np.nan_to_num((np.ravel(loss) - low) / (high - low), nan=np.inf)
        return _BOTTOM - fraction.clip(-100, 100) * (_BOTTOM - _TOP)

    parts = [_create_element("rect", width=_WIDTH, height=_HEIGHT, style="fill:var(--paper)")]
    ticks = np.linspace(low, high, 4)
    for tick, y in zip(ticks, scale_loss(ticks), strict=True):
        parts.append(_draw_line([_LEFT, _RIGHT], [y, y], "faint", width=1))
        parts.append(_draw_text(f"{tick:.2f}", _LEFT - 8, y + 5, anchor="end"))
    parts += [_draw_text(f"{r:g}", x, _BOTTOM + 20) for r, x in zip(rates, xs, strict=True)]
    parts.append(_draw_text("first rate", (_LEFT + _RIGHT) / 2, _HEIGHT - 6, "ink"))
    parts.append(_draw_text(_Y_LABEL, 6, 18, "ink", "start"))

    series = []
    for index, (name, losses) in enumerate(curves.items()):
        colour, dashes = _COLOURS[index % len(_COLOURS)], "none" if index else "6 4"
        ys, legend_x = scale_loss(losses), _LEFT + 130 * index
        series.append(_draw_line(xs, ys, colour, dashes=dashes))
        series += [
            _create_element("circle", cx=x, cy=y, r=3.5, style=f"fill:var(--{colour})")
            for x, y in zip(xs, ys, strict=True)
        ]
        parts.append(_draw_line([legend_x, legend_x + 26], [38, 38], colour, dashes=dashes))
        parts.append(_draw_text(name, legend_x + 32, 43, colour, "start"))
    # A nested viewport clips the curves to the axes.
    area = {"y": _TOP, "width": _WIDTH, "height": _BOTTOM - _TOP}
    view_box = f"0 {_TOP} {_WIDTH} {_BOTTOM - _TOP}"
    parts.append(_create_element("svg", "".join(series), viewBox=view_box, **area))

    light, dark = map(palette.format_css_variables, (palette.LIGHT, palette.DARK))
    style = f"svg{{{light}}}@media(prefers-color-scheme:dark){{svg{{{dark}}}}}"
    return _create_element(
        "svg",
        _create_element("style", style) + "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        width=1.2 * _WIDTH,
        height=1.2 * _HEIGHT,
        style="font:13px system-ui,sans-serif",
    )


def _draw_line(
    xs: ArrayLike, ys: ArrayLike, colour: str, width: float = 2, dashes: str = "none"
) -> str:
    points = " ".join(map("{:.1f},{:.1f}".format, np.ravel(xs), np.ravel(ys)))
    style = f"fill:none;stroke:var(--{colour});stroke-width:{width};stroke-dasharray:{dashes}"
    return _create_element("polyline", points=points, style=style)


def _draw_text(text: str, x: float, y: float, colour: str = "muted", anchor: str = "middle") -> str:
    style = f"fill:var(--{colour});text-anchor:{anchor}"
    return _create_element("text", html.escape(text), x=x, y=y, style=style)


def _create_element(tag: str, content: str = "", **attributes: object) -> str:
    formatted = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"<{tag}{formatted}>{content}</{tag}>"
