"""The six challenges: what each asks, the link that sets it up, and its check."""

from collections.abc import Callable
from dataclasses import dataclass

from logreg_book.playground.narration import find_floor_epoch, is_overfitting
from logreg_book.playground.presets import build_presets
from logreg_book.playground.training import Run

MIN_ACCURACY, MAX_EPOCH_COUNT, MAX_VALIDATION_LOSS = 0.9, 4, 0.25


@dataclass(frozen=True)
class Challenge:
    """`check(run, reference, epoch)` is tried while the settings have the values in `fixed`."""

    title: str
    task: str
    hint: str
    preset: str
    fixed: dict[str, object]
    initial: dict[str, object]
    check: Callable[[Run, Run | None, int], bool]
    moved_point_count: int = 0

    def is_met(self, run: Run, reference: Run | None, epoch: int) -> bool:
        problem, preset = run.problem, build_presets()[self.preset]
        return (
            self.fixed.items() <= vars(problem.settings).items()
            and [point[2] for point in problem.points] == [point[2] for point in preset]
            and sum(map(list.__ne__, problem.points, preset)) == self.moved_point_count
            and self.check(run, reference, epoch)
        )


def _halves_epochs(run: Run, reference: Run | None, epoch: int) -> bool:
    if reference is None or reference.epoch < epoch:
        return False
    return 2 * find_floor_epoch(run, epoch) <= find_floor_epoch(reference, epoch)


CHALLENGES = {
    "rate": Challenge(
        "Find the rate",
        f"On the irises, with all the rows in one batch, get the loss to its floor by epoch "
        f"{MAX_EPOCH_COUNT}, and keep it there. Change only the learning rate.",
        "Raise the rate until the curve starts to jump, and then come back a little.",
        "irises",
        {"method": "sgd", "batch": 0, "l2": 0, "degree": 1, "validation": 0},
        {"rate": 0.05},
        lambda run, _, epoch: find_floor_epoch(run, epoch) <= min(epoch, MAX_EPOCH_COUNT),
    ),
    "runaway": Challenge(
        "Set the weights free",
        "Move one point, and no other, so that the weights would grow for ever.",
        "Weights run away when a line can split the classes perfectly. Which point prevents that?",
        "outlier",
        {"l2": 0, "degree": 1, "validation": 0},
        {"method": "newton"},
        lambda run, _, epoch: run.problem.is_separable,
        moved_point_count=1,
    ),
    "xor": Challenge(
        "Bend the boundary",
        f"No straight line suits XOR. Get {MIN_ACCURACY:.0%} of its points on the correct side, "
        "with as low a degree as you can. Which one weight does the work?",
        "The class depends on whether x₁ and x₂ have the same sign, and so on their product.",
        "xor",
        {"validation": 0},
        {},
        lambda run, _, epoch: (
            run.problem.settings.degree <= 2
            and run.problem.compute_accuracy(run.weights[epoch]) >= MIN_ACCURACY
        ),
    ),
    "overfit": Challenge(
        "Overfit",
        "On the irises, make the validation loss rise while the training loss falls.",
        "Hold some points out, and give the model more weights than the rest can pin down.",
        "irises",
        {},
        {"method": "newton"},
        lambda run, _, epoch: is_overfitting(run, epoch),
    ),
    "penalty": Challenge(
        "Tame it",
        f"Degree 6 overfits the ring. Change only L2, and bring the validation loss below "
        f"{MAX_VALIDATION_LOSS}.",
        "Too little penalty leaves the wiggles in, and too much flattens the ring as well.",
        "ring",
        {"method": "newton", "degree": 6, "validation": 0.5},
        {},
        lambda run, _, epoch: (
            epoch == run.last_epoch and run.validation_losses[epoch] < MAX_VALIDATION_LOSS
        ),
    ),
    "momentum": Challenge(
        "Add momentum",
        "Edit one_epoch so that, at these settings, it reaches the floor in half the epochs that "
        "the book’s code needs. Then press Run.",
        "Put velocity = 0 above the function, and global velocity inside it. At each step, set "
        "velocity = 0.9 * velocity + gradient, and step by the velocity in place of the gradient.",
        "ring",
        {"method": "sgd", "rate": 2, "batch": 0, "l2": 0, "degree": 2, "validation": 0},
        {"epoch": 400},
        _halves_epochs,
    ),
}
