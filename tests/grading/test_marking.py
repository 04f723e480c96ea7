"""Timeouts and retries, with the real runner in this process and a worker that can stall."""

import asyncio
import runpy
import sys

import pytest
from grading.mixed_submissions import FLIPPED_GRADIENT, build_lab, write_tree

from logreg_tools.errors import UserError
from logreg_tools.grading import marking
from logreg_tools.grading.feedback import format_notes
from logreg_tools.grading.submissions import find_submissions
from logreg_tools.grading.workers import (
    RUNNER_MODULE,
    Limits,
    WorkerStoppedError,
    get_runner_files,
)
from logreg_tools.lab.tasks import TASKS

# Stands for an endless loop. The worker turns it into a timeout at once.
ENDLESS = "raise TimeoutError"
ENDLESS_RATE = f"def best_rate(rates, losses):\n    {ENDLESS}"
RIGHT_RATE = "def best_rate(rates, losses):\n    return rates[np.nanargmin(losses)]"


class InlineWorker:
    def __init__(self, directory, stalled_call=None):
        self.path, self.stalled_call = directory / f"{RUNNER_MODULE}.py", stalled_call
        self.call_count = self.timeout_count = 0

    async def restart(self):
        self.runner = runpy.run_path(str(self.path))

    async def call(self, function_name, timeout_seconds, **arguments):
        self.call_count += 1
        result = self.runner[function_name](**arguments)
        if self.call_count == self.stalled_call or "raised TimeoutError" in str(result):
            self.timeout_count += 1
            raise WorkerStoppedError("timeout", timeout_seconds)
        return result


@pytest.fixture
def mark_lab(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write_tree(tmp_path / "runner", get_runner_files()))

    def mark(text, stalled_call=None):
        (submission,) = find_submissions(write_tree(tmp_path / "in", {"ann.ipynb": text}))
        worker = InlineWorker(tmp_path / "runner", stalled_call)
        return asyncio.run(marking.mark_submission(submission, worker, Limits())), worker

    yield mark
    for name in get_runner_files():  # the runner has replaced the self-checks' functions
        sys.modules.pop(name.removesuffix(".py"), None)


def test_a_stall_at_any_step_costs_nothing(mark_lab):
    lab = build_lab(last=[FLIPPED_GRADIENT])  # so that only its check can earn those points
    call_count = mark_lab(lab)[1].call_count
    assert call_count > 3 * len(TASKS)
    for stalled_call in range(1, call_count + 1):
        marks, worker = mark_lab(lab, stalled_call)
        assert (marks.score, worker.timeout_count) == (20, 1), stalled_call


@pytest.mark.parametrize(
    ("changes", "score", "timeout_count"),
    [
        ({"first": [ENDLESS]}, 20, 1),
        ({"first": [ENDLESS], "weighted_gradient": FLIPPED_GRADIENT}, 16, 2),
        ({"best_rate": ENDLESS_RATE}, 18, 2),
        ({"best_rate": ENDLESS_RATE, "last": ['check("best_rate", best_rate)'] * 10}, 18, 3),
        ({"best_rate": ENDLESS_RATE, "last": [RIGHT_RATE]}, 20, 1),
        ({name: f"def {name}(*inputs):\n    {ENDLESS}" for name in TASKS}, 0, 12),
    ],
)
def test_an_endless_loop_is_retried_once_and_only_for_points(
    mark_lab, changes, score, timeout_count
):
    marks, worker = mark_lab(build_lab(**changes))
    assert (marks.score, worker.timeout_count) == (score, timeout_count)
    assert score == 20 or "was stopped after 10 s" in format_notes(marks)


def test_past_the_soft_deadline_only_definitions_and_checks_run(mark_lab, monkeypatch):
    monkeypatch.setattr(marking, "SOFT_DEADLINE", -1)
    marks, worker = mark_lab(build_lab(first=[ENDLESS] * 100))
    assert (marks.score, worker.timeout_count) == (20, 0)
    assert "cut short" in format_notes(marks)


def test_past_the_hard_deadline_a_notebook_is_unmarked(mark_lab, monkeypatch):
    monkeypatch.setattr(marking, "HARD_DEADLINE", 0)
    assert format_notes(mark_lab(build_lab())[0]) == "Not marked. The notebook ran out of time."


def test_too_many_statements_are_refused_before_any_runs(mark_lab):
    marks, worker = mark_lab(build_lab(last=["x = 1\n" * 2001]))
    assert (marks.score, worker.call_count) == (None, 0)


def test_a_worker_that_never_starts_is_no_students_fault(mark_lab, monkeypatch):
    async def fail_to_start(self):
        raise WorkerStoppedError("crash")

    monkeypatch.setattr(InlineWorker, "restart", fail_to_start)
    with pytest.raises(UserError, match="did not start"):
        mark_lab(build_lab())


BEST = "def best_rate(rates, losses):\n    return"


@pytest.mark.parametrize(
    "source",
    [
        f"import absent as ab\n{BEST} rates[ab.argmin(losses)]",
        f"{BEST} __import__('absent').argmin(losses)",
        f"from absent.tools import *\n{BEST} rates[argmin(losses)]",
        f"import absent\npick = absent.picker()\ndef run(v): return pick(v)\n{BEST} run(rates)",
        f"import absent\n@absent.jit\n{RIGHT_RATE}",
        f"import absent as np\n{BEST} np.only_in_absent(losses)",
    ],
)
def test_an_answer_that_needs_another_package_is_unmarked(mark_lab, source):
    marks, _ = mark_lab(build_lab(best_rate=source))
    assert marks.score is None
    assert "best_rate needs absent" in format_notes(marks)


@pytest.mark.parametrize(("source", "score"), [(RIGHT_RATE, 20), (f"{BEST} rates[typo]", 18)])
def test_a_package_that_no_answer_needs_changes_no_score(mark_lab, source, score):
    marks, _ = mark_lab(build_lab(best_rate=f"import absent\nrates = absent.load()\n{source}"))
    assert marks.score == score
