"""Run a submission in a worker, and judge its results here, outside that worker."""

import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from logreg_book.checking.judging import Case, Verdict
from logreg_book.checking.transport import encode_inputs, judge_encoded
from logreg_tools.errors import UserError
from logreg_tools.grading.notebooks import Notebook
from logreg_tools.grading.statements import split_statements, trace_packages
from logreg_tools.grading.submissions import Submission
from logreg_tools.grading.workers import START_TIMEOUT_SECONDS, Limits, Worker, WorkerStoppedError
from logreg_tools.lab.handouts import build_lab_notebook
from logreg_tools.lab.tasks import POINTS, TASKS, build_grading_cases

MAX_SCORE = sum(POINTS.values())
MAX_NOTEBOOK_COUNT = 3
MAX_STATEMENT_COUNT = 2000
# Both in timeouts. Past the soft deadline, only definitions and checks run.
SOFT_DEADLINE, HARD_DEADLINE = 6, 36
_STATUS_RANKS = {"waiting": 0, "error": 1, "wrong": 2, "passed": 3}

# A statement's index, or a task's name with the index of its check (None at the notebook's end).
type _Step = tuple[int, None] | tuple[str, int | None]


@dataclass(frozen=True)
class Marks:
    """With no verdicts, the submission is unmarked and `problems` says why."""

    path: str
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @property
    def points(self) -> dict[str, int]:
        return {name: POINTS[name] * (v.status == "passed") for name, v in self.verdicts.items()}

    @property
    def score(self) -> int | None:
        return sum(self.points.values()) if self.verdicts else None


async def mark_submission(submission: Submission, worker: Worker, limits: Limits) -> Marks:
    """Of several copies of the lab, the best counts."""
    if not submission.notebooks:
        return Marks(submission.path, problems=submission.problems[:5])
    results = []
    for notebook in submission.notebooks[:MAX_NOTEBOOK_COUNT]:
        results.append(await _NotebookRun(notebook, worker, limits).mark())
        if results[-1].score == MAX_SCORE:
            break
    # An unmarked copy may be the real answer, so only full marks outrank it.
    best = max(results, key=lambda marks: MAX_SCORE - 0.5 if marks.score is None else marks.score)
    problems = [*submission.problems[:5], *best.problems]
    if others := [notebook.path for notebook in submission.notebooks if notebook.path != best.path]:
        problems.insert(0, f"Other copies of the lab were handed in: {', '.join(others)}.")
    return Marks(best.path, best.verdicts, problems)


class _HardDeadlineError(Exception):
    pass


class _NotebookRun:
    """A task earns its points if it is right at any of its checks, or at the notebook's end.

    A step that stops the worker is skipped in the next one. It is retried only if points are still
    missing afterwards, and only once: a task that stopped two workers has had its retry.
    """

    def __init__(self, notebook: Notebook, worker: Worker, limits: Limits) -> None:
        self._notebook, self._worker, self._timeout = notebook, worker, limits.timeout_seconds
        self._statements = split_statements(notebook.cells)
        self._verdicts = dict.fromkeys(TASKS, Verdict("waiting", ""))
        self._verdict_ranks = dict.fromkeys(TASKS, (0, False))
        self._errors: dict[int, str] = {}  # by statement index
        self._missing_packages: dict[int, str] = {}
        self._skipped_steps: dict[_Step, str] = {}
        self._stop_counts: Counter[int | str] = Counter()
        self._elapsed_seconds: dict[str, float] = defaultdict(float)  # by runner function
        self._is_truncated = False

    async def mark(self) -> Marks:
        path = self._notebook.path
        if len(self._statements) > MAX_STATEMENT_COUNT:
            return Marks(path, {}, [f"The notebook has over {MAX_STATEMENT_COUNT:,} statements."])
        try:
            await self._run_until_complete()
            while self._get_failing_tasks() and self._restore_skipped_steps():
                await self._run_until_complete()
        except _HardDeadlineError:
            return Marks(path, {}, ["The notebook ran out of time.", *self._list_problems()])
        if packages := self._find_needed_packages():
            reasons = [f"{name} needs {package}" for name, package in packages.items()]
            return Marks(path, {}, [f"{', '.join(reasons)}, which the grader does not have."])
        verdicts = {name: self._explain_verdict(name) for name in TASKS}
        return Marks(path, verdicts, self._list_problems())

    def _get_failing_tasks(self) -> list[str]:
        return [name for name, verdict in self._verdicts.items() if verdict.status != "passed"]

    def _restore_skipped_steps(self) -> bool:
        subjects = {*self._get_failing_tasks(), *range(len(self._statements))}
        steps = [s for s in self._skipped_steps if s[0] in subjects and self._stop_counts[s[0]] < 2]
        for step in steps:
            del self._skipped_steps[step]
        return bool(steps)

    async def _run_until_complete(self) -> None:
        while True:
            await _start_worker(self._worker)
            try:
                await self._run_statements(list(range(len(self._statements))))
                # Cells may have been run out of order, with a definition below its use.
                if indices := [i for i, error in self._errors.items() if "NameError" in error]:
                    await self._run_statements(sorted(indices))
                return
            except WorkerStoppedError:
                continue

    async def _run_statements(self, indices: list[int]) -> None:
        for index in indices:
            if not self._get_failing_tasks():
                return
            for name in await self._run_statement(index):
                if self._stop_counts[name] < 2:
                    await self._judge_task(name, index)
        for name in TASKS:
            await self._judge_task(name, None)

    async def _run_statement(self, index: int) -> list[str]:
        """Return the names of the tasks that the statement checked."""
        statement = self._statements[index]
        is_overdue = self._elapsed_seconds["run_statement"] > self._get_deadline(SOFT_DEADLINE)
        if is_overdue and not statement.is_essential:
            self._is_truncated = True
            return []
        self._errors.pop(index, None)
        arguments = {"source": statement.source, "filename": f"<statement {index}>"}
        match await self._run_step((index, None), "run_statement", **arguments):
            case {"error": str(error), "missing_package": str(package), "checked_names": [*names]}:
                if error:
                    self._errors[index] = error[:500]
                if package:
                    self._missing_packages[index] = package[:100]
                return [name for name in TASKS if name in names]
        return []

    async def _judge_task(self, name: str, check_index: int | None) -> None:
        if self._verdicts[name].status == "passed":
            return
        cases, is_check = _get_cases(name), check_index is not None
        arguments = {"name": name, "inputs": encode_inputs(cases), "is_check": is_check}
        outcome = await self._run_step((name, check_index), "call_task", **arguments)
        if outcome is not None:
            verdict = judge_encoded(cases, outcome)
            rank = (_STATUS_RANKS[verdict.status], is_check)  # prefer what the student saw
            if rank >= self._verdict_ranks[name]:
                self._verdicts[name], self._verdict_ranks[name] = verdict, rank

    async def _run_step(self, step: _Step, function_name: str, **arguments: Any) -> Any:
        if step in self._skipped_steps:
            return None
        if sum(self._elapsed_seconds.values()) > self._get_deadline(HARD_DEADLINE):
            raise _HardDeadlineError
        start = time.monotonic()
        try:
            return await self._worker.call(function_name, self._timeout, **arguments)
        except WorkerStoppedError as error:
            self._skipped_steps[step] = str(error)
            self._stop_counts[step[0]] += 1
            raise
        finally:  # a stall of any length counts as one timeout
            self._elapsed_seconds[function_name] += min(time.monotonic() - start, self._timeout)

    def _get_deadline(self, timeout_count: int) -> int:
        return timeout_count * max(self._timeout, Limits.timeout_seconds)

    def _find_needed_packages(self) -> dict[str, str]:
        by_name = trace_packages(self._statements, self._missing_packages)
        packages = {}
        for name in self._get_failing_tasks():
            verdict = self._verdicts[name]
            wildcard_package = by_name.get("*") if "NameError" in verdict.message else None
            if package := verdict.missing_package or by_name.get(name) or wildcard_package:
                packages[name] = package
        return packages

    def _explain_verdict(self, name: str) -> Verdict:
        verdict = self._verdicts[name]
        reasons = [reason for step, reason in self._skipped_steps.items() if step[0] == name]
        if reasons and verdict.status in ("waiting", "error"):
            return Verdict("error", f"Your function {reasons[-1]}.")
        if verdict.status != "waiting":
            return verdict
        subject = next((task for task in TASKS if f"`{task}`" in verdict.message), name)
        label = "This function" if subject == name else f"It calls {subject}, which"
        definition = re.compile(rf"\bdef\s+{subject}\b")
        for cell in self._notebook.cells:
            if cell.cell_type != "code" and definition.search(cell.source):
                kind = "a raw" if cell.cell_type == "raw" else "a Markdown"
                message = f"{label} is in {kind} cell, so it never ran. Make that a code cell."
                return Verdict("error", message)
        for index, error in self._errors.items():
            if definition.search(self._statements[index].source):
                return Verdict("error", f"{label} could not be defined. {error}")
        return Verdict("waiting", f"No answer. {label} is unwritten, or has another name.")

    def _list_problems(self) -> list[str]:
        messages = self._errors | {
            subject: f"This code {reason}."
            for (subject, _), reason in self._skipped_steps.items()
            if isinstance(subject, int)
        }
        by_cell: dict[str, str] = {}
        for index in sorted(messages):
            by_cell.setdefault(self._statements[index].cell_label, messages[index])
        problems = [f"{label}: {message}" for label, message in by_cell.items()]
        if self._is_truncated:
            problems.insert(0, "The notebook took too long, so later cells were cut short.")
        return problems


async def _start_worker(worker: Worker) -> None:
    arguments = {"source": _get_initial_source(), "task_names": list(TASKS)}
    for _ in range(3):
        try:
            await worker.restart()
            await worker.call("initialize", START_TIMEOUT_SECONDS, **arguments)
            return
        except WorkerStoppedError as error:
            reason = f"{error}. {error.details}"
    raise UserError(f"Python did not start for grading: its setup {reason}".strip())


@cache
def _get_initial_source() -> str:
    """The lab's imports and stubs, in case a student has deleted them."""
    cells = build_lab_notebook(solved=False).cells
    imports = next(cell.source for cell in cells if cell.cell_type == "code")
    return "\n".join([imports, *(task.stub(name) for name, task in TASKS.items())])


@cache
def _get_cases(name: str) -> list[Case]:
    return build_grading_cases(name)
