"""Drawing helpers that figures fraction. Those for movable artists return a `move` function."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, Polygon
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from logreg_book import reference_core
from logreg_book.palette import ACCENT, BLUE, GREEN, MUTED, ORANGE
from logreg_core import Array, binary_cross_entropy, logit


def get_limits(*values: ArrayLike, margin: ArrayLike = 0.06) -> tuple[float, float]:
    """Axis limits that contain all finite `values`, padded by `margin` times their range.

    `margin` is one number, or a pair for the lower and the upper side.
    """
    numbers = np.concatenate([np.ravel(part) for part in values]).astype(float)
    low, high = numbers[np.isfinite(numbers)].min(), numbers[np.isfinite(numbers)].max()
    below, above = np.broadcast_to(np.multiply(margin, high - low) if high > low else 0.5, 2)
    return float(low - below), float(high + above)


def find_minimum(X: Array, y: Array) -> Array | None:
    """Return the weights with the lowest loss, or None if the classes are separable."""
    try:
        return reference_core.newton(X, y).weights[-1]
    except reference_core.SeparationError:
        return None


def feature_plane(
    ax: Axes, points: Array, y: Array, class_names: Sequence[str], labels: Sequence[str]
) -> None:
    """Two columns of `points` by class, with a legend, axis `labels` and limits that fit them."""
    x1, x2 = points.T
    classes(ax, x1, x2, y)
    key(ax, class_names)
    (left, right), (bottom, top) = get_limits(x1, margin=0.1), get_limits(x2, margin=0.08)
    highest_under_legend = x2[x1 < left + 0.32 * (right - left)].max()
    top = max(top, bottom + (highest_under_legend - bottom) / 0.76)
    ax.set(xlim=(left, right), ylim=(bottom, top), xlabel=labels[0], ylabel=labels[1])


def classes(ax: Axes, x1: ArrayLike, x2: ArrayLike, y: ArrayLike, size: float = 5.5) -> None:
    """Class 0 as blue circles and class 1 as orange triangles."""
    x1, x2, y = np.asarray(x1), np.asarray(x2), np.asarray(y)
    for label, marker, colour, scale in [(0, "o", BLUE, 1), (1, "^", ORANGE, 1.2)]:
        rows = y == label
        (points,) = ax.plot(x1[rows], x2[rows], marker, color=colour, ms=size * scale, zorder=3)
        if size < 5:  # in a dense scatter, marker edges would hide the colour
            points.set(markeredgewidth=0, alpha=0.7)


def key(ax: Axes, names: Sequence[str], at: float = 0.02) -> None:
    """A legend for the two classes at the top of the plot; `at` is its x in axes coordinates."""
    for text, colour, top in [(f"▲ {names[1]}", ORANGE, 0.98), (f"● {names[0]}", BLUE, 0.89)]:
        ax.text(at, top, text, color=colour, transform=ax.transAxes, va="top", zorder=6)


def level(ax: Axes, height: float, text: str = "", colour: str = MUTED, at: float = 0.02) -> None:
    """A dashed horizontal line. Its label is below it; `at` is its x in axes coordinates."""
    ax.axhline(height, color=colour, linewidth=0.8, linestyle=(0, (4, 3)), zorder=1.8)
    below = offset_copy(ax.get_yaxis_transform(), y=-12, units="dots")
    ax.text(at, height, text, color=colour, transform=below, ha="left" if at < 0.5 else "right")


def upright(ax: Axes, x: float) -> None:
    """A dashed vertical line."""
    ax.axvline(x, color=MUTED, linewidth=0.8, linestyle=(0, (4, 3)), zorder=1.8)


def log_axis(ax: Axes, which: str, ticks: Sequence[float]) -> None:
    """Make the "x" or "y" axis logarithmic, with these ticks written as plain numbers."""
    labels = [f"{t:,.0f}" if t >= 1 else np.format_float_positional(t) for t in ticks]
    ax.set(**{f"{which}scale": "log"})
    (ax.xaxis if which == "x" else ax.yaxis).set_ticks(ticks, labels)
    ax.minorticks_off()


def fit_log_axis(ax: Axes, which: str, *values: ArrayLike, margin: ArrayLike = 0.04) -> None:
    """Like `log_axis`, with limits that contain the positive `values` and ticks at powers of 10."""
    numbers = np.concatenate([np.ravel(part) for part in values])
    low, high = get_limits(np.log10(numbers[numbers > 0]), margin=margin)
    powers = range(int(np.floor(high)), int(np.ceil(low)) - 1, -1 - int(high - low) // 7)
    log_axis(ax, which, [float(f"1e{power}") for power in reversed(powers)])
    ax.set(**{f"{which}lim": (10**low, 10**high)})


def dot(ax: Axes, colour: str = ACCENT, size: float = 9) -> Callable[[float, float], None]:
    """A dot; `move(x, y)` positions it."""
    (marker,) = ax.plot([], [], "o", color=colour, markersize=size, markeredgewidth=1.4, zorder=5)
    return lambda x, y: marker.set_data([x], [y])


def arrow(ax: Axes, colour: str = ACCENT) -> Callable[[ArrayLike, ArrayLike], None]:
    """An arrow; `move(tail, tip)` positions it."""
    patch = FancyArrowPatch((0, 0), (0, 0), arrowstyle="-|>", shrinkA=0, shrinkB=0)
    patch.set(color=colour, linewidth=1.8, mutation_scale=11, zorder=4)
    ax.add_artist(patch)

    def move(tail: ArrayLike, tip: ArrayLike) -> None:
        (x0, y0), (x1, y1) = ax.transData.transform(np.array([tail, tip]))
        patch.set_visible(bool(np.hypot(x1 - x0, y1 - y0) > 4))  # shorter than its head
        patch.set_positions(tuple(np.asarray(tail)), tuple(np.asarray(tip)))

    return move


def boundary(ax: Axes) -> Callable[[ArrayLike], None]:
    """The line where p = 0.5; `move(w)` positions it for a bias and two weights.

    Shading deepens as the probability of a class passes 0.5, 0.75 and 0.9. Set the limits first.
    """
    corners = _get_corners(ax)
    bands = [
        (side, logit(p), Polygon(corners, color=colour, alpha=0.08, linewidth=0, zorder=0))
        for side, colour in [(1, ORANGE), (-1, BLUE)]
        for p in (0.5, 0.75, 0.9)
    ]
    for _, _, band in bands:
        ax.add_artist(band)
    (line,) = ax.plot([], [], color=ACCENT, linewidth=2.2, zorder=4)

    def move(w: ArrayLike) -> None:
        w = np.asarray(w, dtype=float)
        scores = w[0] + corners @ w[1:]
        for side, min_score, band in bands:
            polygon, _ = _clip_to_positive(corners, side * scores - min_score)
            band.set_visible(len(polygon) > 2)
            band.set_xy(polygon if len(polygon) > 2 else corners)
        line.set_data(*_clip_to_positive(corners, scores)[1].T)

    return move


def dotted_boundary(ax: Axes, w: Array) -> None:
    """The line where p = 0.5 for a bias and two weights, dotted. Set the limits first."""
    corners = _get_corners(ax)
    _, crossings = _clip_to_positive(corners, w[0] + corners @ w[1:])
    ax.plot(*crossings.T, color=MUTED, linewidth=1, linestyle=":")


def _get_corners(ax: Axes) -> Array:
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def _clip_to_positive(corners: Array, values: Array) -> tuple[Array, Array]:
    """Return the polygon of a box where a linear function is positive, and its zero crossings."""
    polygon, crossings = [], []
    for start, end in [(0, 1), (1, 2), (2, 3), (3, 0)]:
        if values[start] > 0:
            polygon.append(corners[start])
        if (values[start] > 0) != (values[end] > 0):
            fraction = values[start] / (values[start] - values[end])
            crossings.append(corners[start] + fraction * (corners[end] - corners[start]))
            polygon.append(crossings[-1])
    return np.reshape(polygon, (-1, 2)), np.reshape(crossings, (-1, 2))


def contours(
    ax: Axes, X: Array, y: Array, best: Array | None, first: float = 0.008, rings: int = 10
) -> None:
    """`rings` loss contours for a model with two weights, starting `first` above the minimum.

    Each is found by bisection along rays from `best`, since a grid would miss a narrow valley.
    If `best` is None there is no minimum, and a grid covers the limits: set them first.
    """
    if best is None:
        grid = np.stack(np.meshgrid(np.linspace(*ax.get_xlim()), np.linspace(*ax.get_ylim())), -1)
        levels = first * np.arange(1, rings + 1) ** 2
        surface = grid[..., 0], grid[..., 1], _compute_losses(X, y, grid)
        ax.contour(*surface, levels, colors=[MUTED], alpha=0.45, linewidths=0.7)
        return
    min_loss = binary_cross_entropy(X, y, best)
    angles = np.linspace(0, 2 * np.pi, 121)
    whitening = np.linalg.inv(np.linalg.cholesky(X.T @ X / len(y)))
    rays = np.column_stack([np.cos(angles), np.sin(angles)]) @ whitening
    for excess_loss in first * np.arange(1, rings + 1) ** 2:
        lower, upper = np.zeros((len(rays), 1)), np.full((len(rays), 1), 100.0)
        for _ in range(19):
            middle = (lower + upper) / 2
            losses = _compute_losses(X, y, best + middle * rays)
            inside = (losses < min_loss + excess_loss)[:, None]
            lower, upper = np.where(inside, middle, lower), np.where(inside, upper, middle)
        contour = best + lower * rays
        ax.add_artist(Polygon(contour, fill=False, color=MUTED, alpha=0.45, linewidth=0.7))
    ax.plot(*best, "+", markeredgecolor=GREEN, markeredgewidth=1.8, markersize=10, zorder=4.5)


def _compute_losses(X: Array, y: Array, weights: Array) -> Array:
    """Return the loss of each weight vector along the last axis of `weights`."""
    return np.logaddexp(0, (1 - 2 * y) * (weights @ X.T)).mean(axis=-1)


def loss_curve(ax: Axes) -> Callable[[Array, int], None]:
    """A faint loss curve that is opaque up to `epoch`; `move(losses, epoch)` positions it."""
    (full_curve,) = ax.plot([], [], color=ACCENT, alpha=0.25, linewidth=1.2)
    (partial_curve,) = ax.plot([], [], color=ACCENT, linewidth=1.8)
    move_dot = dot(ax)
    cached_losses: list[Array | None] = [None]

    def move(losses: Array, epoch: int) -> None:
        if losses is not cached_losses[0]:
            full_curve.set_data(np.arange(len(losses)), losses)
            cached_losses[0] = losses
        partial_curve.set_data(np.arange(epoch + 1), losses[: epoch + 1])
        move_dot(epoch, losses[epoch])

    return move


def bars(
    ax: Axes, names: Sequence[str], colours: Sequence[str]
) -> Callable[[Sequence[float], Sequence[str]], None]:
    """Named bars either side of zero; `move(lengths, labels)` sets them. Set the limits first."""
    rows = range(len(names))
    rectangles = ax.barh(rows, 0, height=0.55, color=colours)
    labels = [ax.text(0, row, "", va="center") for row in rows]
    ax.axvline(0, color=MUTED, linewidth=0.6)
    ax.set_yticks(rows, names)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    gap = 0.02 * np.ptp(ax.get_xlim())

    def move(lengths: Sequence[float], texts: Sequence[str]) -> None:
        for rectangle, label, length, text in zip(rectangles, labels, lengths, texts, strict=True):
            rectangle.set_width(np.clip(length, *ax.get_xlim()))
            # A label goes on the empty side of zero.
            label.set_text(text)
            label.set_x(gap if length < 0 else -gap)
            label.set_horizontalalignment("left" if length < 0 else "right")

    return move


def class_stems(ax: Axes, positions: Array, y: Array) -> Callable[[Array], None]:
    """A stem for each row, in its class's colour and shape; `move(heights)` sets them."""
    tips = slice(1, None, 3)
    lines = [
        ax.plot([], [], marker=marker, markevery=tips, color=colour, linewidth=1, markersize=6)[0]
        for marker, colour in [("o", BLUE), ("^", ORANGE)]
    ]

    def move(heights: Array) -> None:
        for label, line in enumerate(lines):
            rows = y == label
            line.set_data(
                np.repeat(positions[rows], 3), np.outer(heights[rows], [0, 1, np.nan]).ravel()
            )

    return move
