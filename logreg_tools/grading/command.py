"""`logreg-book grade DIR --out grades.csv`: a row and a feedback file for each student."""

import argparse
import asyncio
import contextlib
import itertools
import os
import signal
import sys
from dataclasses import replace
from pathlib import Path

from logreg_tools.errors import UserError
from logreg_tools.grading.answers import write_answers_page
from logreg_tools.grading.gradebook import Gradebook
from logreg_tools.grading.grades import GradesFile
from logreg_tools.grading.marking import MAX_SCORE, mark_submission
from logreg_tools.grading.process import open_process_host
from logreg_tools.grading.rows import MAX_TOTAL
from logreg_tools.grading.sandbox import open_sandbox_host
from logreg_tools.grading.submissions import Submission, find_submissions
from logreg_tools.grading.workers import Limits, Worker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        type=Path,
        metavar="DIR",
        help="a Canvas or Moodle download, zipped or not, or a file or directory for each student",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("grades.csv"),
        metavar="FILE.csv",
        help="the grades; feedback goes in FILE-feedback/ (default: %(default)s)",
    )
    parser.add_argument(
        "--gradebook", type=Path, metavar="FILE", help="the platform's CSV, to fill in a copy of"
    )
    parser.add_argument("--gradebook-column", metavar="NAME", help="the lab's column in that file")
    for option, description in [
        ("--functions-only", "fill the gradebook with the score, without the written answers"),
        ("--resume", "keep the rows and your edits, and grade what is new or changed"),
        ("--no-sandbox", "run the students' code as you, in a subprocess, with your packages"),
    ]:
        parser.add_argument(option, action="store_true", help=description)
    for option, default, unit, description in [
        ("--timeout", Limits.timeout_seconds, "SECONDS", "for one statement or one task"),
        ("--memory", Limits.memory_megabytes, "MB", "for one submission; the sandbox has 1024"),
        ("--jobs", min(os.process_cpu_count() or 1, 8), "N", "submissions at a time"),
    ]:
        help_text = f"{description} (default: %(default)s)"
        parser.add_argument(option, type=int, default=default, metavar=unit, help=help_text)


def run(args: argparse.Namespace) -> None:
    source, out = args.source.expanduser().resolve(), args.out.expanduser().resolve()
    outputs = [
        out.parent / f"{out.stem}-{s}" for s in ("feedback", "answers.html", "gradebook.csv")
    ]
    feedback_directory, answers_path, copy_path = outputs
    gradebook_path = args.gradebook and args.gradebook.expanduser().resolve()
    _validate_arguments(args, source, [out, *outputs], gradebook_path)
    submissions = find_submissions(source, [out, *outputs, gradebook_path or out])
    if not submissions:
        raise UserError(f"{args.source} holds no submissions.")
    if gradebook := gradebook_path and Gradebook(gradebook_path, args.gradebook_column):
        submissions = [
            replace(s, student=gradebook.complete_student(s.student)) for s in submissions
        ]

    grades = GradesFile(out, feedback_directory, submissions)
    pending = grades.list_pending()
    if grades.rows:
        _print_status(f"Resuming {args.out}: {len(pending)} of {len(submissions)} to grade.")
    try:
        if pending:
            asyncio.run(_grade_submissions(pending, grades, args))
        grades.save()
    except (KeyboardInterrupt, asyncio.CancelledError):
        _print_status(f"Stopped. {args.out} keeps its rows: continue with --resume.")
        raise KeyboardInterrupt from None
    except PermissionError as error:
        raise UserError(f"{error}. Close it in your spreadsheet, and use --resume.") from None
    finally:
        _print_status(*grades.reports.values())
    write_answers_page(answers_path, grades)
    _print_summary(grades, answers_path, args)
    if gradebook:
        column, maximum = ("score", MAX_SCORE) if args.functions_only else ("total", MAX_TOTAL)
        _print_status(*gradebook.write_copy(copy_path, grades.rows, column, maximum))


def _validate_arguments(
    args: argparse.Namespace, source: Path, outputs: list[Path], gradebook_path: Path | None
) -> None:
    for option, minimum in [("timeout", 1), ("memory", 512), ("jobs", 1)]:
        if not minimum <= (value := getattr(args, option)) <= 10**6:
            raise UserError(f"--{option} must be from {minimum} to 1,000,000, got {value}.")
    if not source.exists():
        raise UserError(f"{args.source} does not exist. Name a directory or a zip archive.")
    if outputs[0].suffix.lower() != ".csv":
        raise UserError(f"--out must end in .csv, got {args.out}.")
    if not gradebook_path and (args.gradebook_column or args.functions_only):
        raise UserError("--gradebook-column and --functions-only need --gradebook FILE.")
    if gradebook_path in outputs:
        raise UserError(f"--gradebook is {args.gradebook}, which the grader writes. Rename it.")
    for path in outputs:
        if path.exists() and not args.resume:
            raise UserError(
                f"{path} already exists. Add --resume to grade only what is new or changed, "
                "or choose another name with --out."
            )


async def _grade_submissions(
    pending: list[Submission], grades: GradesFile, args: argparse.Namespace
) -> None:
    limits, queue, counter = Limits(args.timeout, args.memory), iter(pending), itertools.count(1)

    async def consume_queue(worker: Worker) -> None:
        try:
            for submission in queue:
                marks = await mark_submission(submission, worker, limits)
                grades.add_result(submission, marks)
                # Windows locks a file that a spreadsheet has open. The next save tries again.
                with contextlib.suppress(PermissionError, UserError):
                    grades.save()
                result = "not marked" if marks.score is None else f"{marks.score}/{MAX_SCORE}"
                name = submission.student.name
                _print_status(f"[{next(counter)}/{len(pending)}] {name}: {result}")
        finally:
            await worker.stop()

    loop, main_task = asyncio.get_running_loop(), asyncio.current_task()
    assert main_task
    # Not by raising SIGINT, which a shell ignores for a command that it starts in the background.
    handler = signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(main_task.cancel))
    open_host = open_process_host if args.no_sandbox else open_sandbox_host
    try:
        async with open_host(limits) as create_worker:
            grades.save()  # to fail now if it cannot be written
            async with asyncio.TaskGroup() as tasks:
                for _ in range(min(args.jobs, len(pending))):
                    tasks.create_task(consume_queue(create_worker()))
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    finally:
        signal.signal(signal.SIGTERM, handler)


def _print_summary(grades: GradesFile, answers_path: Path, args: argparse.Namespace) -> None:
    rows = [row for row in grades.rows if row["file"]]
    _print_status(
        f"{args.out} has {len(rows)} {'row' if len(rows) == 1 else 'rows'}. "
        f"The feedback is in {grades.feedback_directory}.",
        *grades.list_warnings(),
    )
    if unmarked := [row["student"] for row in rows if not row["score"]]:
        _print_status(f"Not marked, for the reason in their notes: {'; '.join(unmarked)}.")
    if not args.functions_only and any(row["score"] and not row["total"] for row in rows):
        _print_status(
            f"The written answers are in {answers_path}. "
            f"Type their marks into {args.out}, then run this again with --resume for the totals."
        )


def _print_status(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)  # which, unlike stdout, can show any name in any locale
