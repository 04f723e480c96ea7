"""The four panels that one threshold drives. Chapters 11 and 16 draw them for different data."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from sklearn.metrics import precision_recall_curve, roc_auc_score, roc_curve

from logreg_book import plots
from logreg_book.palette import ACCENT, BLUE, INK, MUTED, ORANGE
from logreg_core import Array


def draw_threshold(
    panels: Sequence[Axes], y: Array, p: Array, class_names: Sequence[str]
) -> Callable[[float], str]:
    """Draw histograms, confusion matrix, ROC and precision-recall. Returns `update(threshold)`."""
    histograms, table, roc, precision_recall = panels
    move_line = _draw_histograms(histograms, y, p, class_names)
    fill_table = _draw_confusion_matrix(table)

    roc.plot(*roc_curve(y, p)[:2], color=INK, linewidth=1.4)
    roc.plot([0, 1], [0, 1], color=MUTED, linewidth=0.8, linestyle="--")
    roc.text(1, 0.03, f"AUC = {roc_auc_score(y, p):.3f}", ha="right", color=MUTED)
    roc.set(title="ROC curve", xlabel="false positive rate", ylabel="true positive rate")
    precisions, recalls, _ = precision_recall_curve(y, p)
    precision_recall.plot(recalls, precisions, color=INK, linewidth=1.4)
    plots.level(precision_recall, y.mean(), "prevalence")
    precision_recall.set(title="Precision against recall", xlabel="recall", ylabel="precision")
    for ax in (roc, precision_recall):
        ax.set(xlim=(-0.03, 1.03), ylim=(-0.04, 1.04), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    move_on_roc, move_on_precision = plots.dot(roc), plots.dot(precision_recall)

    def update(threshold: float) -> str:
        counts = np.bincount(2 * y.astype(int) + (p >= threshold), minlength=4)
        tn, fp, fn, tp = counts
        recall = tp / (tp + fn)
        move_line(threshold)
        fill_table(counts)
        move_on_roc(fp / (fp + tn), recall)
        move_on_precision(recall, tp / (tp + fp) if tp + fp else np.nan)
        precision = f"{tp / (tp + fp):.0%}" if tp + fp else "undefined"
        return (
            f"Threshold {threshold:g} gives {tp:,} TP, {fn:,} FN and {fp:,} FP. Recall is "
            f"{recall:.0%}, precision {precision} and accuracy {(tp + tn) / len(y):.0%}."
        )

    return update


def _draw_histograms(ax: Axes, y: Array, p: Array, names: Sequence[str]) -> Callable[[float], None]:
    """Class 1 stands on the axis and class 0 hangs below it."""
    edges = np.linspace(0, 1, 21)
    for label, side, colour, marker in [(1, 1, ORANGE, "▲"), (0, -1, BLUE, "●")]:
        shares = 100 * np.histogram(p[y == label], edges)[0] / np.sum(y == label)
        ax.bar(edges[:-1] + 0.025, side * shares, width=0.044, color=colour, alpha=0.85)
        name = f"{marker} {names[label][:30]}"
        text = ax.text(0.5 + 0.42 * side, 0.5 + 0.4 * side, name, color=colour, parse_math=False)
        text.set(transform=ax.transAxes, ha="right" if label else "left", va="center")
    top = 1.05 * np.abs(ax.get_ylim()).max()
    ax.set(xlim=(0, 1), ylim=(-top, top), title="The two classes' probabilities")
    ax.set(xlabel="predicted probability", ylabel="share of the class (%)")
    ax.yaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    positive_region = ax.axvspan(0, 1, color=ACCENT, alpha=0.08, linewidth=0, zorder=0)
    line = ax.axvline(0, color=ACCENT)

    def move(threshold: float) -> None:
        line.set_xdata([threshold, threshold])
        positive_region.set_x(threshold)

    return move


def _draw_confusion_matrix(ax: Axes) -> Callable[[np.ndarray], None]:
    """scikit-learn's layout: actual classes are rows, and class 0 is at the top left."""
    ax.set(xlim=(0, 2), ylim=(2, 0), title="Confusion matrix", xlabel="predicted", ylabel="actual")
    ax.set_xticks([0.5, 1.5], ["0", "1"])
    ax.set_yticks([0.5, 1.5], ["0", "1"])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    cells = []
    names = ["true negative, TN", "false positive, FP", "false negative, FN", "true positive, TP"]
    for index, name in enumerate(names):
        row, column = divmod(index, 2)
        box = Rectangle((column + 0.01, row + 0.02), 0.98, 0.96, color=[BLUE, ORANGE][row], lw=0)
        ax.add_artist(box)
        ax.text(column + 0.5, row + 0.8, name, ha="center")
        number = ax.text(column + 0.5, row + 0.5, "", ha="center", size=22, weight="bold")
        cells.append((box, number))

    def fill(counts: np.ndarray) -> None:
        shares = counts / np.repeat(counts.reshape(2, 2).sum(axis=1), 2)
        for (box, number), count, share in zip(cells, counts, shares, strict=True):
            box.set_alpha(round(0.05 + 0.3 * share, 2))
            number.set_text(f"{count:,}")

    return fill
