"""A frame: SVG path data and labels, for elements that the page already holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import contourpy
import numpy as np

from logreg_book import reference_core as core
from logreg_book.playground.narration import format_number
from logreg_book.playground.presets import UNIT
from logreg_book.playground.problem import expand_features, list_exponents
from logreg_book.playground.training import Run
from logreg_book.reference_core import Array

PLOT_EDGE = 350  # the plot's SVG units are the points' own, with y negated
SHADE_SCORES = core.logit([0.5, 0.75, 0.9])
# The plotting areas of the two charts, whose SVG elements are 340 units wide.
LEFT, RIGHT, LOSS_TOP, LOSS_BOTTOM, WEIGHT_ZERO, WEIGHT_REACH = 40, 328, 28, 148, 60, 26
SUPERSCRIPTS = ["", "", *"²³⁴⁵⁶"]

Label = tuple[float, float, str, str]  # x, y, text and CSS classes


@dataclass
class Drawing:
    """`paths` and `labels` are keyed by the `data-path` and `data-labels` of their elements."""

    paths: dict[str, str] = field(default_factory=dict)
    labels: dict[str, list[Label]] = field(default_factory=dict)


def draw_frame(run: Run, reference: Run | None, epoch: int) -> Drawing:
    """`reference` is the book's run, drawn faintly when `run` is the reader's."""
    drawing, degree = Drawing(), run.problem.settings.degree
    contours = _create_contours(run.weights[epoch], degree)
    drawing.paths["boundary"] = _format_lines(contours.lines(0))
    for index, score in enumerate(SHADE_SCORES):
        for label, limits in enumerate([(-np.inf, -score - 1e-12), (score, np.inf)]):
            polygons = zip(*contours.filled(*limits), strict=True)
            rings = [ring for xy, ends in polygons for ring in np.split(xy, ends[1:-1])]
            drawing.paths[f"shade-{label}-{index}"] = _format_lines(rings)
    if reference:
        contours = _create_contours(reference.weights[min(epoch, reference.epoch)], degree)
        drawing.paths["reference-boundary"] = _format_lines(contours.lines(0))
    _draw_losses(drawing, run, reference, epoch)
    _draw_weights(drawing, run.weights[epoch], degree)
    return drawing


@cache
def _build_grid(degree: int) -> tuple[Array, Array]:
    size = 2 if degree == 1 else 57  # interpolation is exact for a straight boundary
    axis = np.linspace(-PLOT_EDGE, PLOT_EDGE, size)
    x, y = np.meshgrid(axis, -axis)
    return axis, expand_features(np.column_stack([x.ravel(), y.ravel()]) / UNIT, degree)


def _create_contours(w: Array, degree: int) -> contourpy.ContourGenerator:
    axis, X = _build_grid(degree)
    scores = (X @ w).reshape(len(axis), -1)
    return contourpy.contour_generator(axis, axis, scores, fill_type="OuterOffset")


def _format_lines(lines: Iterable[Any]) -> str:
    return "".join(
        "M" + ("%.1f %.1f " * len(line)) % tuple(np.ravel(line).tolist()) for line in lines
    )


def _round_up(value: float) -> float:
    """The first of 1, 2, 4, 6, 10, 20, ... that is at least `value`, so that its half is round."""
    power = float(10.0 ** np.floor(np.log10(value)))
    return next(power * digit for digit in (1, 2, 4, 6, 10) if power * digit >= value)


def _draw_losses(drawing: Drawing, run: Run, reference: Run | None, epoch: int) -> None:
    problem, is_newton = run.problem, run.problem.settings.method == "newton"
    curves = {"training": run.losses, "validation": run.validation_losses}
    curves["reference"] = reference.losses if reference else []
    curves = {name: losses[: epoch + 1] for name, losses in curves.items() if losses}
    peak = max(map(max, curves.values()))
    max_loss: float = 0.8 if peak <= 0.8 else _round_up(peak)
    max_epoch: float = _round_up(max(run.last_epoch, 2) if is_newton else max(epoch, 40))

    def to_pixels(epochs: Sequence[float], losses: Sequence[float]) -> Array:
        x = LEFT + np.multiply(epochs, (RIGHT - LEFT) / max_epoch)
        return np.column_stack(
            [x, LOSS_BOTTOM - np.multiply(losses, (LOSS_BOTTOM - LOSS_TOP) / max_loss)]
        )

    labels: list[Label] = [((LEFT + RIGHT) / 2, 180, "step" if is_newton else "epoch", "middle")]
    for share in (0, 0.5, 1):
        x, y = to_pixels([share * max_epoch], [share * max_loss])[0].tolist()
        labels.append((x, LOSS_BOTTOM + 15, f"{share * max_epoch:g}", "middle tick"))
        labels.append((LEFT - 5, y + 4, f"{share * max_loss:g}", "end tick"))
    legend_x = RIGHT
    names = {"reference": "the book’s", "validation": "validation", "training": "training"}
    for name in (name for name in names if name in curves):
        drawing.paths[name] = _format_lines([to_pixels(range(len(curves[name])), curves[name])])
        labels.append((legend_x, 15, names[name], f"end {name}"))
        legend_x -= 6 * len(names[name]) + 6
    drawing.paths["dot"] = _format_lines([to_pixels([epoch], [run.losses[epoch]])]) + "h0"
    if not problem.is_separable:
        w = problem.optimum.weights[-1]
        floor = to_pixels([0, max_epoch], [core.binary_cross_entropy(problem.X, problem.y, w)] * 2)
        drawing.paths["floor"] = _format_lines([floor])
        offset = 13 if floor[0, 1] < LOSS_BOTTOM - 16 else -4
        text = "floor with this L2" if problem.settings.l2 else "floor"
        labels.append((LEFT + 5, floor[0, 1] + offset, text, "floor"))
    drawing.labels["loss"] = labels


def _draw_weights(drawing: Drawing, w: Array, degree: int) -> None:
    limit, spacing = _round_up(max(abs(w).max(), 2)), (RIGHT - LEFT) / len(w)
    centers = LEFT + spacing * (np.arange(len(w)) + 0.5)
    width = min(0.7 * spacing, 26)
    drawing.paths["weights"] = "".join(
        f"M{x - width / 2:.1f} {WEIGHT_ZERO}v{-WEIGHT_REACH * weight / limit:.1f}"
        f"h{width:.1f}V{WEIGHT_ZERO}z"
        for x, weight in zip(centers, w, strict=True)
    )
    labels: list[Label] = [
        (
            LEFT - 5,
            WEIGHT_ZERO - side * WEIGHT_REACH + 4,
            f"{side * limit:g}".replace("-", "−"),
            "end tick",
        )
        for side in (-1, 0, 1)
    ]
    for x, weight, (i, j) in zip(centers, w, list_exponents(degree), strict=True):
        if degree <= 3:
            name = f"x₁{SUPERSCRIPTS[i]}" * bool(i) + f"x₂{SUPERSCRIPTS[j]}" * bool(j)
            labels.append((x, 104, name or "bias", "middle tick"))
        elif i + j and j == (i + j) // 2:
            labels.append((x + spacing / 2 * ((i + j) % 2), 104, str(i + j), "middle tick"))
        if degree <= 2:  # the value stands on the empty side of zero
            y = WEIGHT_ZERO + (14 if weight >= 0 else -5)
            labels.append((x, y, format_number(weight, 2), "middle training"))
    if degree > 3:
        labels.append((LEFT + 5, 104, "degree", "end tick"))
    drawing.labels["weights"] = labels
