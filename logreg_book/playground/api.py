"""What the page calls. A frame depends only on the arguments, so a new worker loses nothing."""

from functools import lru_cache
from typing import Any

from logreg_book.page.execution import capture_output, describe_error
from logreg_book.playground.challenges import CHALLENGES
from logreg_book.playground.drawing import Drawing, draw_frame
from logreg_book.playground.narration import NEEDS_BOTH_CLASSES, describe_run
from logreg_book.playground.presets import Points
from logreg_book.playground.problem import Problem, Settings
from logreg_book.playground.training import CODE_FILENAME, CodeError, CodeRun, Run

DEFAULT_EPOCH = 40


def compute_frame(
    points: Points,
    settings: dict[str, Any],
    epoch: int = DEFAULT_EPOCH,
    code: str | None = None,
    step_budget: int = 10**9,
) -> dict[str, Any]:
    """The frame at `epoch`, or at an earlier one if that takes over `step_budget` more steps.

    Calling again with the same points, settings and code continues the run.
    """
    options = Settings(**settings)
    code = code if options.method == "sgd" else None
    with capture_output() as output:
        try:
            problem, runs = _start_runs(tuple(map(tuple, points)), options, code)
            if runs:
                # An epoch's shuffle and losses cost about as much as a step for each 100 rows.
                steps_per_epoch = len(problem.y) * (1 / problem.batch_size + 0.01) + 1
                epoch = min(
                    epoch, runs[0].epoch + max(1, int(step_budget / steps_per_epoch / len(runs)))
                )
            for run in runs:
                run.extend(epoch)
        except BaseException as error:
            if code is None:
                raise
            _start_runs.cache_clear()
            report = describe_error(error, CODE_FILENAME)
            message = str(error) if isinstance(error, CodeError) else report.message
            failure = {"feedback": message, "lineNumber": report.line_number}
            return {"failure": failure, "output": output.getvalue()}
    frame = {"isValidation": problem.is_validation.tolist(), "output": output.getvalue()}
    if not runs:
        empty = {"epoch": 0, "lastEpoch": 0, "weights": [], "metChallenges": []}
        return frame | vars(Drawing()) | empty | {"sentence": NEEDS_BOTH_CLASSES}
    run, reference = runs[0], runs[1] if code is not None else None
    epoch = min(epoch, run.epoch)
    return {
        **frame,
        **vars(draw_frame(run, reference, epoch)),
        "epoch": epoch,
        "lastEpoch": run.last_epoch,
        "weights": run.weights[epoch].tolist(),
        "sentence": describe_run(run, epoch),
        "metChallenges": [
            name for name, each in CHALLENGES.items() if each.is_met(run, reference, epoch)
        ],
    }


@lru_cache(maxsize=1)
def _start_runs(
    points: tuple[tuple[int, ...], ...], settings: Settings, code: str | None
) -> tuple[Problem, list[Run]]:
    """The reader's run, if they have given code, and then the book's."""
    problem = Problem([list(point) for point in points], settings)
    if not problem.has_both_classes:
        return problem, []
    return problem, [Run(problem)] if code is None else [CodeRun(problem, code), Run(problem)]
