"""The sentence that says what a run is doing."""

import numpy as np

from logreg_book.playground.training import CodeRun, Run

FLOOR_TOLERANCE = 0.005
OVERFIT_MARGIN = 0.05
NEEDS_BOTH_CLASSES = "There is no loss to lower yet: add a training point of each class."


def format_number(value: float, decimal_count: int = 3) -> str:
    text = f"{value:z.{decimal_count}f}" if abs(value) < 1e4 else f"{value:.1e}"
    return text.replace("-", "−")


def is_overfitting(run: Run, epoch: int) -> bool:
    """Since its lowest point, the validation loss has risen while the training loss has fallen."""
    if not (losses := run.validation_losses[: epoch + 1]):
        return False
    best_epoch = int(np.argmin(losses))
    has_risen = losses[epoch] > losses[best_epoch] + OVERFIT_MARGIN
    return has_risen and run.losses[epoch] < run.losses[best_epoch] and not _is_unstable(run, epoch)


def find_floor_epoch(run: Run, epoch: int) -> int:
    """The epoch from which the loss stays at its floor, or `epoch + 1` if it is not there."""
    return int(np.flatnonzero(run.compute_gaps(epoch) >= FLOOR_TOLERANCE).max(initial=-1)) + 1


def describe_run(run: Run, epoch: int) -> str:
    losses = f"the loss is {format_number(run.losses[epoch])}"
    if run.validation_losses:
        losses += f" (validation {format_number(run.validation_losses[epoch])})"
    subject = "With your code, at" if isinstance(run, CodeRun) else "At"
    return f"{subject} {_format_epoch(run, epoch)} {losses}: {_diagnose_run(run, epoch)}."


def _format_epoch(run: Run, epoch: int) -> str:
    return f"{'step' if run.problem.settings.method == 'newton' else 'epoch'} {epoch}"


def _is_unstable(run: Run, epoch: int) -> bool:
    return bool(np.diff(run.compute_gaps(epoch)[-10:]).max(initial=0) > 0.05)


def _diagnose_run(run: Run, epoch: int) -> str:
    problem, gaps = run.problem, run.compute_gaps(epoch)
    if run.has_overflowed and epoch == run.last_epoch:
        return "the weights then overflow, because each step overshoots further than the last"
    if epoch == 0:
        return "every weight is still 0, so press Play or Step"
    if isinstance(run, CodeRun) and gaps[-1] > gaps[0] and (np.diff(gaps) > 0).all():
        return "it has climbed in every epoch, so check the signs and the size of the step"
    if _is_unstable(run, epoch):
        return "the steps overshoot, so lower the learning rate or enlarge the batch"
    if problem.is_separable:
        finding = (
            "the classes are separable, so the weights never stop growing unless L2 holds them"
        )
        return f"this is overfitting, and {finding}" if is_overfitting(run, epoch) else finding
    if is_overfitting(run, epoch):
        return "the validation loss has risen while the training loss fell, which is overfitting"
    accuracy = f"{problem.compute_accuracy(run.weights[epoch]):.0%} of the training points"
    if gaps[-1] < FLOOR_TOLERANCE:
        if problem.error_type:
            return "it reached its floor, but too few distinct points pin down every weight"
        arrival = _format_epoch(run, find_floor_epoch(run, epoch))
        return f"it reached its floor at {arrival}, with {accuracy} on the correct side"
    if gaps[-1] == gaps[-2]:
        return "it is not changing, and is above its floor"
    if (np.diff(gaps[-10:]) > 0).any():
        return f"it hovers above its floor, with {accuracy} on the correct side"
    return f"it is still falling, with {accuracy} on the correct side"
